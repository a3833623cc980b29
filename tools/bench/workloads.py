"""The circuits and vectors of `commands`: random ones, of shapes that gpuprove was not tuned to."""

import random
import struct
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import tiling
import zstd_file
from programs import run

R = 0x30644E72E131A029B85045B68181585D2833E84879B9709143E1F593F0000001
Q = 0x30644E72E131A029B85045B68181585D97816A916871CA8D3C208C16D87CFD47
LOG_TILE = 10


class Workload(NamedTuple):
    scheme: str  # empty for vectors
    shift: int  # from a size to log2 of the rows, for about as much work as PLONK has
    least: int  # log2 of the rows
    write: Callable[[Path, int], None]  # takes a folder, and log2 of the rows
    odd: bool = False  # whether it differs from another only in shape


def u256(value: int) -> bytes:
    return value.to_bytes(32, "little")


def iden3(magic: bytes, version: int, *sections: bytes) -> bytes:
    parts = (tiling.SECTION_HEAD.pack(i, len(part)) + part for i, part in enumerate(sections, 1))
    return magic + struct.pack("<II", version, len(sections)) + b"".join(parts)


def _products(
    folder: Path, count: int, terms: int, bits: int, publics: int = 1, tiles: int = 1
) -> None:
    """Each constraint makes a wire from another and a sum of `terms`, in as many gates."""
    rng = random.Random(count)
    values = [1, *(rng.getrandbits(253) for _ in range(max(publics, terms)))]
    inputs, body = len(values) - 1, bytearray()
    for _ in range(count):
        factor, *wires = rng.sample(range(len(values)), terms + 1)
        weights = {wire or factor: 1 + rng.getrandbits(bits) for wire in wires}
        for side in (weights, {factor or 1: 1}, {len(values): 1}):
            body += struct.pack("<I", len(side))
            body += b"".join(struct.pack("<I", w) + u256(k) for w, k in sorted(side.items()))
        values.append(sum(values[w] * k for w, k in weights.items()) * values[factor or 1] % R)
    field, n = struct.pack("<I", 32) + u256(R), len(values)
    counts = tiling.R1CS_COUNTS.pack(n, 0, publics, inputs - publics, n, count)
    wtns = iden3(b"wtns", 2, field + struct.pack("<I", n), b"".join(map(u256, values)))
    tiling.write_r1cs(folder / "circuit", iden3(b"r1cs", 1, field + counts, bytes(body)), tiles)
    tiling.write_wtns(folder / "witness", [wtns], tiles)


def _circom(folder: Path, log_n: int) -> None:
    log_tile = min(log_n, LOG_TILE)
    _products(folder, 2 ** (log_tile - 2), 3, 252, tiles=2 ** (log_n - log_tile))


def _long_sums(folder: Path, log_n: int) -> None:
    _products(folder, 3, 2 ** (log_n - 2), 16)


def _many_publics(folder: Path, log_n: int) -> None:
    publics = min(2 ** (log_n - 2), 2**20)
    _products(folder, 2 ** (log_n - 4), 6, 252, publics)


def _export(tool: str, case: str, folder: Path, log_n: int, *options: str) -> None:
    run(f"gpuprove-{tool}", "export", case, folder, "--log-n", str(log_n), *options)
    for path in list(folder.iterdir()):
        path.rename(folder / path.suffix[1:])


def _airs(case: str, small: int, folder: Path, log_n: int) -> None:
    """OpenVM's parameters cost 2^21 rows at least, so a `small` case keeps its own."""
    _export("openvm", case, folder, log_n, *(["--params", "app"] if log_n > small else []))


def _points(count: int) -> list[tuple[int, int]]:
    rng = random.Random(count)
    points: list[tuple[int, int]] = []
    while len(points) < count:
        x = rng.randrange(Q)
        y = pow(x**3 + 3, (Q + 1) // 4, Q)
        if (y * y - x**3) % Q == 3:
            points.append((x, y))
    return points


def _vectors(folder: Path, log_n: int) -> None:
    """The files of values are equally long."""
    words = np.random.default_rng(log_n).integers(2**61, size=4 << log_n, dtype="<u8")
    words.tofile(folder / "bn254")
    words.tofile(folder / "goldilocks")
    (words.view("<u4") >> 2).tofile(folder / "babybear")
    points = _points(2 ** min(log_n, LOG_TILE))
    tiles = 2**log_n // len(points)
    (folder / "points").write_bytes(b"".join(u256(x) + u256(y) for x, y in points) * tiles)
    (folder / "points.txt").write_text("".join(f"{x} {y:#x}\n" for x, y in points) * tiles)


WORKLOADS = {
    "plonk": Workload("plonk", 0, 5, _circom),
    "plonk-long-sums": Workload("plonk", 0, 5, _long_sums, True),
    "plonk-publics": Workload("plonk", 0, 5, _many_publics, True),
    "fflonk": Workload("fflonk", -1, 5, _circom),
    "fflonk-publics": Workload("fflonk", -1, 5, _many_publics, True),
    "zksync-plonk": Workload("zksync-plonk", 0, 6, partial(_export, "zksync", "dense")),
    "zksync-fflonk": Workload("zksync-fflonk", -1, 6, partial(_export, "zksync", "fflonk-dense")),
    "boojum": Workload("boojum", 0, 7, partial(_export, "boojum", "lookup")),
    "boojum-wide": Workload("boojum", -4, 5, partial(_export, "boojum", "poseidon2"), True),
    "boojum-bn254": Workload("boojum", -2, 7, partial(_export, "boojum", "bn254"), True),
    "swirl": Workload("swirl", -3, 5, partial(_airs, "tall", 13)),
    "swirl-wide": Workload("swirl", -7, 5, partial(_airs, "keccak", 9), True),
    "vectors": Workload("", 0, 5, _vectors),
}


def rows_log(name: str, size: int) -> int:
    return max(size + WORKLOADS[name].shift, WORKLOADS[name].least)


def write(name: str, size: int, folder: Path) -> None:
    """The folder appears only once it is whole."""
    draft = Path(tempfile.mkdtemp(dir=folder.parent))
    WORKLOADS[name].write(draft, rows_log(name, size))
    for plain in ("witness", "bn254"):
        if (draft / plain).exists() and not WORKLOADS[name].odd:
            zstd_file.write(draft / f"{plain}.zst", (draft / plain).read_bytes())
    draft.rename(folder)
