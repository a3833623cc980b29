"""The three fields, their transforms by definition, and vector files."""

import random
from dataclasses import dataclass

from bn254 import G1, R, add, evaluate, multiply
from formats import TAU, u256


@dataclass(frozen=True)
class Field:
    name: str
    modulus: int
    generator: int
    size: int
    two_adicity: int

    def __str__(self):
        return self.name

    def random(self, count, seed=0):
        """Uniform values, with some at the edges."""
        rng = random.Random(f"{count} {seed}")
        edges = [0, 1, self.modulus - 1]
        return [
            rng.choice(edges) if rng.random() < 0.1 else rng.randrange(self.modulus)
            for _ in range(count)
        ]

    def root(self, n, generator=None):
        return pow(generator or self.generator, (self.modulus - 1) // n, self.modulus)

    def evaluate(self, coefficients, x):
        return evaluate(coefficients, x, self.modulus)

    def values(self, coefficients, n=None, shift=1, generator=None):
        n = n or len(coefficients)
        root = self.root(n, generator)
        return [self.evaluate(coefficients, shift * pow(root, i, self.modulus)) for i in range(n)]

    def raw(self, values):
        return b"".join(value.to_bytes(self.size, "little") for value in values)

    def at(self, data, index):
        return int.from_bytes(data[index * self.size : (index + 1) * self.size], "little")


BN254 = Field("bn254", R, 5, 32, 28)
GOLDILOCKS = Field("goldilocks", 2**64 - 2**32 + 1, 7, 8, 32)
BABYBEAR = Field("babybear", 2**31 - 2**27 + 1, 31, 4, 27)
FIELDS = [BN254, GOLDILOCKS, BABYBEAR]


def text(items):
    return "".join(f"{item}\n" for item in items).encode()


def bit_reversed(values):
    return values if len(values) == 1 else bit_reversed(values[::2]) + bit_reversed(values[1::2])


def coordinates(point):
    return (point[0].real, point[1].real) if point else (0, 0)


def point_line(point):
    return " ".join(map(str, coordinates(point)))


def raw_points(points):
    return b"".join(u256(c) for point in points for c in coordinates(point))


def times_generator(scalar):
    return multiply(G1, scalar % R)


def commitment(coefficients, tau=TAU):
    return point_line(times_generator(BN254.evaluate(coefficients, tau)))


def counting_points(count):
    """G, 2G, 3G and so on."""
    points = [G1]
    while len(points) < count:
        points.append(add(points[-1], G1))
    return points[:count]
