"""The container of gpuprove-files(5), written from that page."""

import ctypes
import json
import struct
from dataclasses import dataclass, replace

_xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
_xxh3.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
_xxh3.restype = ctypes.c_uint64
_ENTRY = struct.Struct("<40sQQQ")
PIECE = 4 << 20


def checksum(data, seed=0):
    return _xxh3(data, len(data), seed)


def _section_checksum(data, version):
    piece = PIECE if version == 2 else len(data) + 1
    starts = enumerate(range(0, max(len(data), 1), piece))
    return sum(checksum(data[start : start + piece], number) for number, start in starts) % 2**64


def _text(field):
    return field.rstrip(b"\0").decode()


@dataclass(frozen=True)
class Container:
    kind: str
    scheme: str
    sections: dict
    version: int = 1

    @classmethod
    def parse(cls, data):
        version, count, kind, scheme = struct.unpack_from("<II16s24s", data, 8)
        entries = _ENTRY.iter_unpack(data[64 : 64 + 64 * count])
        sections = {_text(name): data[start : start + size] for name, start, size, _ in entries}
        return cls(_text(kind), _text(scheme), sections, version)

    def changed(self, name, content):
        """With a section replaced or added, or removed if `content` is None."""
        sections = self.sections | {name: content}
        return replace(self, sections={k: v for k, v in sections.items() if v is not None})

    @property
    def description(self):
        return json.loads(self.sections["description"])

    def described(self, **members):
        """With these members of its description replaced."""
        return self.changed("description", json.dumps(self.description | members).encode())

    def tied_to(self, circuit):
        """A hint file names its circuit by a checksum."""
        return self.changed("circuit", bytes(circuit)[56:64])

    def patched(self, name, offset, patch):
        old = self.sections[name]
        return self.changed(name, old[:offset] + patch + old[offset + len(patch) :])

    def __bytes__(self):
        names = self.kind.encode(), self.scheme.encode()
        head = struct.pack("<8sII16s24s", b"gpuprove", self.version, len(self.sections), *names)
        table = body = b""
        for name, data in self.sections.items():
            start = 64 + 64 * len(self.sections) + len(body)
            own = _section_checksum(data, self.version)
            table += _ENTRY.pack(name.encode(), start, len(data), own)
            body += data + bytes(-len(data) % 64)
        return head + struct.pack("<Q", checksum(table, checksum(head))) + table + body
