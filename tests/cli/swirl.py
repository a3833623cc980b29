"""SWIRL's fixtures, read as gpuprove-swirl(5) describes them, and its rules in plain Python."""

from collections import Counter
from dataclasses import dataclass

from container import Container
from exported import Exported, names, pack, split, unpack
from vectors import BABYBEAR

P = BABYBEAR.modulus
NAMES = names("swirl")
SETUP = ("setup", "c.circuit")
PROVE = ("prove", "c.setup", "c.witness")


def take(values, count):
    """Removes the first of a list, and returns them."""
    taken, values[:count] = values[:count], []
    return taken


@dataclass
class Trace:
    """Each part is a list of columns; the cached ones have a root each."""

    common: list
    cached: list = ()
    roots: list = ()
    public: list = ()

    @property
    def height(self):
        return len((self.common or self.cached[0])[0])


def in_order(traces):
    return sorted(traces.items(), key=lambda pair: (-pair[1].height, pair[0]))


class Fixture(Exported):
    scheme, endings, setup = "swirl", ("circuit", "witness"), SETUP

    def __init__(self, name):
        super().__init__(name)
        self.airs = self.description["airs"]
        self.proof = self.file("proof.bin")

    def tree_options(self):
        """Those of `commit` for this circuit's commitments."""
        d = self.description
        tree = "swirl" if d["hash"] == "poseidon2" else "swirl-bn254"
        sizes = "--l-skip", d["l_skip"], "--n-stack", d["n_stack"], "--k-whir", d["k_whir"]
        return "--merkle", tree, "--lde", 2 ** d["log_blowup"], *sizes

    def traces(self):
        """The witness's, by AIR; a new copy each time."""
        sections = self.witness.sections
        heights = {i: h for i, h in enumerate(unpack("I", sections["heights"])) if h}
        common = unpack("I", b"".join(v for k, v in sections.items() if k.startswith("common")))
        cached, public = unpack("I", sections["cached"]), unpack("I", sections["public"])
        roots, traces = split(sections["roots"], 32), {}
        for i, h in sorted(heights.items(), key=lambda pair: -pair[1]):
            widths = self.airs[i]["cached"]
            traces[i] = Trace(
                split(take(common, self.airs[i]["common"] * h), h),
                [split(take(cached, width * h), h) for width in widths],
                take(roots, len(widths)),
            )
        for i in heights:
            traces[i].public = take(public, self.airs[i]["public_values"])
        return traces

    def witness_of(self, traces):
        ordered = [trace for _, trace in in_order(traces)]
        heights = [traces[i].height if i in traces else 0 for i in range(len(self.airs))]
        sections = {
            "circuit": self.witness.sections["circuit"],
            "heights": pack("I", heights),
            "public": b"".join(pack("I", traces[i].public) for i in sorted(traces)),
            "cached": b"".join(pack("I", c) for t in ordered for part in t.cached for c in part),
            "roots": b"".join(root for t in ordered for root in t.roots),
            "common": b"".join(pack("I", column) for t in ordered for column in t.common),
        }
        return bytes(Container("witness", "swirl", sections))

    def preprocessed(self):
        """The columns of each AIR that has such a part."""
        cells, parts = unpack("I", self.circuit.sections["preprocessed"]), {}
        for i, air in enumerate(self.airs):
            if air["preprocessed"]:
                height = 2 ** air["log_height"]
                parts[i] = split(take(cells, air["preprocessed"] * height), height)
        return parts

    def expressions(self):
        """Each AIR's nodes, terms and interactions; one of those is a bus, count and message."""
        nodes, terms, interactions, messages = (
            unpack("I", self.circuit.sections[name])
            for name in ("nodes", "terms", "interactions", "messages")
        )
        for air in self.airs:
            own = split(take(interactions, 3 * air["interactions"]), 3)
            own = [(bus, count, take(messages, length)) for bus, count, length in own]
            yield split(take(nodes, 3 * air["nodes"]), 3), take(terms, air["terms"]), own

    def evaluate(self, nodes, parts, trace, row):
        literals, last, v = unpack("I", self.circuit.sections["literals"]), trace.height - 1, []
        operations = [
            lambda a, b: literals[a],
            lambda a, b: parts[a][b][row],
            lambda a, b: v[a] + v[b],
            lambda a, b: v[a] - v[b],
            lambda a, b: v[a] * v[b],
            lambda a, b: -v[a],
            lambda a, b: parts[a][b][(row + 1) & last],
            lambda a, b: trace.public[a],
            lambda a, b: [row == 0, row == last, row != last][a],
        ]
        for operation, a, b in nodes:
            v.append(operations[operation](a, b) % P)
        return v

    def fault(self, traces):
        """What `prove` must say of these traces, or None if they are right."""
        counts, preprocessed = Counter(), self.preprocessed()
        for i, (nodes, terms, interactions) in enumerate(self.expressions()):
            if i not in traces:
                continue
            trace = traces[i]
            parts = [trace.common, *([preprocessed[i]] if i in preprocessed else []), *trace.cached]
            for row in range(trace.height):
                v = self.evaluate(nodes, parts, trace, row)
                for k, term in enumerate(terms):
                    if v[term]:
                        return f"AIR {i} ({self.airs[i]['name']}), row {row}: constraint {k} is not"
                for bus, count, message in interactions:
                    counts[bus, *(v[node] for node in message)] += v[count]
        buses = [key[0] for key, count in counts.items() if count % P]
        return f"bus {min(buses)} is not balanced" if buses else None

    def root_of(self, cli, columns):
        """As `commit` finds it for columns of any heights, in a proof's byte order."""
        names = [cli.write(f"columns/{i}", pack("I", column)) for i, column in enumerate(columns)]
        cli.run("commit", *self.tree_options(), *names, "-o", "root")
        return cli.read("root")[:: 1 if self.description["hash"] == "poseidon2" else -1]


def fibonacci(height, a=0, b=1):
    """A trace for each AIR of the fixture `absent`."""
    rows = [(a, b)]
    while len(rows) < height:
        rows.append((rows[-1][1], sum(rows[-1]) % P))
    return Trace([list(column) for column in zip(*rows, strict=True)], public=[a, b, rows[-1][1]])
