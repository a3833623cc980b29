"""Writes a setup's SRS as an unprepared .ptau, which `setup` checks and completes as any other."""

import os
import struct
from pathlib import Path

from tiling import SECTION_HEAD
from workloads import Q, u256

CONTAINER_ENTRY = struct.Struct("<40sQQQ")
G1_BYTES, G2_BYTES = 64, 128


def _srs_place(setup: Path) -> tuple[int, int]:
    with setup.open("rb") as file:
        (count,) = struct.unpack_from("<I", file.read(CONTAINER_ENTRY.size), 12)
        entries = CONTAINER_ENTRY.iter_unpack(file.read(count * CONTAINER_ENTRY.size))
    return next((at, size) for name, at, size, _ in entries if name.rstrip(b"\0") == b"srs")


def write_ptau(path: Path, setup: Path, tau_g2: list[list[str]]) -> None:
    """`tau_g2` is as in snarkjs's key. The points that the circuit does not need are holes."""
    offset, size = _srs_place(setup)
    power = (size // G1_BYTES).bit_length() - 1
    header = struct.pack("<I", 32) + u256(Q) + struct.pack("<II", power, power)
    g1_size = ((2 << power) - 1) * G1_BYTES
    with path.open("wb", buffering=0) as file, setup.open("rb") as source:
        file.write(b"ptau" + struct.pack("<II", 1, 3) + SECTION_HEAD.pack(1, len(header)) + header)
        file.write(SECTION_HEAD.pack(2, g1_size))
        for at in range(0, size, 2**30):
            os.sendfile(file.fileno(), source.fileno(), offset + at, min(size - at, 2**30))
        file.seek(g1_size - size, os.SEEK_CUR)
        file.write(SECTION_HEAD.pack(3, G2_BYTES << power) + bytes(G2_BYTES))
        file.write(b"".join(u256((int(c) << 256) % Q) for pair in tau_g2[:2] for c in pair))
        file.truncate(file.tell() + (G2_BYTES << power) - 2 * G2_BYTES)
