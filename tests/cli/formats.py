"""Writers for .r1cs, .wtns and .ptau files, and the means to take such files apart."""

import struct
import subprocess
from functools import cache

from bn254 import G1, G2, Q, R, multiply

# A small secret keeps the powers quick to compute.
TAU = 4097


def u32(*values):
    return struct.pack(f"<{len(values)}I", *values)


def u256(value):
    return value.to_bytes(32, "little")


def section_head(kind, size):
    return struct.pack("<IQ", kind, size)


def pack(magic_and_version, sections):
    body = b"".join(section_head(kind, len(data)) + data for kind, data in sections.items())
    return magic_and_version + u32(len(sections)) + body


def unpack(data):
    """A file's sections by kind, in file order."""
    sections, offset = {}, 12
    while offset < len(data):
        kind, size = struct.unpack_from("<IQ", data, offset)
        offset += 12 + size
        sections[kind] = data[offset - size : offset]
    return sections


def with_section(data, kind, content):
    """The file with a section replaced or added, or removed if `content` is None."""
    sections = unpack(data) | {kind: content}
    return pack(data[:8], {kind: body for kind, body in sections.items() if body is not None})


def patched(data, kind, offset, patch):
    """The file with `patch` written over part of a section."""
    section = unpack(data)[kind]
    return with_section(data, kind, section[:offset] + patch + section[offset + len(patch) :])


def r1cs(wires, publics, constraints, prime=R):
    """A constraint is three sums, and a sum is a list of (wire, weight)."""
    header = u32(32) + u256(prime) + u32(wires, 0, publics, 0, wires, 0, len(constraints))
    body = b"".join(
        u32(len(terms)) + b"".join(u32(wire) + u256(weight) for wire, weight in terms)
        for constraint in constraints
        for terms in constraint
    )
    labels = struct.pack(f"<{wires}Q", *range(wires))
    return pack(b"r1cs" + u32(1), {1: header, 2: body, 3: labels})


def wtns(values, prime=R):
    header = u32(32) + u256(prime) + u32(len(values))
    return pack(b"wtns" + u32(2), {1: header, 2: b"".join(map(u256, values))})


def wtns_values(data):
    body = unpack(data)[2]
    return [int.from_bytes(body[i : i + 32], "little") for i in range(0, len(body), 32)]


def _montgomery(*values):
    return b"".join(u256((value << 256) % Q) for value in values)


def g1_bytes(point):
    return _montgomery(*(c.real for c in point)) if point else bytes(64)


def g2_bytes(point):
    return b"".join(_montgomery(c.real, c.imaginary) for c in point) if point else bytes(128)


def _powers(point, tau, count):
    for _ in range(count):
        yield point
        point = multiply(point, tau)


@cache
def ptau(power, tau=TAU):
    """An unprepared ceremony file with only the sections that PLONK uses."""
    sections = {
        1: u32(32) + u256(Q) + u32(power, power),
        2: b"".join(map(g1_bytes, _powers(G1, tau, 2 ** (power + 1) - 1))),
        3: b"".join(map(g2_bytes, _powers(G2, tau, 2**power))),
    }
    return pack(b"ptau" + u32(1), sections)


def write_sparse(path, data, sizes):
    """Writes the file with some sections grown to `sizes` by holes, which take no disk space."""
    with path.open("wb") as file:
        file.write(data[:12])
        for kind, content in unpack(data).items():
            size = sizes.get(kind, len(content))
            file.write(section_head(kind, size) + content)
            file.seek(size - len(content), 1)
        file.truncate()


def zstd(data, *options):
    command = ["zstd", "-qc", *options]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def unzstd(data):
    return zstd(data, "-d")
