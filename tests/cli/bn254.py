"""BN254's fields, curves and polynomials, in the plainest arithmetic."""

from dataclasses import dataclass

R = 21888242871839275222246405745257275088548364400416034343698204186575808495617
Q = 21888242871839275222246405745257275088696311157297823662689037894645226208583


@dataclass(frozen=True)
class Fq2:
    """real + imaginary * i. Coordinates in G1 are the elements with no imaginary part."""

    real: int
    imaginary: int = 0

    def __add__(self, other):
        return Fq2((self.real + other.real) % Q, (self.imaginary + other.imaginary) % Q)

    def __sub__(self, other):
        return Fq2((self.real - other.real) % Q, (self.imaginary - other.imaginary) % Q)

    def __mul__(self, other):
        a, b, c, d = self.real, self.imaginary, other.real, other.imaginary
        return Fq2((a * c - b * d) % Q, (a * d + b * c) % Q)

    def __truediv__(self, other):
        scale = pow(other.real**2 + other.imaginary**2, -1, Q)
        return self * Fq2(other.real * scale, -other.imaginary * scale)

    def __pow__(self, exponent):
        result = Fq2(1)
        for bit in f"{exponent:b}":
            result = result * result * (self if bit == "1" else Fq2(1))
        return result


# A point is (x, y), or None for infinity. The generators are those of EIP-197.
G1 = (Fq2(1), Fq2(2))
G2 = (
    Fq2(
        10857046999023057135944570762232829481370756359578518086990519993285655852781,
        11559732032986387107991004021392285783925812861821192530917403151452391805634,
    ),
    Fq2(
        8495653923123431417604973247489272438418190587263600148770280649306958101930,
        4082367875863433681332203403145435568316851327593401208105741076214120093531,
    ),
)


def add(p, q):
    if p is None or q is None:
        return p or q
    (x1, y1), (x2, y2) = p, q
    if x1 == x2 and y1 != y2:
        return None
    slope = Fq2(3) * x1 * x1 / (y1 + y1) if p == q else (y2 - y1) / (x2 - x1)
    x = slope * slope - x1 - x2
    return x, slope * (x1 - x) - y1


def multiply(point, scalar):
    result = None
    for bit in f"{scalar:b}":
        result = add(add(result, result), point if bit == "1" else None)
    return result


def twist_point_outside_g2():
    """The first point with a real x on G2's curve; nearly all lie outside the subgroup."""
    x = Fq2(0)
    while True:
        x += Fq2(1)
        square = x * x * x + Fq2(3) / Fq2(9, 1)
        # The square root for q = 3 mod 4, from Adj and Rodriguez-Henriquez, algorithm 9.
        y = square ** ((Q + 1) // 4) * (Fq2(1) + square ** ((Q - 1) // 2)) ** ((Q - 1) // 2)
        if y * y == square:
            return x, y


def domain(n):
    """The powers of the n-th root of unity that descends from 5."""
    root = pow(5, (R - 1) // n, R)
    return [pow(root, i, R) for i in range(n)]


def evaluate(coefficients, x, modulus=R):
    value = 0
    for coefficient in reversed(coefficients):
        value = (value * x + coefficient) % modulus
    return value
