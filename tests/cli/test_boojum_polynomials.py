"""dump of Boojum's columns, and commit --merkle, whose caps must be those of upstream's proofs."""

import json

import pytest

from boojum import NONE, Fixture, P
from exported import pack, unpack
from program import BAD_FILE, USAGE
from vectors import GOLDILOCKS

LOOKUP = Fixture("lookup")
FILES = ("c.setup", "c.witness")


def names(cli, *files):
    return [line.split()[0] for line in cli.run("dump", *files, "--list").lines]


def test_columns_are_the_files(cli):
    LOOKUP.set_up(cli)
    trace, variables = LOOKUP.trace(LOOKUP.values), LOOKUP.description["variables"]
    counts = unpack("I", LOOKUP.witness.sections["multiplicities"])
    expected = {
        "variable3": trace[3],
        "witness0": trace[variables],
        "constant1": LOOKUP.constants[1],
        "table2": LOOKUP.tables[2],
        "multiplicities": counts,
    }
    for name, column in expected.items():
        assert cli.polynomial(name, *FILES) == column + [0] * (LOOKUP.rows - len(column))
    assert cli.polynomial("z.0", *FILES, "--range", ":1") == [1]
    assert cli.polynomial("z.1", *FILES, "--range", ":1") == [0]
    cli.refuses("dump", "c.setup", "--poly", "z.0", status=USAGE, saying="without a witness")


def test_a_sigma_names_the_previous_cell(cli):
    shifts, w, uses = [1, 7, 11, 13], GOLDILOCKS.root(LOOKUP.rows), {}
    for column in range(LOOKUP.description["variables"]):
        for row, index in enumerate(LOOKUP.cells[column]):
            uses.setdefault((column, row) if index == NONE else index, []).append((column, row))
    previous = {cell: cells[i - 1] for cells in uses.values() for i, cell in enumerate(cells)}
    sigma = LOOKUP.set_up(cli).polynomial("sigma3", "c.setup")
    sources = {row: previous[3, row] for row in range(LOOKUP.rows) if previous[3, row][0] < 4}
    assert len({column for column, _ in sources.values()}) > 1
    for row, (column, source) in sources.items():
        assert sigma[row] == shifts[column] * pow(w, source, P) % P


def test_forms_agree(cli):
    LOOKUP.set_up(cli)
    coefficients = cli.polynomial("b.1", *FILES, "--form", "coefficients")
    for shift, options in [(1, ()), (7, ("--form", "coset")), (P - 2, ("--coset", P - 2))]:
        assert cli.polynomial("b.1", *FILES, *options) == GOLDILOCKS.values(
            coefficients, LOOKUP.rows, shift
        )
    cli.refuses("dump", *FILES, "--poly", "b.1", "--coset", P, status=USAGE)


def test_the_last_layer_is_the_proofs(cli):
    last = names(LOOKUP.set_up(cli), *FILES)[-2:]
    monomials = json.loads(LOOKUP.file("proof.json"))["final_fri_monomials"]
    for name, expected in zip(last, monomials, strict=True):
        assert cli.polynomial(name, *FILES, "--form", "coefficients") == [*expected, 0, 0]


TREES = {
    "setup_merkle_tree_cap": ("sigma", "constant", "table"),
    "witness_oracle_cap": ("variable", "witness", "multiplicities"),
    "stage_2_oracle_cap": ("z", "product", "a", "b"),
    "quotient_oracle_cap": ("quotient",),
}


@pytest.mark.parametrize(
    ("name", "tree", "count"), [("private", "boojum", 4), ("bn254-work", "boojum-bn254", 1)]
)
def test_dumped_columns_commit_to_upstreams_caps(cli, name, tree, count):
    fixture = Fixture(name)
    caps = json.loads(fixture.file("vk.json")) | json.loads(fixture.file("proof.json"))
    shown = names(fixture.set_up(cli), *FILES)
    command = ("commit", "--merkle", tree, "--lde", fixture.fixed["fri_lde_factor"])
    command += ("--cap", fixture.fixed["cap_size"])
    for cap, prefixes in list(TREES.items())[:count]:
        form = "coefficients" if cap.startswith("quotient") else "values"
        source = FILES[:1] if cap.startswith("setup") else FILES
        columns = [
            cli.polynomial(n, *source, "--form", form) for n in shown if n.startswith(prefixes)
        ]
        options = ("--values",) * (form == "values")
        files = [cli.write(f"{i}.bin", pack("Q", column)) for i, column in enumerate(columns)]
        digests = caps[cap]
        if tree == "boojum-bn254":
            digests = [[sum(word << 64 * i for i, word in enumerate(d))] for d in digests]
        assert cli.run(*command, *options, *files).lines == [" ".join(map(str, d)) for d in digests]

        cli.write("all.bin", b"".join(map(cli.read, files)))
        raw = cli.run(*command, *options, "--columns", len(columns), "all.bin", "-o", "-").stdout
        assert raw == b"".join(pack("Q", digest) for digest in caps[cap])


def test_commit_checks_its_arguments(cli):
    merkle = ("commit", "--merkle", "boojum", cli.write("a.txt", b"1\n2\n"))
    assert len(cli.run(*merkle).lines) == 4
    assert len(cli.run(*merkle, "--lde", 1024).lines) == 16
    cli.refuses(*merkle, "--cap", 8, status=USAGE, saying="larger than the 4 leaves")
    cli.refuses(*merkle, "--cap", 3, status=USAGE, saying="power of two")
    cli.refuses(*merkle, "--lde", 2048, status=USAGE, saying="1024")
    cli.refuses(*merkle, "--srs", "a.txt", status=USAGE, saying="--srs.*--merkle")
    cli.refuses(*merkle, cli.write("b.txt", b"1\n"), status=BAD_FILE, saying="but a.txt has 2")
    cli.refuses(*merkle, cli.write("p.txt", b"0\n%d\n" % P), status=BAD_FILE, saying="line 2")
    cli.refuses("commit", "--merkle", "other", "a.txt", status=USAGE, saying="boojum")
    cli.refuses("commit", "--srs", "x", "--cap", 2, "a.txt", status=USAGE, saying="with --merkle")


def test_files_are_described(cli):
    LOOKUP.set_up(cli).run("prove", *FILES)
    for name in ("c.circuit", "c.hints", "c.witness", "c.setup", "c.vk", "c.proof"):
        facts = cli.describe(name)
        assert facts["scheme"] == "boojum"
        assert not any("SRS" in fact for fact in facts)
    assert cli.describe("c.setup")["domain"] == str(LOOKUP.rows)
    first = json.loads(LOOKUP.file("proof.json"))["public_inputs"][0]
    assert cli.describe("c.proof")["public 0"] == str(first)
