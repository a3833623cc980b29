"""Boojum's fixtures, read as gpuprove-boojum(5) describes them, and its rules in plain Python."""

from functools import cached_property

from container import Container
from exported import Exported, names, pack, split, unpack
from vectors import GOLDILOCKS

P = GOLDILOCKS.modulus
NONE = 0xFFFFFFFF
NAMES = names("boojum")
SETUP = ("setup", "c.circuit", "--hints", "c.hints")
PROVE = ("prove", "c.setup", "c.witness")


class Fixture(Exported):
    scheme, endings, setup = "boojum", ("circuit", "hints", "witness"), SETUP

    def __init__(self, name):
        super().__init__(name)
        self.hints = Container.parse(self.file("hints"))
        self.fixed = self.description["fixed_parameters"]
        self.rows = self.fixed["domain_size"]
        self.values = unpack("Q", self.witness.sections["values"])
        self.cells = split(unpack("I", self.hints.sections["hints"]), self.rows)

    def write_circuit(self, cli, circuit, hints=None):
        """Its files with another circuit, to which the hints are tied."""
        self.write(cli).write("c.circuit", bytes(circuit))
        cli.write("c.hints", bytes((hints or self.hints).tied_to(circuit)))
        return cli

    def write_tiled(self, cli, times):
        """A longer circuit, of this one's rows over and over."""
        fixed = self.fixed | {"domain_size": self.rows * times}
        rows = self.circuit.sections["rows"] * times
        circuit = self.circuit.described(fixed_parameters=fixed).changed("rows", rows)
        hints = b"".join(pack("I", column) * times for column in self.cells)
        counts = unpack("I", self.witness.sections.get("multiplicities", b""))
        witness = self.witness.changed("multiplicities", pack("I", [c * times for c in counts]))
        self.write_circuit(cli, circuit, self.hints.changed("hints", hints))
        cli.write("c.witness", bytes(witness))
        return cli

    def with_values(self, values):
        return bytes(self.witness.changed("values", pack("Q", values)))

    def trace(self, values):
        return [[0 if cell == NONE else values[cell] for cell in column] for column in self.cells]

    @cached_property
    def constants(self):
        patterns = unpack("Q", self.circuit.sections["patterns"])
        rows = unpack("I", self.circuit.sections["rows"])
        columns = split(patterns, len(patterns) // self.description["constants"])
        return [[column[row] for row in rows] for column in columns]

    @cached_property
    def tables(self):
        values = unpack("Q", self.circuit.sections["tables"])
        return split(values, self.fixed["total_tables_len"])

    def selectors(self, node=None, path=()):
        """Each general gate's index, and the constants that select it."""
        node = node or self.fixed["selectors_placement"]
        if "GateOnly" in node:
            return {node["GateOnly"]["gate_idx"]: path}
        left, right = node["Fork"]["left"], node["Fork"]["right"]
        return self.selectors(left, (*path, 1)) | self.selectors(right, (*path, 0))

    def terms(self, groups):
        literals, nodes = unpack("Q", self.circuit.sections["literals"]), []
        for operation, a, b in split(unpack("I", self.circuit.sections["nodes"]), 3):
            if operation < 2:
                nodes.append(groups[a][b] if operation else literals[a])
            else:
                x, y = nodes[a], nodes[b]
                nodes.append((x + y, x - y, x * y, -x)[operation - 2] % P)
        return iter([nodes[term] for term in unpack("I", self.circuit.sections["terms"])])

    def first_failing_gate(self, values):
        """The row, the gate's name, the repetition and the term; or None."""
        trace, selectors = self.trace(values), self.selectors()
        variables = self.description["variables"]
        for row in range(self.rows):
            cells, constants = ([c[row] for c in columns] for columns in (trace, self.constants))
            terms = self.terms((cells[:variables], cells[variables:], constants))
            for gate in self.description["gates"]:
                own = [next(terms) for _ in range(gate["repetitions"] * gate["terms"])]
                path = selectors.get(gate.get("index"), ())
                if tuple(constants[: len(path)]) == path and any(own):
                    first = next(i for i, term in enumerate(own) if term)
                    return row, gate["name"], *divmod(first, gate["terms"])
        return None
