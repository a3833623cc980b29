"""What the fixtures of Boojum and SWIRL share: compressed files, and arrays in sections."""

import struct
from functools import cache

from container import Container
from formats import unzstd
from program import ROOT


def pack(code, values):
    return struct.pack(f"<{len(values)}{code}", *values)


def unpack(code, data):
    return [value for (value,) in struct.iter_unpack("<" + code, data)]


def split(values, length):
    return [values[i : i + length] for i in range(0, len(values), length)]


@cache
def stored(scheme, name, ending):
    return unzstd((ROOT / "testdata" / scheme / f"{name}.{ending}.zst").read_bytes())


def names(scheme):
    circuits = (ROOT / "testdata" / scheme).glob("*.circuit.zst")
    return sorted(path.name.split(".")[0] for path in circuits)


class Exported:
    """A subclass names its `scheme`, the `endings` of its inputs and its `setup` command."""

    def __init__(self, name):
        self.name = name
        self.circuit, self.witness = (Container.parse(self.file(x)) for x in ("circuit", "witness"))
        self.description = self.circuit.description

    def file(self, ending):
        return stored(self.scheme, self.name, ending)

    def write(self, cli):
        for ending in self.endings:
            cli.write(f"c.{ending}", self.file(ending))
        return cli

    def set_up(self, cli):
        self.write(cli).run(*self.setup)
        return cli
