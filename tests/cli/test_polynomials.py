"""Dumped polynomials against naive arithmetic, for a ceremony whose secret is known."""

import json
from functools import cache
from math import prod

import pytest

import formats
from bn254 import G1, R, domain, evaluate, multiply
from circuits import random_circuit
from plonk import KEY_POINTS, PROOF_NAMES, PROOF_POINTS, SETUP_NAMES, challenges
from program import Cli

SEED = ("--insecure-seed", 7)
# Where identities between polynomials are tested.
X = 0x1234567890ABCDEF**3
WIRES, SIGMAS, SHIFTS = "abc", ["s1", "s2", "s3"], [1, 2, 3]


class Proof:
    """One seeded proof, with its key, its challenges and its polynomials."""

    def __init__(self, cli, circuit):
        cli.set_up(circuit, "--srs", cli.write("ceremony.ptau", formats.ptau(6)))
        cli.run("prove", "circuit.setup", "witness.wtns", "-o", "proof.json", *SEED)
        self.circuit = circuit
        self.key = json.loads(cli.body("circuit.vk"))
        self.json = cli.read_json("proof.json")
        self.n = 2 ** self.key["power"]
        self.rows = domain(self.n)
        self.challenge = challenges(self.key, self.json, circuit.public_list())

        @cache
        def dump(name, form, *options):
            files = ["circuit.setup"] + ["witness.wtns"] * (name in PROOF_NAMES)
            return cli.polynomial(name, *files, *SEED, "--form", form, *options)

        self.dump = dump

    def at(self, name, x):
        return evaluate(self.dump(name, "coefficients"), x)

    def gate(self, x, a, b, c):
        weights = {"qm": a * b, "ql": a, "qr": b, "qo": c, "qc": 1}
        return sum(self.at(name, x) * weight for name, weight in weights.items())

    def copy_factor(self, wires, labels):
        beta, gamma = self.challenge.beta, self.challenge.gamma
        return prod(wire + beta * label + gamma for wire, label in zip(wires, labels, strict=True))

    def identity(self, x, opened_at):
        """The quotient's identity at x, with the polynomials that the proof opens fixed."""
        y, n, alpha = opened_at, self.n, self.challenge.alpha
        wires = [self.at(name, y) for name in WIRES]
        sigmas = [self.at("s1", y), self.at("s2", y), self.at("s3", x)]
        gate = self.gate(x, *wires) + self.at("pi", y)
        copy = self.at("z", x) * self.copy_factor(wires, [shift * y for shift in SHIFTS])
        copy -= self.at("z", y * self.rows[1]) * self.copy_factor(wires, sigmas)
        start = (self.at("z", x) - 1) * (pow(y, n, R) - 1) * pow(n * (y - 1), -1, R)
        t = sum(self.at(f"t{i + 1}", x) * pow(y, i * n, R) for i in range(3))
        return (gate + alpha * copy + alpha**2 * start - t * (pow(y, n, R) - 1)) % R


@pytest.fixture(scope="module", params=[(1, 1, 0), (2, 14, 3)], ids=["8 rows", "64 rows"])
def proof(request, tmp_path_factory):
    return Proof(Cli(tmp_path_factory.mktemp("proof")), random_circuit(*request.param))


@pytest.mark.parametrize("name", SETUP_NAMES + PROOF_NAMES)
def test_the_forms_agree(proof, name):
    assert proof.dump(name, "values") == [proof.at(name, x) for x in proof.rows]
    assert proof.dump(name, "coset") == [proof.at(name, 5 * x) for x in proof.rows]


@pytest.mark.parametrize("shift", [1, 7, R - 2], ids=["1", "7", "r-2"])
def test_a_coset_of_choice(proof, shift):
    expected = [proof.at("t", shift * x) for x in proof.rows]
    assert proof.dump("t", "coset", "--coset", shift) == expected


def test_the_public_inputs_fill_the_first_rows(proof):
    publics = [int(value) for value in proof.circuit.public_list()]
    assert proof.dump("a", "values")[: len(publics)] == publics
    assert proof.dump("pi", "values") == [-p % R for p in publics] + [0] * (proof.n - len(publics))


def test_every_gate_holds(proof):
    for x in proof.rows:
        assert (proof.gate(x, *(proof.at(name, x) for name in WIRES)) + proof.at("pi", x)) % R == 0


def test_the_permutation_joins_only_equal_cells(proof):
    labels = [shift * x % R for shift in SHIFTS for x in proof.rows]
    targets = [label for name in SIGMAS for label in proof.dump(name, "values")]
    cells = [value for name in WIRES for value in proof.dump(name, "values")]
    value_at = dict(zip(labels, cells, strict=True))
    assert sorted(targets) == sorted(labels)
    assert [value_at[target] for target in targets] == cells


def test_the_grand_product_accumulates(proof):
    z = 1
    for x in proof.rows:
        assert proof.at("z", x) == z
        wires = [proof.at(name, x) for name in WIRES]
        above = proof.copy_factor(wires, [shift * x for shift in SHIFTS])
        below = proof.copy_factor(wires, [proof.at(name, x) for name in SIGMAS])
        z = z * above * pow(below, -1, R) % R
    assert z == 1


def test_the_quotient_identity_holds(proof):
    assert proof.identity(X, opened_at=X) == 0
    parts = sum(proof.at(f"t{i + 1}", X) * pow(X, i * proof.n, R) for i in range(3))
    assert parts % R == proof.at("t", X)


def test_r_is_the_linearised_identity(proof):
    assert proof.at("r", X) == proof.identity(X, opened_at=proof.challenge.xi)


def test_the_openings_are_the_quotients_of_the_evaluations(proof):
    xi, v = proof.challenge.xi, proof.challenge.v
    batch = proof.at("r", X)
    for i, name in enumerate(["a", "b", "c", "s1", "s2"], 1):
        assert int(proof.json[f"eval_{name}"]) == proof.at(name, xi)
        batch += v**i * (proof.at(name, X) - proof.at(name, xi))
    assert (proof.at("wxi", X) * (X - xi) - batch) % R == 0

    shifted = xi * proof.rows[1]
    zw = int(proof.json["eval_zw"])
    assert zw == proof.at("z", shifted)
    assert (proof.at("wxiw", X) * (X - shifted) - proof.at("z", X) + zw) % R == 0


@pytest.mark.parametrize("name", KEY_POINTS + PROOF_POINTS)
def test_a_commitment_is_its_polynomial_at_the_secret(proof, name):
    point = multiply(G1, proof.at(name.lower(), formats.TAU))
    expected = [point[0].real, point[1].real, 1] if point else [0, 1, 0]
    assert (proof.key | proof.json)[name] == [str(word) for word in expected]


def test_each_committed_polynomial_has_blinders_of_its_own(proof):
    counts = {"a": 2, "b": 2, "c": 2, "z": 3, "t1": 1, "t2": 1}
    blinders = {name: proof.dump(name, "coefficients")[proof.n :] for name in counts}
    assert {name: len(values) for name, values in blinders.items()} == counts
    assert len({value for values in blinders.values() for value in values} - {0}) == 11
