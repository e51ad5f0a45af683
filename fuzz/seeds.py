#!/usr/bin/env python3
"""Writes small valid files into FOLDER/TARGET/, for each fuzzer to start from. Needs SciPy."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

REAL = np.array([[4, -1.5, 0, 0], [0, 1e-300, 0, 2], [7, 0, 0, 0], [0, 1 / 3, 0, 1e30]])
BOEING = (
    "title\n 5 1 1 2 1\nRSA  3 3 4 0\n(4I2) (4I1) (1P,2D12.4) (3F4.1)\nFGX 1 0\n"
    " 1 3 4 5\n1323\n  1.0000D 00 -2.5000-100\n       12345-1.00000E+01\n 1.0 2.0  30\n",
    "title\n 5 1 1 2 3\nCRA  2 1 1 0\n(2I3) (1I3) (2(1X,ES9.2E2)) (2G8.2)\nM 1 1\n"
    "  1  2\n  2\n  1.00E+00 -1.00E+00\n  1  2\n  1\n     1.5     2.5\n",
    "title\n 2 1 1 0\npza  2 2 1 0\n(3I2) (1I2)\n 1 2 2\n 2\n",
)


def market_files() -> Iterator[bytes]:
    kinds = [(REAL, "general"), (REAL + REAL.T, "symmetric"), (REAL - REAL.T, "skew-symmetric")]
    for dense, symmetry in [*kinds, (1j * (REAL - REAL.T), "hermitian")]:
        for a in (dense, scipy.sparse.coo_matrix(dense)):
            file = io.BytesIO()
            scipy.io.mmwrite(file, a, symmetry=symmetry)
            yield file.getvalue()
    long_row = "".join(f"1 {column * 7 % 150 + 1}\r\n" for column in range(170))
    yield f"%%MatrixMarket matrix coordinate pattern general\r\n2 300 170\r\n{long_row}".encode()
    yield b"%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n1 2 3\n2.0e0 1 +3\n"
    yield "%%MatrixMarket vector coordinate real general\r3 1\r2 1.5D0\r".encode("utf-16")
    yield b"\xef\xbb\xbf# x\n1\n-inf\nNaN\n.5\n1.0-100\n0.123456789012345678901234\n"


def npz_files(compressed: bool) -> Iterator[bytes]:
    a = scipy.sparse.csr_matrix(REAL)
    for form in (a, a.tocsc() * 1j, a.tocoo().astype(bool), a.todia(), a.tobsr((2, 2))):
        file = io.BytesIO()
        scipy.sparse.save_npz(file, form, compressed=compressed)
        yield file.getvalue()


def numpy_files() -> Iterator[bytes]:
    for array in (REAL, REAL.T.astype(">c8"), np.arange(3, dtype="u2")):
        file = io.BytesIO()
        np.save(file, array)
        yield file.getvalue()
    for npz in npz_files(compressed=False):
        archive = zipfile.ZipFile(io.BytesIO(npz))
        names = archive.namelist()
        yield b"".join(f"@@@{Path(name).stem}\n".encode() + archive.read(name) for name in names)


def packed_files() -> Iterator[bytes]:
    array, coordinates, *_ = market_files()
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, text in (("a/a_b.mtx", array), ("a/a.mtx", coordinates)):
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    tar = file.getvalue()[:3072]
    yield from (tar, gzip.compress(tar), gzip.compress(array, 0), bz2.compress(coordinates))
    yield lzma.compress(coordinates, preset=0)
    yield b"\x28\xb5\x2f\xfd\x20\x02\x11\x00\x001\n"  # Zstandard, with one raw block
    yield from npz_files(compressed=False)
    yield next(npz_files(compressed=True))


def main() -> None:
    targets = {
        "market": market_files(),
        "boeing": (text.encode() for text in BOEING),
        "numpy": numpy_files(),
        "packed": packed_files(),
    }
    for target, files in targets.items():
        folder = Path(sys.argv[1]) / target
        folder.mkdir(parents=True, exist_ok=True)
        for number, contents in enumerate(files):
            (folder / f"seed-{number}").write_bytes(contents)


if __name__ == "__main__":
    main()
