"""What `dump` says of files, and how it selects values."""

import pytest

from circuits import squarings
from plonk import PROOF_NAMES, SETUP_NAMES


def test_an_r1cs_is_described(demo):
    expected = {
        "constraints": "101",
        "wires": "103",
        "public signals": "2",
        "gates": "195",
        "domain": "256",
        "ptau power": "8",
    }
    assert expected.items() <= demo.describe("circuit.r1cs").items()


@pytest.mark.parametrize(("gates", "power"), [(1, 3), (8, 3), (9, 4), (64, 6), (65, 7)])
def test_the_domain_is_the_least_that_holds_the_gates(cli, gates, power):
    described = cli.describe(cli.write("circuit.r1cs", squarings(gates).r1cs()))
    assert (described["gates"], described["ptau power"]) == (str(gates), str(power))


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("circuit.zkey", "gates", "7"),
        ("circuit.setup", "gates", "7"),
        ("circuit.vk", "public signals", "2"),
        ("key.json", "public signals", "2"),
        ("witness.proof", "scheme", "plonk"),
        ("proof.json", "scheme", "plonk"),
        ("public.json", "public signals", "2"),
        ("witness.wtns", "values", "6"),
        ("ceremony.ptau", "power", "3"),
    ],
)
def test_every_kind_of_file_is_described(tiny, name, field, value):
    assert tiny.describe(name)[field] == value


def test_a_witness_s_values_are_not_shown(demo):
    assert b"193707721" not in demo.run("dump", "witness.wtns").stdout


@pytest.mark.parametrize(
    ("witness", "names"), [([], SETUP_NAMES), (["witness.wtns"], SETUP_NAMES + PROOF_NAMES)]
)
def test_list(tiny, witness, names):
    lines = tiny.run("dump", "circuit.setup", *witness, "--list").lines
    assert sorted(line.split()[0] for line in lines) == sorted(names)


@pytest.mark.parametrize("form", ["values", "coefficients", "coset"])
@pytest.mark.parametrize(("start", "end"), [(0, 1), (3, 7), (7, 8)])
def test_a_range_is_half_open(tiny, form, start, end):
    arguments = ("s1", "circuit.setup", "--form", form)
    part = tiny.polynomial(*arguments, "--range", f"{start}:{end}")
    assert part == tiny.polynomial(*arguments)[start:end]


def test_calldata_and_reports_are_described(tiny):
    tiny.run("export", "calldata", "witness.proof", "-o", "calldata", "--report", "report")
    calldata = tiny.describe("calldata")
    assert (calldata["proof words"], calldata["public signals"]) == ("24", "2")
    assert tiny.describe("report")["kind"] == "report"


@pytest.mark.parametrize(
    ("name", "data", "options", "kind", "length"),
    [
        ("v.txt", b"1\n2\n3\n", [], "values", 3),
        ("p.txt", b"1 2\n0 0\n", [], "points", 2),
        ("v.bin", bytes([1, 0, 0, 0] * 5), ["--field", "babybear"], "values", 5),
    ],
)
def test_vectors_are_described(cli, name, data, options, kind, length):
    lines = cli.run("dump", cli.write(name, data), *options).lines
    assert {f"kind: {kind}", f"length: {length}"} <= set(lines)
