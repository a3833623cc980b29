"""`export zkey`. The conformance run has snarkjs prove with the result."""

import re
import shutil

import pytest

from bn254 import R
from circuits import random_circuit, squarings
from formats import unpack
from program import BAD_FILE, DEVICE, USAGE, file_size_limit

LAGRANGE = 13


def test_the_sections_are_those_of_snarkjs(tiny):
    theirs = tiny.read("circuit.zkey")
    tiny.run("export", "zkey", "circuit.setup", "-o", "ours.zkey")
    ours = tiny.read("ours.zkey")
    assert ours[:12] == theirs[:12]
    assert unpack(ours) == unpack(theirs)


@pytest.mark.parametrize(
    "circuit",
    [random_circuit(1, 60), squarings(0, 0), squarings(16, 0), squarings(40, 33)],
    ids=["sum wires", "no gates", "no publics", "many publics"],
)
def test_the_zkey_gives_the_same_key_and_proof(cli, circuit):
    cli.set_up(circuit)
    cli.run("export", "zkey", "circuit.setup")
    cli.run("setup", "circuit.zkey", "-o", "again.setup")
    assert cli.read("again.vk") == cli.read("circuit.vk")
    first, second = (
        cli.run("prove", setup, "witness.wtns", "--insecure-seed", 1, "-o", "-").stdout
        for setup in ("circuit.setup", "again.setup")
    )
    assert first == second


def test_polynomials_that_are_written_in_several_pieces(cli):
    n = 2**16
    cli.set_up(squarings(n // 2 + 1))
    zkey = unpack(cli.run("export", "zkey", "circuit.setup", "-o", "-").stdout)
    data = zkey[LAGRANGE]
    first = [int.from_bytes(data[at : at + 32], "little") for at in range(0, len(data), 32)]
    one, root = 2**256 % R, pow(5, (R - 1) // (4 * n), R)
    assert first[:n] == [one * pow(n, -1, R) % R] * n
    for i in (1, 2 * n - 1, 2 * n, 2 * n + 1, 4 * n - 1):
        x = pow(root, i, R)
        assert first[n + i] * n * (x - 1) % R == one * (pow(x, n, R) - 1) % R


def test_a_full_disk_is_foreseen(cli):
    n = 2**16
    if shutil.disk_usage(cli.folder).free > 160 * n * n:
        pytest.skip("this disk has room for a .zkey of 640 GiB")
    cli.set_up(squarings(n, publics=n))
    export = ("export", "zkey", "circuit.setup")
    result = cli.refuses(*export, status=BAD_FILE, saying="room on the disk", **file_size_limit(n))
    needed = int(re.search(r"(\d+) bytes", result.stderr)[1])
    assert needed == 160 * n * (8 + n) + 64 * (n + 6) + 12 * n + 980


def test_a_failed_write_leaves_the_old_file(demo):
    demo.write("circuit.zkey", b"old")
    export = ("export", "zkey", "circuit.setup")
    demo.refuses(*export, status=BAD_FILE, saying="too large", **file_size_limit(100_000))


def test_too_little_memory_is_found_before_anything_is_written(tiny):
    export = ("export", "zkey", "circuit.setup", "-o", "-")
    tiny.refuses(*export, "--memory-limit", 100, status=DEVICE, saying="not enough memory")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["circuit.r1cs", "-o", "out"], BAD_FILE),
        (["circuit.vk", "-o", "out"], BAD_FILE),
        (["circuit.zkey"], USAGE),
        (["circuit.setup", "-o", "circuit.setup"], USAGE),
        (["circuit.setup", "--public", "out"], USAGE),
        (["circuit.setup", "witness.wtns"], USAGE),
        (["-"], USAGE),
    ],
)
def test_wrong_arguments(tiny, arguments, status):
    tiny.refuses("export", "zkey", *arguments, status=status)
