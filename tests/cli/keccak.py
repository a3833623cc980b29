"""Keccak-256. hashlib has only SHA-3, whose padding differs."""

from functools import reduce
from operator import xor

RATE = 136


def _rotate(lane, bits):
    return (lane << bits % 64 | lane >> -bits % 64) % 2**64


def _permute(lanes):
    """Keccak-f[1600] of FIPS 202, in place; lane (x, y) is lanes[x + 5y]."""
    register = 1
    for _ in range(24):
        parity = [reduce(xor, lanes[x::5]) for x in range(5)]
        for i in range(25):
            lanes[i] ^= parity[(i - 1) % 5] ^ _rotate(parity[(i + 1) % 5], 1)
        x, y, moving = 1, 0, lanes[1]
        for step in range(1, 25):
            x, y = y, (2 * x + 3 * y) % 5
            moving, lanes[x + 5 * y] = lanes[x + 5 * y], _rotate(moving, step * (step + 1) // 2)
        for start in range(0, 25, 5):
            row = lanes[start : start + 5]
            lanes[start : start + 5] = [row[x] ^ ~row[x - 4] & row[x - 3] for x in range(5)]
        for bit in range(7):
            lanes[0] ^= (register & 1) << 2**bit - 1
            register = register << 1 ^ (0x171 if register & 0x80 else 0)


def keccak256(data):
    message = bytearray(data + b"\x01")
    message += bytes(-len(message) % RATE)
    message[-1] |= 0x80
    lanes = [0] * 25
    for start in range(0, len(message), RATE):
        for i in range(RATE // 8):
            lanes[i] ^= int.from_bytes(message[start + 8 * i : start + 8 * i + 8], "little")
        _permute(lanes)
    return b"".join(lane.to_bytes(8, "little") for lane in lanes[:4])
