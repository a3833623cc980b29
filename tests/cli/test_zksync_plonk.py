"""zksync-plonk against upstream's files, and on circuits that upstream does not make."""

import json
import re

import pytest

import formats
from assembly import (
    FIXTURES,
    MAIN,
    NONE,
    PROVE,
    RESCUE,
    SETUP,
    Assembly,
    copy_fixture,
    sample,
    scalars,
)
from bn254 import G1, R
from container import Container
from formats import u32, u256
from program import BAD_FILE, INVALID, USAGE

SHAPES = ["plain", "private", "custom", "lookup", "full", "blinded", "rescue"]
ENCODINGS = {"json": "json", "native": "bin", "bincode": "bincode"}


def set_up(cli, name):
    copy_fixture(cli, name)
    cli.run(*SETUP)


def read_witness(cli):
    return Container.parse(cli.read("circuit.witness"))


@pytest.mark.parametrize("shape", SHAPES)
def test_keys_and_proofs_equal_upstreams(cli, shape):
    set_up(cli, shape)
    cli.run(*PROVE)
    for ours, theirs in [("circuit.vk", "key"), ("circuit.proof", "proof")]:
        assert cli.body(ours) == cli.read(f"{theirs}.json")
        for encoding, ending in ENCODINGS.items():
            assert cli.run("export", encoding, ours).stdout == cli.read(f"{theirs}.{ending}")
    assert cli.accepts("circuit.setup", "circuit.proof")


@pytest.mark.parametrize("shape", SHAPES)
def test_a_batch_with_kept_cosets_and_tables_gives_the_same_proofs(cli, shape):
    set_up(cli, shape)
    # The second witness makes the prover count the lookups itself.
    cli.write("bare.witness", bytes(read_witness(cli).changed("multiplicities", None)))
    paths = b"circuit.witness\nbare.witness\n"
    result = cli.run("prove", "circuit.setup", "--batch", "-", "-v", stdin=paths)
    assert "cosets are kept" in result.stderr
    for name in ["circuit.proof", "bare.proof"]:
        assert cli.body(name) == cli.read("proof.json")


@pytest.mark.parametrize("devices", ["cpu,cpu", "cpu,cpu,cpu"])
def test_shards_give_the_same_key_and_proof(cli, devices):
    copy_fixture(cli, "full")
    cli.run(*SETUP, "--devices", devices)
    cli.run(*PROVE, "--devices", devices)
    assert cli.body("circuit.vk") == cli.read("key.json")
    assert cli.body("circuit.proof") == cli.read("proof.json")


def test_less_memory_costs_tables_and_then_cosets(cli):
    set_up(cli, "full")
    limit = 2**30
    for saying in ["kept; MSMs use tables", "kept; MSMs use no", "cosets are recomputed"]:
        options = ["--devices", "cpu", "--memory-limit", limit, "--report", "report.json", "-v"]
        result = cli.run(*PROVE[:2], "--batch", "-", *options, stdin=b"circuit.witness")
        assert saying in result.stderr
        assert cli.body("circuit.proof") == cli.read("proof.json")
        limit = cli.read_json("report.json")["planned_device_bytes"] * 7 // 8


def test_names_ending_in_json_get_upstreams_json(cli):
    copy_fixture(cli, "full")
    cli.run(*SETUP, "--vk", "our-key.json")
    cli.run(*PROVE, "-o", "our-proof.json", "--public", "public.json")
    assert cli.read("our-key.json") == cli.read("key.json")
    assert cli.read("our-proof.json") == cli.read("proof.json")
    assert (
        scalars(map(int, cli.read_json("public.json"))) == read_witness(cli).sections["values"][:96]
    )


@pytest.mark.parametrize("shape", ["full", "blinded"])
def test_calldata_is_the_inputs_and_then_upstreams_words(cli, shape):
    copy_fixture(cli, shape)
    cli.run("export", "calldata", "proof.bin", "-o", "calldata")
    inputs, words = json.loads(b"[" + cli.read("calldata") + b"]")
    assert len(words) == 44
    assert [int(word, 16) for word in inputs + words] == [
        int(line, 0) for line in cli.read("calldata.txt").split()
    ]
    described = cli.describe("calldata")
    assert (described["proof words"], described["public signals"]) == ("44", str(len(inputs)))


@pytest.mark.parametrize("shape", ["custom", "lookup"])
def test_calldata_needs_the_contracts_gates(cli, shape):
    proof = FIXTURES / shape / "proof.json"
    cli.refuses("export", "calldata", proof, status=USAGE, saying="both lookups and the Rescue")


def test_there_is_no_zkey(cli):
    set_up(cli, "plain")
    cli.refuses("export", "zkey", "circuit.setup", status=USAGE, saying="has no .zkey")


EDGES = {
    "the least domain": lambda: Assembly(2, ["main4"]).fill(),
    "the least with everything": lambda: Assembly(2, tables=[1]).lookup().power(),
    "one row": lambda: Assembly(5, ["main4-ac"], inputs=0).arithmetic(),
    "inputs alone": lambda: Assembly(3, inputs=7),
    "s is full": lambda: Assembly(3, tables=[2, 1]).lookup(0).lookup(1).lookup(1).fill(),
    "both gates and a lookup": lambda: Assembly(4, tables=[4]).power(MAIN | RESCUE).lookup(0, MAIN),
    "an unused table": lambda: Assembly(4, ["main4"], tables=[3, 2]).lookup(1).fill(),
    "no lookup": lambda: Assembly(3, tables=[3]).fill(),
}


@pytest.mark.parametrize("edge", EDGES)
def test_edge_circuits(cli, edge):
    assembly = EDGES[edge]().set_up(cli)
    cli.write("again.witness", cli.read("circuit.witness"))
    cli.run(*PROVE, "-o", "alone.proof")
    cli.run(*PROVE, "again.witness")
    assert cli.read("alone.proof") == cli.read("circuit.proof") == cli.read("again.proof")
    assert cli.accepts("circuit.vk", "alone.proof")
    key = json.loads(cli.body("circuit.vk"))
    assert key["total_lookup_entries_length"] == sum(row.table != NONE for row in assembly.rows)


def test_the_test_srs_serves_and_marks_its_files(cli):
    sample().set_up(cli)
    cli.run(*SETUP[:4], "--insecure-test-srs")
    cli.run(*PROVE)
    assert "insecure test SRS" in cli.run("verify", "circuit.vk", "circuit.proof").stderr


def test_a_ptau_serves_without_its_lagrange_points(cli):
    """They are for other roots of unity, once there are more than 32 rows."""
    assembly = Assembly(6, ["main4"]).fill().set_up(cli)
    prepared = formats.with_section(formats.ptau(6), 12, formats.g1_bytes(G1) * 255)
    cli.run(*SETUP[:4], "--srs", cli.write("ceremony.ptau", prepared))
    cli.run(*PROVE, "--public", "inputs.json")
    assert cli.read_json("inputs.json") == [str(assembly.values[0])]


@pytest.mark.parametrize(
    ("row", "column", "saying"),
    [
        (2, 0, "the main gate on row 2,"),
        (3, 0, "the Rescue gate on row 3,"),
        (3, 2, "the Rescue gate on row 3,"),
        (3, 3, "the main gate on row 2,"),  # through its dnext
        (4, 1, "lookup on row 4, counting from 0, is not in table table0"),
        (5, 2, "lookup on row 5, counting from 0, is not in table table1"),
        (8, 0, "the main gate on row 8,"),
    ],
)
def test_a_fault_is_named_without_values(cli, row, column, saying):
    assembly = sample().set_up(cli)
    assembly.values[assembly.rows[row].cells[column]] = R // 3
    cli.write("circuit.witness", bytes(assembly.witness()))
    message = cli.refuses(*PROVE, status=INVALID, saying=saying).stderr
    assert not re.search(r"[0-9a-f]{12}", message)


def test_a_lookup_must_be_in_its_own_table(cli):
    assembly = sample().set_up(cli)
    for cell, value in zip(assembly.rows[4].cells, assembly.tables[1][0], strict=False):
        assembly.values[cell] = value
    witness = assembly.witness()
    # With multiplicities that add up, only the proof's self-check finds the fault.
    for file in [witness, witness.changed("multiplicities", u32(0, 0, 0, 3, 0, 0, 0, 0))]:
        cli.write("circuit.witness", bytes(file))
        cli.refuses(*PROVE, status=INVALID, saying="row 4.* not in table table0")


def test_wrong_multiplicities_are_the_files_fault(cli):
    set_up(cli, "full")
    witness = read_witness(cli)
    counts = list(memoryview(witness.sections["multiplicities"]).cast("I"))
    for wrong, saying in [
        (counts[::-1], "values are right, but its multiplicities"),
        ([counts[0] + 1, *counts[1:]], "values are right, but its multiplicities"),
        ([NONE] * len(counts), "values are right, but its multiplicities"),
        ([0] * len(counts), "values are right, but its multiplicities"),
        (counts[1:], f"has {len(counts) - 1} multiplicities"),
    ]:
        cli.write("circuit.witness", bytes(witness.changed("multiplicities", u32(*wrong))))
        cli.refuses(*PROVE, status=BAD_FILE, saying=saying)


def test_a_bad_witness_fails_alone_in_a_batch(cli):
    set_up(cli, "full")
    witness = read_witness(cli)
    cli.write("wrong.witness", bytes(witness.patched("values", 32 * 5, u256(12345))))
    cli.write("cut.witness", bytes(witness)[:-64])
    paths = b"wrong.witness\ncut.witness\ncircuit.witness\n"
    result = cli.run("prove", "circuit.setup", "--batch", "-", stdin=paths, status=BAD_FILE)
    assert [json.loads(line)["status"] for line in result.lines] == [INVALID, BAD_FILE, 0]
    assert cli.body("circuit.proof") == cli.read("proof.json")
