"""The names in a PLONK key and proof, the proof's challenges, and ways to spoil one."""

from types import SimpleNamespace

from bn254 import Q, R
from keccak import keccak256

KEY_POINTS = ["Qm", "Ql", "Qr", "Qo", "Qc", "S1", "S2", "S3"]
PROOF_POINTS = ["A", "B", "C", "Z", "T1", "T2", "T3", "Wxi", "Wxiw"]
EVALUATIONS = ["eval_a", "eval_b", "eval_c", "eval_s1", "eval_s2", "eval_zw"]
# The polynomials, as `dump` names them.
SETUP_NAMES = [name.lower() for name in KEY_POINTS]
PROOF_NAMES = [name.lower() for name in PROOF_POINTS] + ["pi", "t", "r"]


def challenge(*words):
    message = b"".join(int(word).to_bytes(32, "big") for word in words)
    return int.from_bytes(keccak256(message), "big") % R


def coordinates(document, names):
    """x and y of each named point of a JSON key or proof, with zeros for infinity."""
    return [int(word) * int(document[name][2]) for name in names for word in document[name][:2]]


def challenges(key, proof, publics):
    beta = challenge(*coordinates(key, KEY_POINTS), *publics, *coordinates(proof, "ABC"))
    gamma = challenge(beta)
    alpha = challenge(beta, gamma, *coordinates(proof, "Z"))
    xi = challenge(alpha, *coordinates(proof, ["T1", "T2", "T3"]))
    v = challenge(xi, *(proof[name] for name in EVALUATIONS))
    return SimpleNamespace(beta=beta, gamma=gamma, alpha=alpha, xi=xi, v=v)


def plus(amount):
    return lambda word: str(int(word) + amount)


POINT_FAULTS = {
    "negated": lambda p: [p[0], str(Q - int(p[1])), "1"],
    "off the curve": lambda p: [p[0], plus(1)(p[1]), "1"],
    "x plus q": lambda p: [plus(Q)(p[0]), p[1], "1"],
    "y plus q": lambda p: [p[0], plus(Q)(p[1]), "1"],
    "z of 2": lambda p: [p[0], p[1], "2"],
    "infinity": lambda _: ["0", "1", "0"],
}
# For testdata/tiny.
WRONG_PUBLICS = {
    "changed": [268, 8],
    "swapped": [7, 268],
    "plus r": [268, 7 + R],
    "plus 2^256": [268 + 2**256, 7],
    "one too few": [268],
    "one too many": [268, 7, 0],
    "none": [],
}
