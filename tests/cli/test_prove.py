"""`prove` with one witness."""

import re

import pytest

import formats
from bn254 import Q, R
from circuits import CIRCUITS, Circuit, random_circuit
from plonk import EVALUATIONS, PROOF_POINTS
from program import BAD_FILE, INVALID, TINY

PROVE = ("prove", "circuit.setup", "witness.wtns")
WTNS = (TINY / "witness.wtns").read_bytes()
VALUES = formats.wtns_values(WTNS)


@pytest.mark.parametrize("name", CIRCUITS)
def test_a_satisfied_circuit_is_proved(cli, name):
    cli.set_up(CIRCUITS[name])
    cli.run(*PROVE, "--public", "public.json")
    assert cli.read_json("public.json") == CIRCUITS[name].public_list()
    assert cli.accepts("circuit.vk", "witness.proof")
    assert cli.accepts("circuit.vk", "witness.proof", "public.json")


def test_unused_wires_draw_one_note_at_most(cli):
    srs = ("--srs", TINY / "ceremony.ptau")
    none, many = (cli.set_up(Circuit(1, [1] * wires), *srs).stderr for wires in (2, 50))
    assert many.count("\n") <= none.count("\n") + 1


@pytest.mark.parametrize(
    ("options", "proof"),
    [("", "in/my.witness.proof"), ("-o p", "p"), ("--out-dir .", "my.witness.proof")],
)
def test_output_names(tiny, options, proof):
    witness = tiny.write("in/my.witness.wtns", WTNS)
    before = tiny.snapshot()
    tiny.run("prove", "circuit.setup", witness, *options.split())
    assert tiny.snapshot().keys() - before.keys() == {proof}
    assert tiny.accepts("circuit.vk", proof)


@pytest.mark.parametrize("seeds", [([], []), (["--insecure-seed", 0], ["--insecure-seed", 1])])
def test_blinding_changes_every_part_of_a_proof(tiny, seeds):
    proofs = []
    for seed in seeds:
        tiny.run(*PROVE, *seed, "-o", "new.json")
        proofs.append(tiny.read_json("new.json"))
    assert [name for name in PROOF_POINTS + EVALUATIONS if proofs[0][name] == proofs[1][name]] == []


@pytest.mark.parametrize("threads", [1, 3])
def test_a_seed_fixes_the_bytes(demo, threads):
    demo.run(*PROVE, "--insecure-seed", 1, "--threads", threads, "-o", "new.proof")
    assert demo.read("new.proof") == demo.read("witness.proof")


@pytest.mark.parametrize("wire", range(6, 66, 10))
def test_a_flipped_bit_names_the_first_failing_constraint(cli, wire):
    circuit = random_circuit(wire, 60)
    cli.set_up(circuit)
    circuit.values[wire] ^= 2 if circuit.values[wire] < R - 2 else 2**28
    cli.write("witness.wtns", circuit.wtns())
    saying = rf"constraint {circuit.first_failure()}\b"
    result = cli.refuses(*PROVE, "-v", status=INVALID, saying=saying)
    assert not re.search(r"[0-9a-f]{16}", result.stderr), "private values must not be printed"


@pytest.mark.parametrize(("wire", "constraint"), [(4, 0), (5, 1), (1, 2)])
def test_a_setup_from_a_zkey_names_the_constraint_too(tiny, wire, constraint):
    tiny.run("setup", "circuit.zkey")
    tiny.write("witness.wtns", formats.wtns([*VALUES[:wire], 987654321, *VALUES[wire + 1 :]]))
    result = tiny.refuses(*PROVE, status=INVALID, saying=rf"constraint {constraint}\b")
    assert "987654321" not in result.stderr


def test_a_contradiction_among_constants_is_named(cli):
    cli.set_up(Circuit(0, [1], [([], [], []), ([(0, 2)], [(0, 3)], [(0, 7)])]))
    cli.refuses(*PROVE, status=INVALID, saying=r"constraint 1\b")


BAD_WITNESSES = {
    "a first value of 0": (formats.wtns([0, *VALUES[1:]]), INVALID, "first|wire 0|value 0"),
    "a first value of 2": (formats.wtns([2, *VALUES[1:]]), INVALID, "first|wire 0|value 0"),
    "too long": (formats.wtns(VALUES + [0] * 11), BAD_FILE, r"(?=.*\b17\b)(?=.*\b6\b)"),
    "too short": (formats.wtns(VALUES[:5]), BAD_FILE, r"(?=.*\b5\b)(?=.*\b6\b)"),
    "no values": (formats.wtns([]), BAD_FILE, r"\b6\b"),
    "another prime": (formats.wtns(VALUES, prime=Q), BAD_FILE, "prime|field"),
    "a private value plus r": (formats.wtns([*VALUES[:5], VALUES[5] + R]), BAD_FILE, ""),
    "a public value plus r": (formats.wtns([1, VALUES[1] + R, *VALUES[2:]]), BAD_FILE, ""),
    "a count beyond its section": (formats.with_section(WTNS, 2, bytes(32)), BAD_FILE, ""),
    "cut short": (WTNS[:-1], BAD_FILE, "cut short|truncated"),
}


@pytest.mark.parametrize("fault", BAD_WITNESSES)
def test_a_bad_witness_is_refused_with_its_cause(tiny, fault):
    data, status, cause = BAD_WITNESSES[fault]
    tiny.write("witness.wtns", data)
    tiny.refuses(
        *PROVE, "--public", "public.json", status=status, saying=f"witness.wtns.*({cause})"
    )
