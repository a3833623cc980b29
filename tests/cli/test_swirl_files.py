"""SWIRL's circuit and witness files, when they are not as gpuprove-swirl(5) describes them."""

import copy
import random
from dataclasses import replace

import pytest

from boojum import Fixture as BoojumFixture
from exported import pack, unpack
from program import BAD_FILE, DONE, INVALID
from swirl import PROVE, SETUP, Fixture, P, Trace, fibonacci

MIXTURE = Fixture("mixture-3")


def described(fixture, path, value):
    """The circuit with one member of its description replaced."""
    description = member = copy.deepcopy(fixture.description)
    for step in path[:-1]:
        member = member[step]
    member[path[-1]] = value
    return bytes(fixture.circuit.described(**description))


def test_files_are_described(cli):
    MIXTURE.set_up(cli).run(*PROVE)
    for name in ["c.circuit", "c.setup"]:
        facts = cli.describe(name)
        assert (facts["scheme"], facts["AIRs"], facts["domain"]) == ("swirl", "12", "1024")
    key = cli.describe("c.vk")
    assert (key["hash"], key["queries"], key["bits of work"]) == ("poseidon2", "10", "1")
    assert cli.describe("c.witness")["scheme"] == "swirl"
    for name in ["c.proof", cli.write("bare", MIXTURE.proof)]:
        facts, traces = cli.describe(name), MIXTURE.traces()
        assert facts["public 2"] == str(traces[0].public[2])
        assert (facts["AIR 0"], facts["AIR 3"]) == ("2^3 rows, 3 public", "2^2 rows, 0 public")
        assert facts["AIR 3, cached root 0"] == traces[3].roots[0].hex()
    facts = cli.describe(cli.write("bare", Fixture("absent").proof))
    assert [name for name in facts if "AIR" in name] == [f"AIR {i}" for i in (1, 2, 5, 6, 7, 8)]


@pytest.mark.parametrize(
    ("path", "value", "saying"),
    [
        (["hash"], "blake3", "hash is neither"),
        (["l_skip"], 7, "l_skip is 7, but must be from 0 to 6"),
        (["n_stack"], 25, "n_stack is 25"),
        (["log_blowup"], 18, "log_blowup is 18, but must be from 1 to 10"),
        (["k_whir"], 0, "k_whir is 0"),
        (["queries"], [4, 4, 4, 4], "the length of queries is 4"),
        (["queries", 1], 0, "a member of queries is 0"),
        (["query_pow_bits"], 28, "query_pow_bits is 28"),
        (["airs"], [], "the length of airs is 0"),
        (["airs", 2], 7, "name is missing, in AIR 2"),
        (["airs", 0, "required"], 1, "required is neither true nor false"),
        (["airs", 0, "rotates"], False, "wrong operation or operand, in AIR 0"),
        (["airs", 0, "common"], 1, "wrong operation or operand, in AIR 0"),
        (["airs", 0, "public_values"], 2, "wrong operation or operand, in AIR 0"),
        (["airs", 0, "degree"], 1, "has degree 2, but the description says 1"),
        (["airs", 0, "degree"], 4, "degree is 4, but must be from 0 to 3"),
        (["airs", 0, "nodes"], 22, "section nodes has"),
        (["airs", 3, "cached"], [1] * 6, "the length of cached is 6"),
        (["airs", 5, "log_height"], 4, "section preprocessed has 8 elements, not 16"),
        (["limits", 0, "coefficients"], [1], "the length of coefficients is 1"),
    ],
)
def test_a_wrong_description_is_named(cli, path, value, saying):
    cli.write("c.circuit", described(MIXTURE, path, value))
    cli.refuses(*SETUP, status=BAD_FILE, saying=f"c.circuit: .*{saying}")


@pytest.mark.parametrize(
    ("section", "index", "value", "saying"),
    [
        ("nodes", 0, 9, "node 0 has a wrong operation"),
        ("nodes", 0, 2, "node 0 has a wrong operation"),
        ("terms", 0, 21, "section terms names node 21 of 21, in AIR 0"),
        ("interactions", 0, 2**16, "interaction 0 has a wrong bus"),
        ("interactions", 1, 2, "section interactions names node 2 of 2, in AIR 1"),
        ("interactions", 2, 2**20, "section messages has"),
        ("interactions", 2, 2**32 - 1, "more than 4194304 nodes in all"),
        ("messages", 0, 2, "section messages names node 2 of 2"),
        ("literals", 0, P, "section literals: element 0 is not below"),
        ("digests", 9, P, "section digests: a value is not below"),
        ("preprocessed", 3, P, "section preprocessed: element 3 is not below"),
        ("preprocessed", 3, 7, r"AIR 5 \(FibonacciSelectorAir\) does not have the key's root"),
    ],
)
def test_a_wrong_element_of_a_circuit_is_named(cli, section, index, value, saying):
    cli.write("c.circuit", bytes(MIXTURE.circuit.patched(section, 4 * index, pack("I", [value]))))
    cli.refuses(*SETUP, status=BAD_FILE, saying=f"c.circuit: .*{saying}")


def test_every_section_is_needed_whole(cli):
    MIXTURE.set_up(cli)
    for ending, command in [("witness", PROVE), ("circuit", SETUP)]:
        container = getattr(MIXTURE, ending)
        for name, data in container.sections.items():
            for content in [None, b"" if name == "key" else data[:-4]]:
                cli.write(f"c.{ending}", bytes(container.changed(name, content)))
                cli.refuses(*command, status=BAD_FILE, saying=f"c.{ending}: ")


@pytest.mark.parametrize(
    ("section", "index", "value", "saying"),
    [
        ("circuit", 0, 1, "was written for another circuit than c.setup"),
        ("heights", 0, 6, "has 6 rows, which is not a power of two"),
        ("heights", 0, 2**11, r"has 2\^11 rows, but may have at most 2\^10"),
        ("heights", 5, 4, r"has 2\^2 rows, but 2\^3 are preprocessed"),
        ("heights", 6, 16, "section common has 1164 elements, not 1196"),
        ("public", 1, P, "section public: element 1 is not below"),
        ("cached", 2, P, "section cached: element 2 is not below"),
        ("cached", 2, 77, r"AIR 4 \(DummyInteractionAir\) does not have the root"),
        ("roots", 0, P, "section roots: a value is not below"),
        ("common", 27, P, r"AIR 2 \(\w+\), column 1, row 3: the value is not below"),
    ],
)
def test_a_wrong_element_of_a_witness_is_named(cli, section, index, value, saying):
    witness = MIXTURE.witness.patched(section, 4 * index, pack("I", [value]))
    MIXTURE.set_up(cli).write("c.witness", bytes(witness))
    cli.refuses(*PROVE, status=BAD_FILE, saying=f"c.witness: .*{saying}")


def test_a_value_beyond_the_modulus_is_found_in_a_long_witness(cli):
    fixture, traces = Fixture("absent"), {i: fibonacci(1024) for i in range(5)}
    fixture.set_up(cli)
    for value in [P, 2**31, 2**32 - 1]:
        traces[3].common[1][5] = value
        cli.write("c.witness", fixture.witness_of(traces))
        cli.refuses(*PROVE, status=BAD_FILE, saying="AIR 3 .*, column 1, row 5: the value")


@pytest.mark.parametrize(
    ("path", "value", "saying"),
    [
        (["airs", 0, "required"], True, r"AIR 0 \(FibonacciAir\) is required, but has no trace"),
        (
            ["limits"],
            [{"coefficients": [1] * 10, "threshold": 96}],
            "too high for the key's limit 0",
        ),
    ],
)
def test_the_keys_rules_bind_witnesses_and_proofs(cli, path, value, saying):
    fixture = Fixture("absent")
    fixture.write(cli).write("c.circuit", described(fixture, path, value))
    cli.run(*SETUP)
    cli.refuses(*PROVE, status=BAD_FILE, saying=saying)
    cli.refuses("verify", "c.vk", "-", stdin=fixture.proof, status=INVALID, saying=saying)


def test_limits_are_strict_and_count_lifted_heights(cli):
    fixture = Fixture("absent")
    cli.write(
        "c.circuit", described(fixture, ["limits"], [{"coefficients": [1] * 10, "threshold": 9}])
    )
    cli.run(*SETUP)
    for count, status in [(2, DONE), (3, BAD_FILE), (0, BAD_FILE)]:
        cli.write("c.witness", fixture.witness_of({i: fibonacci(1) for i in range(count)}))
        cli.run(*PROVE, status=status)


def test_too_many_stacked_columns_are_refused(cli):
    fixture = Fixture("interactions")
    cli.write("c.circuit", described(fixture, ["w_stack"], 1))
    cli.run(*SETUP)
    cli.write("c.witness", fixture.witness_of({i: Trace([[0] * 512] * 2) for i in range(2)}))
    cli.refuses(*PROVE, status=BAD_FILE, saying="stack into 2 columns, but the key allows 1")


def test_other_files_are_not_taken_for_a_witness(cli):
    MIXTURE.set_up(cli)
    for data, saying in [
        (BoojumFixture("plain").file("witness"), "is for boojum, not swirl"),
        (bytes(replace(MIXTURE.witness, kind="hints")), "is a gpuprove hint file"),
        (MIXTURE.proof, "is a SWIRL proof, not a gpuprove witness"),
        (MIXTURE.file("witness")[:-64], "cut short"),
    ]:
        cli.write("c.witness", data)
        cli.refuses(*PROVE, status=BAD_FILE, saying=saying)


def test_random_changes_to_a_circuit_end_in_a_verdict(cli):
    """Never in a crash, or in the fault of the device that a wrong proof would be."""
    fixture, rng, reached = Fixture("degree-2"), random.Random(4), set()
    fixture.write(cli)
    for _ in range(24):
        name = rng.choice(["nodes", "nodes", "terms", "interactions", "messages"])
        index = rng.randrange(len(unpack("I", fixture.circuit.sections[name])))
        patch = pack("I", [rng.randrange(9)])
        cli.write("c.circuit", bytes(fixture.circuit.patched(name, 4 * index, patch)))
        if "error" in cli.run(*SETUP, "--devices", "cpu", status=(DONE, BAD_FILE)).stderr:
            reached.add("refused")
        elif "error" in cli.run(*PROVE, "--devices", "cpu", status=(DONE, INVALID)).stderr:
            reached.add("unsatisfied")
    assert reached == {"refused", "unsatisfied"}
