"""zksync-plonk's dumped polynomials against the circuit, and against the proof's commitments."""

import json
from collections import defaultdict

import pytest

from assembly import COEFFICIENTS, MAIN, NONE, PROVE, RESCUE, Assembly
from bn254 import G1, R, evaluate, multiply
from program import Cli
from records import number

# More than 32 rows, where the roots of unity from 5 and from 7 differ.
N = 64
ASSEMBLY = Assembly(6, inputs=2, tables=(3, 5)).arithmetic().power().lookup(1).lookup(0).lookup(1)
ASSEMBLY.arithmetic().arithmetic()
FIXED = [
    *COEFFICIENTS,
    *["qmain", "qrescue", "qlookup", "qtype", "s1", "s2", "s3", "s4", "ta", "tb", "tc", "ttype"],
]
PROVED = ["a", "b", "c", "d", "t", "s", "z", "zl", "pi", "h0", "h1", "h2", "h3", "r", "wz", "wzw"]
TAU = 42


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("zksync"))
    ASSEMBLY.set_up(cli)
    cli.run(*PROVE)
    return cli


def dump(cli, name, *options):
    return cli.polynomial(name, *PROVE[1 : 2 if name in FIXED else 3], *options)


def padded(values):
    return [*values, *[0] * (N - len(values))]


def at_the_end(values):
    return [*[0] * (N - 1 - len(values)), *values, 0]


def test_the_list(cli):
    for files, names in [(PROVE[1:2], FIXED), (PROVE[1:], FIXED + PROVED)]:
        assert [line.split()[0] for line in cli.run("dump", *files, "--list").lines] == names


def test_the_columns_are_the_circuits(cli):
    rows = ASSEMBLY.rows
    columns = {q: [ASSEMBLY.coefficients(i)[q] for i in range(len(rows))] for q in COEFFICIENTS}
    columns |= {w: [ASSEMBLY.value(i, j) for i in range(len(rows))] for j, w in enumerate("abcd")}
    columns |= {
        "qmain": [int(row.gates == MAIN) for row in rows],
        "qrescue": [int(row.gates == RESCUE) for row in rows],
        "qlookup": [int(row.table != NONE) for row in rows],
        "qtype": [0 if row.table == NONE else row.table + 7 for row in rows],
        "pi": ASSEMBLY.values[:2],
    }
    for name, values in columns.items():
        assert dump(cli, name) == padded(values), name


def test_each_cell_is_linked_to_the_next(cli):
    root = pow(7, (R - 1) // N, R)
    sigma = [[k * pow(root, i, R) % R for i in range(N)] for k in (1, 5, 7, 10)]
    uses = defaultdict(list)
    for i, row in enumerate(ASSEMBLY.rows):
        for j, variable in enumerate(row.cells):
            if variable != NONE:
                uses[variable].append((j, i, sigma[j][i]))
    assert max(map(len, uses.values())) > 2
    for cells in uses.values():
        for (j, i, _), (_, _, label) in zip(cells, cells[1:] + cells[:1], strict=True):
            sigma[j][i] = label
    assert [dump(cli, f"s{j + 1}") for j in range(4)] == sigma


def test_the_tables_and_the_sorted_lookups(cli):
    rows = [(*row, i + 7) for i, table in enumerate(ASSEMBLY.tables) for row in table]
    for j, name in enumerate(["ta", "tb", "tc", "ttype"]):
        assert dump(cli, name) == at_the_end([row[j] for row in rows])
    folded = dict(zip(rows, dump(cli, "t")[-1 - len(rows) :], strict=False))
    found = [
        (*(ASSEMBLY.value(i, j) for j in range(3)), row.table + 7)
        for i, row in enumerate(ASSEMBLY.rows)
        if row.table != NONE
    ]
    in_order = sorted(rows + found, key=rows.index)
    assert dump(cli, "s") == at_the_end([folded[row] for row in in_order])


def test_the_proof_commits_to_them(cli):
    proof = json.loads(cli.body("circuit.proof"))
    for name, point in {
        "d": proof["state_polys_commitments"][3],
        "z": proof["copy_permutation_grand_product_commitment"],
        "zl": proof["lookup_grand_product_commitment"],
        "h3": proof["quotient_poly_parts_commitments"][3],
        "wz": proof["opening_proof_at_z"],
        "wzw": proof["opening_proof_at_z_omega"],
    }.items():
        x, _ = multiply(G1, evaluate(dump(cli, name, "--form", "coefficients"), TAU))
        assert x.real == number(point["x"]), name
