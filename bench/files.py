#!/usr/bin/env python3
"""Times reading and writing Matrix Market files against SciPy, with the same threads.

Prints the JSON of `lacuna bench`. Reads are from the page cache to CSR with sorted rows, and writes
from CSR to a new file, with the shortest digits that read back. Each time is the best of several
runs. Needs SciPy 1.12 or newer.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

ORDERS = ("sorted", "by-column", "shuffled")
ENTRIES_PER_ROW = 16
BYTES_PER_LINE = 33

Result = TypeVar("Result")


class Run(NamedTuple):
    read_seconds: float
    write_seconds: float
    peak_bytes: int = 0


def generate(path: Path, rows: int, order: str) -> None:
    """Random columns, and random values of full precision."""
    import numpy as np
    import scipy.io
    import scipy.sparse

    random = np.random.default_rng(1)
    count = rows * ENTRIES_PER_ROW
    places = random.integers(rows, size=(2, count))
    a = scipy.sparse.csr_matrix((random.standard_normal(count), tuple(places)), shape=(rows, rows))
    a = (a.tocsc() if order == "by-column" else a).tocoo()
    if order == "shuffled":
        shuffle = random.permutation(a.nnz)
        a.row, a.col, a.data = a.row[shuffle], a.col[shuffle], a.data[shuffle]
    scipy.io.mmwrite(path, a, symmetry="general")


def run_scipy(path: Path, output: Path, threads: int) -> Run:
    import scipy.io
    import scipy.io._fast_matrix_market as reader

    reader.PARALLELISM = threads
    start = time.perf_counter()
    a = scipy.io.mmread(path).tocsr()
    read = time.perf_counter()
    scipy.io.mmwrite(output, a, symmetry="general")
    return Run(read - start, time.perf_counter() - read)


def in_child(function: Callable[..., Result], *arguments: object) -> Result:
    """A child inherits its parent's peak memory, so this process must stay small."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def run_lacuna(binary: Path, path: Path, output: Path, threads: int) -> Run:
    command = [binary, "convert", path, "-o", output, "--json", f"--threads={threads}"]
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE) as child:
        _, status, usage = os.wait4(child.pid, 0)
        if status or not child.stdout:
            raise SystemExit(f"{binary} failed on {path}")
        report = json.load(child.stdout)
    return Run(report["read_seconds"], report["write_seconds"], 1024 * usage.ru_maxrss)


def sizes_of(path: Path) -> list[int]:
    with path.open() as file:
        return [int(word) for word in next(line for line in file if line[0] != "%").split()]


def compare(options: argparse.Namespace, path: Path, order: str) -> list[dict[str, object]]:
    output = path.with_name("written.mtx")
    ours: list[Run] = []
    theirs: list[Run] = []
    for _ in range(options.repeats):
        ours.append(run_lacuna(options.bin, path, output, options.threads))
        output.unlink()
        theirs.append(in_child(run_scipy, path, output, options.threads))
        output.unlink()

    rows, _, entries = sizes_of(path)
    matrix_bytes = 12 * entries + 4 * (rows + 1)
    peak_bytes = max(run.peak_bytes for run in ours)
    read = {
        "op": "read",
        "matrix": path.name,
        "class": order,
        "entries": entries,
        "device": "cpu",
        "method": "matrix-market",
        "seconds": min(run.read_seconds for run in ours),
        "setup_seconds": 0,
        "workspace_bytes": peak_bytes - matrix_bytes,
        "floor_seconds": None,
        "baseline": "scipy mmread+tocsr",
        "baseline_seconds": min(run.read_seconds for run in theirs),
        "threads": options.threads,
        "file_bytes": path.stat().st_size,
    }
    write = read | {
        "op": "write",
        "seconds": min(run.write_seconds for run in ours),
        "workspace_bytes": None,
        "baseline": "scipy mmwrite",
        "baseline_seconds": min(run.write_seconds for run in theirs),
    }
    read["peak_over_matrix"] = peak_bytes / matrix_bytes
    return [read, write] if order == "sorted" else [read]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[1] / "build/bin/lacuna")
    parser.add_argument("--megabytes", type=int, nargs="+", default=[30, 300], help="file sizes")
    parser.add_argument("--orders", nargs="+", choices=ORDERS, default=ORDERS)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the files between runs")
    options = parser.parse_args()

    results: list[dict[str, object]] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for megabytes in options.megabytes:
            for order in options.orders:
                path = folder / f"{order}-{megabytes}MB.mtx"
                if not path.exists():
                    rows = megabytes * 1_000_000 // (BYTES_PER_LINE * ENTRIES_PER_ROW)
                    in_child(generate, path, rows, order)
                results += compare(options, path, order)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
