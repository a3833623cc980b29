"""A front end for the files of gpuprove-circuits(5), written from that page."""

import json
import random
import shutil
from dataclasses import dataclass, field

from bn254 import R
from container import Container
from formats import u32, u256
from program import ROOT

FIXTURES = ROOT / "testdata/zksync"
SRS = FIXTURES / "srs.key"
SETUP = ("setup", "circuit.circuit", "--hints", "circuit.hints", "--srs", SRS)
PROVE = ("prove", "circuit.setup", "circuit.witness")
NONE = 0xFFFFFFFF
MAIN, RESCUE = 1, 2
COEFFICIENTS = ["qa", "qb", "qc", "qd", "qab", "qac", "qconst", "qdnext"]


def copy_fixture(cli, name):
    shutil.copytree(FIXTURES / name, cli.folder, dirs_exist_ok=True)


def write_files(cli, circuit, hints, witness):
    """Writes the three containers, with the hints tied to the circuit."""
    cli.write("circuit.circuit", bytes(circuit))
    cli.write("circuit.hints", bytes(hints.tied_to(circuit)))
    cli.write("circuit.witness", bytes(witness))


def scalars(values):
    return b"".join(map(u256, values))


@dataclass
class Row:
    cells: list
    q: dict = field(default_factory=dict)
    gates: int = MAIN
    table: int = NONE


class Assembly:
    """A satisfied circuit of width 4 with random values, built row by row."""

    def __init__(self, log_rows, gates=("main4-ac", "rescue"), inputs=1, tables=(), seed=0):
        self.log_rows, self.gates, self.inputs = log_rows, list(gates), inputs
        self.random = random.Random(seed)
        self.tables = [sorted((i % 3, self.scalar(), i) for i in range(size)) for size in tables]
        self.values = [self.scalar() for _ in range(inputs)]
        self.rows = [Row([i, NONE, NONE, NONE], {"qa": R - 1}) for i in range(inputs)]

    def scalar(self):
        return self.random.randrange(R)

    def variable(self, value):
        self.values.append(value % R)
        return len(self.values) - 1

    def value(self, row, column):
        cell = self.rows[row].cells[column] if row < len(self.rows) else NONE
        return 0 if cell == NONE else self.values[cell]

    def columns(self):
        return [name for name in COEFFICIENTS if name != "qac" or self.gates[0] == "main4-ac"]

    def add(self, cells, gates, table=NONE):
        if len(self.gates) == 1 or gates & MAIN:
            gates |= MAIN
        q = {name: self.scalar() for name in self.columns()} if gates & MAIN else {}
        self.rows.append(Row(cells, q, gates, table))
        return self

    def arithmetic(self):
        """A new variable, and three cells that are old ones or empty."""
        old = [self.random.choice([NONE, *range(len(self.values))]) for _ in range(3)]
        return self.add([self.variable(self.scalar()), *old], MAIN)

    def power(self, gates=RESCUE):
        x = self.scalar()
        return self.add([self.variable(x**k) for k in (1, 2, 4, 5)], gates)

    def lookup(self, table=0, gates=0):
        entry = self.random.choice(self.tables[table])
        return self.add([*map(self.variable, entry), NONE], gates, table)

    def fill(self):
        while len(self.rows) < 2**self.log_rows - 1:
            self.arithmetic()
        return self

    def coefficients(self, row):
        """Those of a row, with the qconst that satisfies it."""
        a, b, c, d = (self.value(row, j) for j in range(4))
        factors = [a, b, c, d, a * b, a * c, 0, self.value(row + 1, 3)]
        q = dict.fromkeys(COEFFICIENTS, 0) | self.rows[row].q
        total = sum(q[name] * factor for name, factor in zip(COEFFICIENTS, factors, strict=True))
        total += self.values[row] if row < self.inputs else 0
        return q | {"qconst": -total % R}

    def circuit(self):
        """Each row has a pattern of its own, and each coefficient a constant."""
        count, names = len(self.rows), self.columns()
        tables = [
            {"name": f"table{i}", "rows": len(table), "id": str(i + 7)}
            for i, table in enumerate(self.tables)
        ]
        description = {"log_rows": self.log_rows, "inputs": self.inputs, "gates": self.gates}
        sections = {
            "description": json.dumps(description | {"tables": tables}).encode(),
            "constants": scalars(self.coefficients(i)[q] for q in names for i in range(count)),
            "rows": u32(*range(count)),
        }
        for k, name in enumerate(names):
            sections[f"patterns.{name}"] = u32(*range(k * count, (k + 1) * count))
        if len(self.gates) > 1:
            sections["patterns.gates"] = u32(*(row.gates for row in self.rows))
        if self.tables:
            sections["patterns.table"] = u32(*(row.table for row in self.rows))
            for j, name in enumerate("abc"):
                sections[f"tables.{name}"] = scalars(row[j] for t in self.tables for row in t)
        return Container("circuit", "zksync-plonk", sections)

    def hints(self):
        sections = {"description": json.dumps({"variables": len(self.values)}).encode()}
        for j, name in enumerate("abcd"):
            sections[f"hints.{name}"] = u32(*(row.cells[j] for row in self.rows))
        return Container("hints", "zksync-plonk", sections)

    def witness(self):
        """Without multiplicities."""
        return Container("witness", "zksync-plonk", {"values": scalars(self.values)})

    def set_up(self, cli):
        """Writes the three files, and makes circuit.setup and circuit.vk."""
        write_files(cli, self.circuit(), self.hints(), self.witness())
        cli.run(*SETUP)
        return self


def sample():
    """16 rows: two inputs, then on row 3 a power, on rows 4 to 6 lookups in two tables."""
    start = Assembly(4, inputs=2, tables=(3, 5)).arithmetic().power()
    return start.lookup(0).lookup(1).lookup(1, MAIN).arithmetic().arithmetic()
