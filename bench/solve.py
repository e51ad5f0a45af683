#!/usr/bin/env python3
"""Times `lacuna solve` with no flags against SciPy's spsolve on real systems.

Prints the JSON of `lacuna bench`, and the geometric mean of the speed-ups on standard error. A time
is set-up plus solve, and the median of several turns. It leaves out reading the files, and loading
SciPy or SuiteSparse. Each of Lacuna's turns is a new process.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
import scipy.sparse.linalg

SLOW_SECONDS = 1.0  # a peer that takes longer gets one turn


def compare(lacuna: str, path: Path, error_limit: float, turns: int) -> dict[str, Any]:
    a = scipy.sparse.csr_matrix(scipy.io.mmread(path)) * 1.0
    exact = 1 + np.arange(a.shape[0]) % 7 / 8
    b, by_columns = a @ exact, a.tocsc()
    reports, peer_seconds = [], list[float]()
    with tempfile.TemporaryDirectory() as scratch:
        a_file, b_file, x_file = (f"{scratch}/{name}" for name in ("a.npz", "b.npy", "x.npy"))
        scipy.sparse.save_npz(a_file, a, compressed=False)
        np.save(b_file, b)
        for _ in range(turns):
            command = [lacuna, "solve", a_file, b_file, "-o", x_file, "--json"]
            reports.append(json.loads(subprocess.check_output(command)))
            if not peer_seconds or peer_seconds[0] < SLOW_SECONDS:
                start = time.perf_counter()
                scipy.sparse.linalg.spsolve(by_columns, b)
                peer_seconds.append(time.perf_counter() - start)
        error = np.linalg.norm(np.load(x_file).ravel() - exact) / np.linalg.norm(exact)
    if error > error_limit:
        sys.exit(f"{path.name}: x is off by {error:.1e}")
    return {
        "op": "solve",
        "matrix": path.name.removesuffix(".mtx.gz"),
        "class": "real",
        "entries": a.nnz,
        "device": reports[0]["device"],
        "method": f"{reports[0]['solver']} ({reports[0]['precond']}, {reports[0]['method']})",
        "seconds": statistics.median(report["seconds"] for report in reports),
        "setup_seconds": statistics.median(report["setup_seconds"] for report in reports),
        "baseline": "scipy-spsolve",
        "baseline_seconds": statistics.median(peer_seconds),
    }


def main() -> None:
    data = Path(os.environ.get("LACUNA_TEST_DATA", "../shared"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these matrices")
    parser.add_argument("--bin", default="build/bin/lacuna")
    parser.add_argument("--matrices", type=Path, default=data / "matrices")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    with open(options.matrices / "index.tsv", newline="") as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t") if row["error_limit"]]
    results = [
        compare(
            options.bin,
            options.matrices / f"{row['name']}.mtx.gz",
            float(row["error_limit"]),
            options.turns,
        )
        for row in rows
        if not options.names or row["name"] in options.names
    ]
    print(json.dumps(results, indent=1))
    speedups = [row["baseline_seconds"] / row["seconds"] for row in results]
    mean = statistics.geometric_mean(speedups)
    print(f"{len(results)} systems: {mean:.2f} times as fast as spsolve", file=sys.stderr)


if __name__ == "__main__":
    main()
