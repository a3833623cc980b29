"""Makes a large circuit and its witness from side-by-side copies of a small one.

The copies share only wire 0, the constant 1. The first keeps its wire numbers, so its public
signals are those of the whole circuit.
"""

import struct
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SCALAR_BYTES = 32
FIELD_BYTES = 4 + SCALAR_BYTES  # Each header opens with the scalar size and the prime.
TERM_WORDS = 1 + SCALAR_BYTES // 4
SECTION_HEAD = struct.Struct("<IQ")
# Wires, outputs, public inputs, private inputs, labels, constraints.
R1CS_COUNTS = struct.Struct("<IIIIQI")


class Section(NamedTuple):
    size: int
    chunks: Iterable[bytes]


def _whole(data: bytes) -> Section:
    return Section(len(data), [data])


def _read_sections(data: bytes) -> dict[int, bytes]:
    sections = {}
    offset = 12
    while offset < len(data):
        kind, size = SECTION_HEAD.unpack_from(data, offset)
        offset += SECTION_HEAD.size + size
        sections[kind] = data[offset - size : offset]
    return sections


def _write_sections(path: Path, original: bytes, sections: Sequence[Section]) -> None:
    """Writes a file with the magic and version of `original`."""
    with path.open("wb") as file:
        file.write(original[:8] + struct.pack("<I", len(sections)))
        for kind, section in enumerate(sections, 1):
            file.write(SECTION_HEAD.pack(kind, section.size))
            file.writelines(section.chunks)


def _wire_mask(words: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Marks with 1 the words of a constraint section that name a wire other than 0."""
    mask = np.zeros_like(words)
    start = 0
    while start < len(words):
        end = start + 1 + TERM_WORDS * int(words[start])
        wires = slice(start + 1, end, TERM_WORDS)
        mask[wires] = words[wires] != 0
        start = end
    return mask


def write_r1cs(path: Path, r1cs: bytes, tiles: int) -> None:
    sections = _read_sections(r1cs)
    header, body = sections[1], sections[2]
    wires, outputs, public, private, _, constraints = R1CS_COUNTS.unpack_from(header, FIELD_BYTES)
    all_wires = 1 + tiles * (wires - 1)
    counts = R1CS_COUNTS.pack(all_wires, outputs, public, private, all_wires, tiles * constraints)

    words = np.frombuffer(body, dtype="<u4")
    step = _wire_mask(words) * np.uint32(wires - 1)
    copies = ((words + step * np.uint32(tile)).tobytes() for tile in range(tiles))
    labels = np.arange(all_wires, dtype="<u8").tobytes()
    _write_sections(
        path,
        r1cs,
        [_whole(header[:FIELD_BYTES] + counts), Section(tiles * len(body), copies), _whole(labels)],
    )


def write_wtns(path: Path, witnesses: Sequence[bytes], tiles: int) -> None:
    """Fills the tiles from `witnesses` in turn."""
    first = _read_sections(witnesses[0])
    values = [_read_sections(witness)[2][SCALAR_BYTES:] for witness in witnesses]
    chunks = [first[2][:SCALAR_BYTES], *(values[tile % len(values)] for tile in range(tiles))]
    size = sum(map(len, chunks))
    header = first[1][:FIELD_BYTES] + struct.pack("<I", size // SCALAR_BYTES)
    _write_sections(path, witnesses[0], [_whole(header), Section(size, chunks)])
