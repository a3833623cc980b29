"""`verify`, on snarkjs's key and proof with one thing changed at a time."""

import pytest

from bn254 import R, twist_point_outside_g2
from plonk import EVALUATIONS, KEY_POINTS, POINT_FAULTS, PROOF_POINTS, WRONG_PUBLICS, plus
from program import BAD_FILE, INVALID

FILES = ("key.json", "proof.json", "public.json")
GENERATOR = ["1", "2", "1"]


def rejects(cli, *files, status=INVALID):
    result = cli.run("verify", *(files or FILES), status=status)
    return "valid" not in result.lines and bool(result.lines or result.stderr)


def change(cli, name, field, edit):
    document = cli.read_json(name)
    document[field] = edit(document[field])
    cli.write_json(name, document)


@pytest.mark.parametrize("key", ["key.json", "circuit.vk", "circuit.setup"])
@pytest.mark.parametrize("proof", ["proof.json public.json", "witness.proof"])
def test_every_kind_of_key_accepts_every_kind_of_proof(tiny, key, proof):
    assert tiny.accepts(key, *proof.split())


def test_the_changes_below_leave_out_no_member(tiny):
    assert {*tiny.read_json("proof.json")} == {*PROOF_POINTS, *EVALUATIONS, "protocol", "curve"}


@pytest.mark.parametrize("point", PROOF_POINTS)
@pytest.mark.parametrize("fault", POINT_FAULTS)
def test_a_changed_point_is_rejected(tiny, point, fault):
    change(tiny, "proof.json", point, POINT_FAULTS[fault])
    assert rejects(tiny)


@pytest.mark.parametrize("evaluation", EVALUATIONS)
@pytest.mark.parametrize("amount", [1, R, 2**256], ids=["1", "r", "2^256"])
def test_a_changed_evaluation_is_rejected(tiny, evaluation, amount):
    change(tiny, "proof.json", evaluation, plus(amount))
    assert rejects(tiny)


@pytest.mark.parametrize("proof", ["proof.json", "witness.proof"])
@pytest.mark.parametrize("fault", WRONG_PUBLICS)
def test_wrong_public_inputs_are_rejected(tiny, proof, fault):
    """A list that is given outranks the one inside a .proof."""
    publics = tiny.write_json("public.json", [str(value) for value in WRONG_PUBLICS[fault]])
    assert rejects(tiny, "key.json", proof, publics)


@pytest.mark.parametrize("point", KEY_POINTS)
def test_another_circuit_s_key_rejects_the_proof(tiny, point):
    change(tiny, "key.json", point, lambda _: GENERATOR)
    assert rejects(tiny)


OUTSIDE_G2 = [[str(c.real), str(c.imaginary)] for c in twist_point_outside_g2()]
MALFORMED = [
    ("key.json", "protocol", "groth16"),
    ("key.json", "curve", "bls12381"),
    ("key.json", "power", 64),
    ("key.json", "power", -1),
    ("key.json", "power", 3.5),
    ("key.json", "nPublic", -2),
    ("key.json", "nPublic", 2**32 + 2),
    ("key.json", "w", "5"),
    ("key.json", "Qm", ["1", "3", "1"]),
    ("key.json", "Qm", None),
    ("key.json", "X_2", [["1", "0"]] * 3),
    ("key.json", "X_2", [["0", "0"], ["1", "0"], ["0", "0"]]),
    ("key.json", "X_2", [*OUTSIDE_G2, ["1", "0"]]),
    ("proof.json", "protocol", "groth16"),
    ("proof.json", "A", None),
    ("proof.json", "A", ["1"]),
    ("proof.json", "eval_a", ""),
    ("proof.json", "eval_a", "12abc"),
    ("proof.json", "eval_a", ["1"]),
]


@pytest.mark.parametrize(("name", "field", "value"), MALFORMED)
def test_a_malformed_field_is_a_bad_file(tiny, name, field, value):
    change(tiny, name, field, lambda _: value)
    tiny.refuses("verify", *FILES, status=BAD_FILE, saying=name)


@pytest.mark.parametrize("field", ["k1", "k2"])
def test_the_key_s_coset_shifts_are_not_ignored(tiny, field):
    change(tiny, "key.json", field, plus(5))
    assert rejects(tiny, status=(INVALID, BAD_FILE))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("fault", ["cut short", "trailing text", "deep nesting", "empty object"])
def test_unparsable_json_is_a_bad_file(tiny, name, fault):
    text = tiny.read(name)
    faults = {
        "cut short": text[:-3],
        "trailing text": text + b" x",
        "deep nesting": b"[" * 100_000,
        "empty object": b"{}",
    }
    tiny.write(name, faults[fault])
    tiny.refuses("verify", *FILES, status=BAD_FILE, saying=name)


@pytest.mark.parametrize("text", [b'["268", "7\\u00001"]', b'["268", "-7"]', b'["268", 7.5]'])
def test_a_public_input_that_only_resembles_the_right_one_is_rejected(tiny, text):
    tiny.write("public.json", text)
    assert rejects(tiny, status=(INVALID, BAD_FILE))
