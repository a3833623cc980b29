"""The versions of the container, which differ only in sections of more than one piece."""

import random
from dataclasses import replace

import pytest

from container import PIECE, Container
from program import BAD_FILE

PROVE = ("prove", "circuit.setup", "witness.wtns", "--insecure-seed", 1, "-o", "-")


def with_section(cli, content, version):
    setup = Container.parse(cli.read("circuit.setup")).changed("unknown", content)
    return bytes(replace(setup, version=version))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("size", [0, PIECE, 2 * PIECE + 1])
def test_both_versions_open(tiny, version, size):
    tiny.write("circuit.setup", with_section(tiny, random.Random(size).randbytes(size), version))
    assert tiny.describe("circuit.setup")["format version"] == str(version)
    assert tiny.run(*PROVE).stdout == tiny.read("witness.proof")


def test_pieces_that_change_places_are_damage(tiny):
    first, second = b"a" * PIECE, b"b" * PIECE
    data = with_section(tiny, first + second, 2)
    tiny.write("circuit.setup", data[: -2 * PIECE] + second + first)
    tiny.refuses(*PROVE, status=BAD_FILE, saying="circuit.setup: .*section unknown fails")


def test_a_setup_that_serves_as_a_key_is_read_only_for_that(tiny):
    data = with_section(tiny, b"a" * 64, 2)
    tiny.write("circuit.setup", data[:-1] + b"b")
    assert tiny.accepts("circuit.setup", "witness.proof")
    tiny.write("circuit.setup", data.replace(b"nPublic", b"nPublik"))
    tiny.refuses("verify", "circuit.setup", "witness.proof", status=BAD_FILE, saying="key fails")


@pytest.mark.parametrize("version", [0, 3])
def test_another_version_is_named(tiny, version):
    tiny.write("circuit.setup", with_section(tiny, b"", version))
    tiny.refuses(*PROVE, status=BAD_FILE, saying=f"circuit.setup: has format version {version}")
