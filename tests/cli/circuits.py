"""Satisfied constraint systems, built together with their witnesses."""

import random
from dataclasses import dataclass, field

import formats
from bn254 import R


@dataclass
class Circuit:
    """Wire 0 is the constant 1, and the public wires follow it."""

    publics: int
    values: list[int]
    constraints: list = field(default_factory=list)

    def _sum(self, terms):
        return sum(self.values[wire] * weight for wire, weight in terms)

    def define(self, a, b, c=()):
        """Adds a * b = c + x for a new wire x."""
        self.constraints.append((a, b, [(len(self.values), 1), *c]))
        self.values.append((self._sum(a) * self._sum(b) - self._sum(c)) % R)

    def first_failure(self):
        """The number of the first constraint that does not hold, or None."""
        for number, (a, b, c) in enumerate(self.constraints):
            if (self._sum(a) * self._sum(b) - self._sum(c)) % R:
                return number
        return None

    def r1cs(self):
        return formats.r1cs(len(self.values), self.publics, self.constraints)

    def wtns(self):
        return formats.wtns(self.values)

    def public_list(self):
        return [str(value) for value in self.values[1 : 1 + self.publics]]


def squarings(gates, publics=1):
    """Exactly `gates` gates: one for each public signal, and one for each squaring."""
    circuit = Circuit(publics, [1, *range(3, 4 + publics)])
    for _ in range(gates - publics):
        last = [(len(circuit.values) - 1, 1)]
        circuit.define(last, last)
    return circuit


def random_circuit(seed, constraints, publics=2):
    """Sums of up to six terms in any order, with edge values among the weights and the inputs."""
    rng = random.Random(seed)

    def scalar():
        return rng.choice([0, 1, R - 1, rng.randrange(2**64), rng.randrange(R), rng.randrange(R)])

    def terms():
        count = min(rng.choice([0, 1, 1, 1, 2, 3, 6]), len(circuit.values))
        return [(wire, scalar()) for wire in rng.sample(range(len(circuit.values)), count)]

    circuit = Circuit(publics, [1, *(scalar() for _ in range(publics + 3))])
    for _ in range(constraints):
        circuit.define(terms(), terms(), terms())
    return circuit


CIRCUITS = {
    "no public signals": squarings(5, publics=0),
    "no constraints": Circuit(2, [1, 5, 6]),
    "nothing at all": Circuit(0, [1]),
    "unused wires": Circuit(1, [1, 9, 77, 3, 88], [([(3, 1)], [(3, 1)], [(1, 1)])]),
    "a witness of zeros": Circuit(1, [1, 0, 0], [([(2, 1)], [(2, 1)], [(1, 1)])]),
    "only public rows": squarings(16, publics=16),
    "hundreds of public signals": squarings(700, publics=300),
    "a full domain": squarings(64),
    "one gate over": squarings(65),
    **{f"random {seed}": random_circuit(seed, 2**seed, publics=seed % 4) for seed in range(11)},
}
SQUARE = [([(2, 1)], [(2, 1)], [(1, 1)])]


def proves_square(cli, proof, root):
    return cli.accepts("circuit.vk", proof, cli.write_json("public.json", [str(root**2)]))
