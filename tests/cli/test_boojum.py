"""Boojum's setup and prover, against the keys and proofs of upstream's CPU prover."""

import json
import random
import re
import struct

import pytest

from boojum import NAMES, NONE, PROVE, SETUP, Fixture, P
from container import Container
from exported import pack, unpack
from program import DEVICES, DRIVER_BYTES, INVALID, USAGE, repeated_device

LOOKUP = Fixture("lookup")


@pytest.mark.parametrize("name", NAMES)
def test_keys_and_proofs_equal_upstream(cli, name):
    fixture = Fixture(name)
    fixture.set_up(cli).run(*PROVE, "--public", "public.json")
    assert cli.body("c.vk") == fixture.file("vk.json")
    assert cli.body("c.proof") == fixture.file("proof.bin")
    assert cli.run("export", "bincode", "c.vk").stdout == fixture.file("vk.bin")
    assert cli.run("export", "json", "c.proof").stdout == fixture.file("proof.json")
    inputs = json.loads(fixture.file("proof.json"))["public_inputs"]
    assert cli.read_json("public.json") == list(map(str, inputs))
    assert cli.accepts("c.vk", "c.proof", "public.json")


@pytest.mark.parametrize("kind", ["vk", "proof"])
@pytest.mark.parametrize("name", ["lookup", "bn254-work"])
def test_upstream_encodings_convert_both_ways(cli, name, kind):
    text, binary = (Fixture(name).file(f"{kind}.{ending}") for ending in ("json", "bin"))
    pretty = b"\xef\xbb\xbf" + json.dumps(json.loads(text), indent=1, sort_keys=True).encode()
    assert cli.run("export", "bincode", "-", stdin=pretty.replace(b"\n", b"\r\n")).stdout == binary
    assert cli.run("export", "json", "-", stdin=binary).stdout == text


def test_outputs_named_json_are_upstreams(cli):
    LOOKUP.write(cli).run("setup", "c.circuit", "--hints", "c.hints", "--vk", "key.json")
    cli.run(*PROVE, "-o", "proof.json")
    assert cli.read("key.json") == LOOKUP.file("vk.json")
    assert cli.read("proof.json") == LOOKUP.file("proof.json")
    assert cli.accepts("c.setup", "proof.json")


def test_a_witness_vec_is_read_as_it_stands(cli):
    vector = LOOKUP.file("witnessvec")
    start = 16 + 16 * struct.unpack_from("<Q", vector)[0]
    raised = pack("Q", [value + P if value + P < 2**64 else value for value in LOOKUP.values])
    unreduced = vector[:start] + raised + vector[start + len(raised) :]
    assert unreduced != vector
    LOOKUP.set_up(cli).run("prove", "c.setup", cli.write("a", vector), cli.write("b", unreduced))
    assert cli.body("a.proof") == cli.body("b.proof") == LOOKUP.file("proof.bin")
    assert cli.describe("a")["values"] == str(len(LOOKUP.values))
    cli.refuses(*PROVE, "-o", "a", status=USAGE, saying="is already a Boojum WitnessVec")


@pytest.mark.parametrize("shards", [2, 3, 8])
@pytest.mark.parametrize("name", ["lookup", "lde-1024", "bn254-work"])
def test_shards_write_the_same_bytes(cli, name, shards):
    fixture, devices = Fixture(name), repeated_device(shards)
    fixture.write(cli).run("setup", "c.circuit", "--hints", "c.hints", "--devices", devices)
    cli.run(*PROVE, "--devices", devices)
    assert cli.body("c.vk") == fixture.file("vk.json")
    assert cli.body("c.proof") == fixture.file("proof.bin")


def test_every_strategy_writes_the_same_bytes(cli):
    """Each run's limit is just below what the last one took."""
    LOOKUP.write_tiled(cli, 16).run(*SETUP)
    command = (*PROVE, cli.write("d.witness", cli.read("c.witness")))
    least = cli.least_limit(*command)
    strategies, proofs, limit = set(), set(), 1 << 40
    while limit >= least and len(strategies) < 6:
        log = cli.run(*command, "--memory-limit", limit, "-v", "--report", "report.json").stderr
        strategies.add(re.search("cosets are.*", log)[0])
        proofs |= {cli.body("c.proof"), cli.body("d.proof")}
        limit = cli.read_json("report.json")["planned_device_bytes"] + DRIVER_BYTES - 1
    assert len(strategies) == 6
    assert len(proofs) == 1

    command = (*PROVE, "--devices", f"{DEVICES},{DEVICES}")
    cli.run(*command, "--memory-limit", cli.least_limit(*command), "--report", "report.json")
    assert cli.read_json("report.json")["spilled_bytes"]
    assert {cli.body("c.proof")} == proofs


@pytest.mark.parametrize("devices", [DEVICES, f"{DEVICES},{DEVICES}"])
def test_a_bad_witness_fails_alone_in_a_batch(cli, devices):
    LOOKUP.set_up(cli)
    for name in "abde":
        cli.write(name, LOOKUP.file("witness"))
    cli.write("bad", LOOKUP.with_values([(value + 1) % P for value in LOOKUP.values]))
    command = ("prove", "c.setup", "--batch", "-", "--devices", devices)
    result = cli.run(*command, stdin=b"a\nb\nbad\nd\ne\n", status=INVALID)
    assert [json.loads(line)["status"] for line in result.lines] == [0, 0, INVALID, 0, 0]
    assert {cli.body(f"{name}.proof") for name in "abde"} == {LOOKUP.file("proof.bin")}


def changed(fixture, index):
    """A value that no message holds by chance."""
    return [0x123456789ABCDEF if i == index else value for i, value in enumerate(fixture.values)]


@pytest.mark.parametrize("name", ["lookup", "plain", "private"])
def test_the_first_failing_gate_is_named(cli, name):
    fixture, faults = Fixture(name), set()
    fixture.set_up(cli)
    assert fixture.first_failing_gate(fixture.values) is None
    for index in random.Random(1).sample(range(len(fixture.values)), 8):
        values = changed(fixture, index)
        if not (fault := fixture.first_failing_gate(values)):
            continue
        faults.add(fault)
        cli.write("c.witness", fixture.with_values(values))
        saying = "gate {1}, repetition {2}, term {3}, on row {0},".format(*fault)
        message = cli.refuses(*PROVE, status=INVALID, saying=re.escape(saying)).stderr
        assert str(values[index]) not in message
    assert len(faults) > 1


@pytest.mark.parametrize("name", ["lookup", "id-variable"])
def test_a_failing_lookup_is_named(cli, name):
    fixture = Fixture(name)
    ((mode, lookups),) = fixture.fixed["lookup_parameters"].items()
    first = fixture.fixed["parameters"]["num_columns_under_copy_permutation"]
    span = lookups["width"] + mode.endswith("Variable")
    cells = [
        (row, column // span, fixture.cells[first + column][row])
        for row in range(fixture.rows)
        for column in range(span * lookups["num_repetitions"])
    ]
    index = next(
        index
        for _, _, index in reversed(cells)
        if index != NONE and not fixture.first_failing_gate(changed(fixture, index))
    )
    row, lookup, _ = next(cell for cell in cells if cell[2] == index)
    fixture.set_up(cli).write("c.witness", fixture.with_values(changed(fixture, index)))
    cli.refuses(*PROVE, status=INVALID, saying=f"lookup {lookup} on row {row},.* not in its table")


def test_wrong_multiplicities_give_no_proof(cli):
    counts = unpack("I", LOOKUP.witness.sections["multiplicities"])
    moved = LOOKUP.witness.changed("multiplicities", pack("I", counts[1:] + counts[:1]))
    LOOKUP.set_up(cli).write("c.witness", bytes(moved))
    cli.refuses(*PROVE, status=INVALID, saying="multiplicities do not count")


def gateless(cli, rows, variables, inputs, **fixed):
    """Columns of random copies, under no other constraint."""
    rng = random.Random(rows)
    geometry = LOOKUP.fixed | {
        "parameters": dict.fromkeys(LOOKUP.fixed["parameters"], 0),
        "lookup_parameters": "NoLookup",
        "domain_size": rows,
        "total_tables_len": 0,
        "public_inputs_locations": [[i % variables, i % rows] for i in range(inputs)],
        "extra_constant_polys_for_selectors": 0,
        "table_ids_column_idxes": [],
        "selectors_placement": "Empty",
    }
    changes = {"variables": variables, "witnesses": 0, "constants": 0, "gates": []}
    description = LOOKUP.description | changes | {"fixed_parameters": geometry | fixed}
    sections = dict.fromkeys(["nodes", "literals", "terms", "patterns"], b"")
    sections |= {"description": json.dumps(description).encode(), "rows": bytes(4 * rows)}
    circuit = Container("circuit", "boojum", sections)
    cells = [rng.choice([NONE, *range(9)]) for _ in range(rows * variables)]
    hints = Container(
        "hints", "boojum", {"description": b'{"values": 9}', "hints": pack("I", cells)}
    )
    values = [rng.randrange(P) for _ in range(9)]
    LOOKUP.write_circuit(cli, circuit, hints)
    cli.write("c.witness", bytes(Container("witness", "boojum", {"values": pack("Q", values)})))


@pytest.mark.parametrize(
    ("rows", "variables", "inputs", "degree", "lde", "cap"),
    [
        (2, 1, 0, 1, 2, 1),
        (2, 3, 5, 32, 1024, 1024),
        (4, 1024, 1, 1, 2, 4),
        (8, 1024, 0, 32, 16, 2),
        (1024, 2, 1024, 2, 8, 4096),
    ],
)
def test_shapes_at_the_limits_prove(cli, rows, variables, inputs, degree, lde, cap):
    gateless(cli, rows, variables, inputs, quotient_degree=degree, fri_lde_factor=lde, cap_size=cap)
    cli.run(*SETUP)
    cli.run(*PROVE)
    assert cli.accepts("c.vk", "c.proof")
    command = (*PROVE, "-o", "d.proof", "--devices", f"{DEVICES},{DEVICES}")
    cli.run(*command, "--memory-limit", cli.least_limit(*command))
    assert cli.body("d.proof") == cli.body("c.proof")
