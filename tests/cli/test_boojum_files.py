"""Bad and damaged circuit, hint, witness and setup files of Boojum."""

import copy
import json
import random
from dataclasses import replace

import pytest

from boojum import PROVE, SETUP, Fixture, P
from container import Container
from exported import pack
from program import BAD_FILE, DEVICE, DONE, INVALID

LOOKUP = Fixture("lookup")
CIRCUIT, HINTS, WITNESS = LOOKUP.circuit, LOOKUP.hints, LOOKUP.witness
GATES = LOOKUP.description["gates"]
NODES = len(CIRCUIT.sections["nodes"]) // 12


def fixed(**changes):
    return CIRCUIT.described(fixed_parameters=LOOKUP.fixed | changes)


def lookups(mode="UseSpecializedColumnsWithTableIdAsConstant", **changes):
    (old,) = LOOKUP.fixed["lookup_parameters"].values()
    return fixed(lookup_parameters={mode: old | changes})


def with_node(*node):
    return CIRCUIT.changed("nodes", CIRCUIT.sections["nodes"] + pack("I", node))


def nested(depth):
    return {"Fork": {"left": nested(depth - 1), "right": "Empty"}} if depth else "Empty"


def shortened(container, name, size):
    return container.changed(name, container.sections[name][:-size])


LEAF = {"gate_idx": 0, "num_constants": 0, "degree": 1, "needs_selector": True, "is_lookup": False}
TWINS = {"Fork": {"left": {"GateOnly": LEAF}, "right": {"GateOnly": LEAF}}}
BAD_CIRCUITS = {
    "fixed_parameters has|parameters is missing": CIRCUIT.described(fixed_parameters=None),
    "variables is 1025, but must be from 1 to 1024": CIRCUIT.described(variables=1025),
    "hash is neither": CIRCUIT.described(hash="blake2s"),
    "security_level is 0": CIRCUIT.described(security_level=0),
    "pow_bits is 33": CIRCUIT.described(security_level=100, pow_bits=33),
    "Boojum would refuse every proof": CIRCUIT.described(
        fixed_parameters=LOOKUP.fixed | {"fri_lde_factor": 8}, security_level=20, pow_bits=3
    ),
    "domain_size is 134217728": fixed(domain_size=2**27),
    "domain_size is not a power of two": fixed(domain_size=129),
    "number of cells": CIRCUIT.described(
        fixed_parameters=LOOKUP.fixed | {"domain_size": 2**24}, variables=128
    ),
    "fri_lde_factor is 1,": fixed(fri_lde_factor=1),
    "fri_lde_factor is 2048": fixed(fri_lde_factor=2048),
    "cap_size is 256, but must be from 1 to 128": fixed(cap_size=256),
    "with its selector, but quotient_degree allows 3": fixed(quotient_degree=2),
    "total_tables_len is 129": fixed(total_tables_len=129),
    "public input's row is 128": fixed(public_inputs_locations=[[0, 128]]),
    "public input's column is 999": fixed(public_inputs_locations=[[999, 0]]),
    "number of public inputs is 1025": fixed(public_inputs_locations=[[0, 0]] * 1025),
    "table_ids_column_idxes is 99": fixed(table_ids_column_idxes=[99]),
    "length of table_ids_column_idxes is 0": fixed(table_ids_column_idxes=[]),
    "depth of selectors_placement": fixed(selectors_placement=nested(40)),
    "nested too deeply": fixed(selectors_placement=nested(110)),
    "nested more than 256 deep": fixed(selectors_placement=nested(150)),
    "gate_idx appears twice": fixed(selectors_placement=TWINS),
    "index is not in selectors_placement": fixed(selectors_placement="Empty"),
    "lookups in general columns": lookups("TableIdAsConstant"),
    "lookup_parameters is none of its variants": lookups("Other"),
    "num_repetitions is 99": lookups(num_repetitions=99),
    "lookup width is 0": lookups(width=0),
    "gates is not a list": CIRCUIT.described(gates=3),
    "length of gates is 257": CIRCUIT.described(gates=GATES[:1] * 257),
    "section terms has": CIRCUIT.described(gates=GATES[1:]),
    "section terms: element 0": CIRCUIT.patched("terms", 0, pack("I", [NODES])),
    f"node {NODES} has a wrong operation": with_node(6, 0, 0),
    f"node {NODES} has a wrong operation or": with_node(4, 0, NODES),
    f"node {NODES} has a wrong operation or operand": with_node(1, 2, 99),
    f"node {NODES} has a wrong": with_node(1, 3, 0),
    f"node {NODES} has": with_node(0, 9999, 0),
    "literals: element 0 is not below": CIRCUIT.patched("literals", 0, pack("Q", [P])),
    "patterns: element 0 is not below": CIRCUIT.patched("patterns", 0, pack("Q", [P])),
    "section patterns is not": shortened(CIRCUIT, "patterns", 8),
    "section rows: element 0 is 999": CIRCUIT.patched("rows", 0, pack("I", [999])),
    "section rows has 127": shortened(CIRCUIT, "rows", 4),
    "section tables has": shortened(CIRCUIT, "tables", 8),
    "section tables is missing": CIRCUIT.changed("tables", None),
}
BAD_HINTS = {
    "another circuit": HINTS.changed("circuit", bytes(8)),
    "values is 0": HINTS.changed("description", b'{"values": 0}'),
    "values is too large": HINTS.changed("description", b'{"values": 2147483648}'),
    "section hints has": shortened(HINTS, "hints", 4),
    "section hints: element 0": HINTS.patched("hints", 0, pack("I", [len(LOOKUP.values)])),
}
VECTOR = LOOKUP.file("witnessvec")
BAD_WITNESSES = {
    "values, but the circuit of c.setup has": shortened(WITNESS, "values", 8),
    "multiplicities, but the tables": shortened(WITNESS, "multiplicities", 4),
    "multiplicities is missing": WITNESS.changed("multiplicities", None),
    "value 1 is not below the modulus": WITNESS.patched("values", 8, pack("Q", [P])),
    "a witness for zksync-plonk": replace(WITNESS, scheme="zksync-plonk"),
    "is a gpuprove hint file": HINTS,
    "is empty": b"",
    "or a whole WitnessVec": VECTOR[:-1],
    "a whole WitnessVec": VECTOR + b"\0",
    "whole WitnessVec": pack("Q", [2**60]) + VECTOR[8:],
    "public inputs in other cells": VECTOR[:8] + b"\x63" + VECTOR[9:],
}


@pytest.mark.parametrize("saying", BAD_CIRCUITS)
def test_bad_circuits(cli, saying):
    LOOKUP.write(cli).write("c.circuit", bytes(BAD_CIRCUITS[saying]))
    cli.refuses(*SETUP, status=BAD_FILE, saying=f"c.circuit: .*({saying})")


@pytest.mark.parametrize("saying", BAD_HINTS)
def test_bad_hints(cli, saying):
    LOOKUP.write(cli).write("c.hints", bytes(BAD_HINTS[saying]))
    cli.refuses(*SETUP, status=BAD_FILE, saying=f"c.hints: .*{saying}")


def test_bad_witnesses(cli):
    LOOKUP.set_up(cli)
    for saying, witness in BAD_WITNESSES.items():
        cli.write("c.witness", bytes(witness))
        cli.refuses(*PROVE, status=BAD_FILE, saying=f"c.witness: .*{saying}")


def test_bad_setups(cli):
    setup = Container.parse(LOOKUP.set_up(cli).read("c.setup"))
    key = json.loads(setup.sections["key"])
    short_cap = key | {"setup_merkle_tree_cap": key["setup_merkle_tree_cap"][1:]}
    cases = {
        "lacks the gates": setup.changed("key.attachment", None),
        "fixed_parameters are not those": setup.changed("key", Fixture("plain").file("vk.json")),
        "setup_merkle_tree_cap has length": setup.changed("key", json.dumps(short_cap).encode()),
        "holds a Boojum proof": setup.changed("key", LOOKUP.file("proof.bin")),
        "fixed_parameters is missing": setup.changed("key", b'{"protocol": "plonk"}'),
        "holds a Boojum key": replace(setup, scheme="plonk"),
        "section hints: element 0": setup.patched("hints", 0, pack("I", [2**31])),
    }
    for saying, bad in cases.items():
        cli.write("c.setup", bytes(bad))
        cli.refuses(*PROVE, status=BAD_FILE, saying=f"c.setup: .*{saying}")
    claim = cli.write_json("claim.json", {"protocol": "boojum", "nPublic": 1})
    cli.refuses("dump", claim, status=BAD_FILE, saying="does not hold the boojum key")

    key["setup_merkle_tree_cap"] = key["setup_merkle_tree_cap"][::-1]
    cli.write("c.setup", bytes(setup.changed("key", json.dumps(key).encode())))
    cli.refuses(*PROVE, status=DEVICE, saying="does not match its key")


def numbers(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        if isinstance(node[key], (dict, list)):
            yield from numbers(node[key])
        elif isinstance(node[key], int):
            yield node, key


def test_any_description_is_refused_or_proved(cli):
    """Status 4 would blame the device for a circuit that should have been refused."""
    rng, accepted = random.Random(2), 0
    for _ in range(40):
        description = copy.deepcopy(LOOKUP.description)
        node, key = rng.choice(list(numbers(description)))
        node[key] = rng.choice([0, 1, 2, node[key] + 1, node[key] * 2, 2**32, 2**64 - 1])
        LOOKUP.write_circuit(cli, CIRCUIT.described(**description))
        if "wrote" in cli.run(*SETUP, status=(DONE, BAD_FILE)).stderr:
            cli.run(*PROVE, status=(DONE, INVALID))
            accepted += 1
    assert 0 < accepted < 40
