"""Bad and damaged circuit, hint, witness and setup files of the ZKsync schemes."""

import re
from dataclasses import replace

import pytest

import formats
from assembly import FIXTURES, NONE, PROVE, SETUP, Assembly, sample, scalars, write_files
from bn254 import R
from container import Container
from formats import u32, u256
from program import BAD_FILE, USAGE

SAMPLE = sample()
CIRCUIT, HINTS, WITNESS = SAMPLE.circuit(), SAMPLE.hints(), SAMPLE.witness()


@pytest.fixture
def files(cli):
    write_files(cli, CIRCUIT, HINTS, WITNESS)
    return cli


def with_table(**changes):
    tables = CIRCUIT.description["tables"]
    return CIRCUIT.described(tables=[tables[0] | changes, tables[1]])


def repeated_table_row():
    assembly = sample()
    assembly.tables[1][2] = assembly.tables[1][1]
    return assembly.circuit()


BAD_CIRCUITS = {
    "2\\^27 rows": CIRCUIT.described(log_rows=27),
    "2\\^1 rows": CIRCUIT.described(log_rows=1),
    "9 rows, but at most 2\\^3 - 1": CIRCUIT.described(log_rows=3),
    "log_rows is not a whole number": CIRCUIT.described(log_rows=None),
    "row 3 takes a public input": CIRCUIT.described(inputs=4),
    "row 1 takes a public input": Assembly(3, ["main4"])
    .circuit()
    .changed("description", b'{"log_rows": 3, "inputs": 2, "gates": ["main4"]}'),
    "gates are not those of zksync-plonk": CIRCUIT.described(gates=["main3"]),
    "its gates are not": CIRCUIT.described(gates=["main4", "poseidon"]),
    "gates are not": CIRCUIT.described(gates=[]),
    "tables is not a list": CIRCUIT.described(tables=3),
    "rows is 0 in a table": with_table(rows=0),
    "tables.a has 8 elements, not 9": with_table(rows=4),
    "id is not below the modulus": with_table(id=str(R)),
    "row 2 of table table1 is not above": repeated_table_row(),
    "2 lookups and 5 table rows, but at most": Assembly(3, tables=[5]).lookup().lookup().circuit(),
    "not valid JSON": CIRCUIT.changed("description", b"{"),
    "patterns.qac is missing": CIRCUIT.changed("patterns.qac", None),
    "patterns.qd has 1 elements, not 9": CIRCUIT.changed("patterns.qd", u32(0)),
    "rows ends inside an element": CIRCUIT.changed("rows", b"123"),
    "rows is empty": CIRCUIT.changed("rows", b""),
    "rows: element 1 is 9": CIRCUIT.patched("rows", 4, u32(9)),
    "patterns.qa: element 0 is 4294967295": CIRCUIT.patched("patterns.qa", 0, u32(NONE)),
    "patterns.gates: element 2 is 4": CIRCUIT.patched("patterns.gates", 8, u32(4)),
    "patterns.table: element 2 is 2": CIRCUIT.patched("patterns.table", 8, u32(2)),
    "constants: scalar 1 is not below": CIRCUIT.patched("constants", 32, u256(R)),
    "tables.c: scalar 7 is not below": CIRCUIT.patched("tables.c", 7 * 32, u256(R)),
    "stwo, which gpuprove does not support": replace(CIRCUIT, scheme="stwo"),
    "which plonk does not take": replace(CIRCUIT, scheme="plonk"),
}


@pytest.mark.parametrize("saying", BAD_CIRCUITS)
def test_bad_circuits(cli, saying):
    write_files(cli, BAD_CIRCUITS[saying], HINTS, WITNESS)
    cli.refuses(*SETUP, status=BAD_FILE, saying=f"circuit.circuit: .*{saying}")


@pytest.mark.parametrize(
    ("table_id", "warnings"),
    [
        ("9", []),
        ("8", ["tables table0 and table1 have the same id"]),
        ("0", ["table table0 has the id 0"]),
    ],
)
def test_ids_that_do_not_tell_tables_apart_draw_a_warning(cli, table_id, warnings):
    write_files(cli, with_table(id=table_id), HINTS, WITNESS)
    assert re.findall("warning: circuit.circuit: (.*?),", cli.run(*SETUP).stderr) == warnings
    cli.run(*PROVE)


BAD_HINTS = {
    "hints.d is missing": HINTS.changed("hints.d", None),
    "hints.b has 8 elements, not 9": HINTS.changed("hints.b", u32(*[0] * 8)),
    f"hints.c: element 0 is {len(SAMPLE.values)}": HINTS.patched(
        "hints.c", 0, u32(len(SAMPLE.values))
    ),
    "variables is missing": HINTS.changed("description", b"{}"),
    "less than the number of public inputs": HINTS.changed("description", b'{"variables": 1}'),
    "variables is too large": HINTS.changed("description", b'{"variables": 2147483648}'),
}


@pytest.mark.parametrize("saying", BAD_HINTS)
def test_bad_hints(cli, saying):
    write_files(cli, CIRCUIT, BAD_HINTS[saying], WITNESS)
    cli.refuses(*SETUP, status=BAD_FILE, saying=f"circuit.hints: .*{saying}")


def test_bad_witnesses(files):
    files.run(*SETUP)
    for witness, saying in [
        (WITNESS.changed("values", scalars(SAMPLE.values[1:])), "circuit.setup has .* variables"),
        (WITNESS.patched("values", 64, u256(R)), "value 2 is not below the modulus"),
        (WITNESS.changed("values", None), "values is missing"),
        (replace(WITNESS, scheme="zksync-fflonk"), "is for zksync-fflonk"),
        (formats.wtns([1]), "is a .wtns witness, not a gpuprove witness"),
        (HINTS, "is a gpuprove hint file, not a gpuprove witness"),
    ]:
        files.write("circuit.witness", bytes(witness))
        files.refuses(*PROVE, status=BAD_FILE, saying=saying)


def test_bad_setups(files):
    files.run(*SETUP)
    setup = Container.parse(files.read("circuit.setup"))
    for changed, saying in [
        (setup.changed("key", (FIXTURES / "full/key.json").read_bytes()), "key's sizes"),
        (setup.changed("srs.lagrange", None), "srs.lagrange is missing"),
        (setup.changed("srs", setup.sections["srs"][64:]), "srs has a wrong length"),
        (setup.patched("hints.a", 0, u32(1000)), "hints.a: element 0"),
    ]:
        files.write("circuit.setup", bytes(changed))
        files.refuses(*PROVE, status=BAD_FILE, saying=saying)


@pytest.mark.parametrize("name", ["circuit.circuit", "circuit.hints", "circuit.witness"])
def test_damage_is_found(files, name):
    files.run(*SETUP)
    data = files.read(name)
    command = PROVE if name == "circuit.witness" else SETUP
    places = [9, 17, 33, 57, 70, len(data) // 2, len(data) - 1]
    flipped = [data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :] for at in places]
    for damaged in [*flipped, data[:20], data[:100], data[:-1], data + bytes(64)]:
        files.write(name, damaged)
        files.refuses(*command, status=BAD_FILE, saying=f"{name}: .*(damaged|cut short|version)")


def test_hints_are_tied_to_their_circuit(files):
    files.write("circuit.circuit", bytes(CIRCUIT.patched("constants", 0, u256(5))))
    files.refuses(*SETUP, status=BAD_FILE, saying="for another circuit than circuit.circuit")


def test_slips_on_the_command_line(tiny):
    write_files(tiny, CIRCUIT, HINTS, WITNESS)
    srs, full = SETUP[4:], FIXTURES / "full"
    for arguments, status, saying in [
        ((*SETUP[:5], full / "key.bin"), BAD_FILE, "is a ZKsync verification key, not a ceremony"),
        (("prove", full / "proof.bincode", "circuit.witness"), BAD_FILE, "is a ZKsync proof, not"),
        (("dump", "circuit.circuit", "--scheme", "fflonk"), USAGE, "zksync-plonk, not fflonk"),
        (("setup", "circuit.circuit", *srs), USAGE, "give its hint file with --hints"),
        (("setup", "circuit.r1cs", *SETUP[2:]), USAGE, "needs no hint file"),
        (("setup", "circuit.r1cs", "--scheme", "zksync-plonk", *srs), USAGE, "does not take"),
        ((*SETUP, "--scheme", "plonk"), USAGE, "is for zksync-plonk, not plonk"),
        (("setup", "circuit.hints", *SETUP[2:]), BAD_FILE, "is a gpuprove hint file"),
        ((*SETUP[:3], "circuit.witness", *srs), BAD_FILE, "witness, not a gpuprove hint file"),
        ((*SETUP, "-o", "circuit.hints"), USAGE, "both an input and the setup"),
        ((*SETUP, "-o", "circuit.witness"), USAGE, "is already a gpuprove witness"),
        (("prove", "circuit.circuit", "circuit.witness"), BAD_FILE, "with gpuprove setup"),
        (PROVE, BAD_FILE, "is a gpuprove witness, not a .wtns"),
    ]:
        tiny.refuses(*arguments, status=status, saying=saying)


def test_compressed_files_and_unknown_sections_serve(files):
    files.run(*SETUP, "--vk", "plain.json")
    write_files(files, CIRCUIT.changed("comment", b"new"), HINTS, WITNESS)
    for name in ["circuit.circuit", "circuit.hints", "circuit.witness"]:
        files.write(name, formats.zstd(files.read(name)))
    files.run(*SETUP)
    files.run(*PROVE)
    assert files.accepts("plain.json", "circuit.proof")


def test_dump_describes_them(files):
    files.run(*SETUP)
    shape = {"scheme": "zksync-plonk", "gates": "9", "domain": "16", "public signals": "2"}
    assert (shape | {"kind": "circuit"}).items() <= files.describe("circuit.circuit").items()
    assert (shape | {"kind": "setup"}).items() <= files.describe("circuit.setup").items()
    assert files.describe("circuit.hints")["section hints.d"] == "36 bytes"
    assert files.describe("circuit.witness")["section values"] == f"{32 * len(SAMPLE.values)} bytes"
