"""Outputs appear whole or not at all, and never in place of an input."""

import os
from pathlib import Path

import pytest

from program import BAD_FILE, USAGE, file_size_limit

SETUP = "setup circuit.r1cs --insecure-test-srs"
PROVE = "prove circuit.setup witness.wtns"


@pytest.mark.parametrize(
    "line",
    [
        f"{SETUP} -o circuit.r1cs",
        f"{SETUP} --vk ./circuit.r1cs",
        f"{SETUP} -o same --vk same",
        f"{SETUP} -o - --vk -",
        "setup circuit.r1cs --srs ceremony.ptau -o ceremony.ptau",
        f"{PROVE} -o witness.wtns",
        f"{PROVE} -o link",
        f"{PROVE} --public witness.wtns",
        f"{PROVE} --public witness.proof",
        f"{PROVE} --report circuit.setup",
        "prove circuit.setup witness.proof",
        "export json circuit.setup -o circuit.setup",
        "export calldata proof.json public.json -o public.json",
    ],
)
def test_an_output_may_not_be_an_input_or_another_output(tiny, line):
    (tiny.folder / "link").symlink_to("circuit.setup")
    tiny.refuses(*line.split(), status=USAGE)


@pytest.mark.parametrize(
    "line",
    [
        f"{SETUP} -o absent/new.setup --vk circuit.vk",
        f"{SETUP} --vk absent/new.vk",
        f"{PROVE} -o absent/new.proof --public public.json",
        f"{PROVE} --public absent/public.json",
        "export json witness.proof -o proof.json --public absent/public.json",
    ],
)
def test_when_one_output_cannot_be_written_the_others_are_untouched(tiny, line):
    tiny.refuses(*line.split(), status=BAD_FILE, saying="absent")


@pytest.mark.parametrize("line", [SETUP, PROVE, "export json circuit.vk -o key.json"])
def test_a_write_that_fails_midway_leaves_the_old_file(tiny, line):
    tiny.refuses(*line.split(), status=BAD_FILE, **file_size_limit(100))


@pytest.mark.parametrize(
    "line", [f"{PROVE} -o -", "dump circuit.setup --poly qm", "export calldata witness.proof"]
)
def test_a_full_standard_output_is_an_error(tiny, line):
    with Path("/dev/full").open("wb") as full:
        tiny.refuses(*line.split(), status=BAD_FILE, stdout=full)


def test_a_longer_file_is_replaced_whole(tiny):
    expected = tiny.snapshot()
    tiny.write("witness.proof", bytes(100_000))
    tiny.run(*PROVE.split(), "--insecure-seed", 1)
    assert tiny.snapshot() == expected


def test_standard_output_gets_the_bytes_of_the_file(tiny):
    proof = tiny.run(*PROVE.split(), "--insecure-seed", 1, "-o", "-")
    assert proof.stdout == tiny.read("witness.proof")
    setup = tiny.run("setup", "circuit.r1cs", "--srs", "ceremony.ptau", "-o", "-", "--vk", "new.vk")
    assert setup.stdout == tiny.read("circuit.setup")


def test_a_named_pipe_is_written_to_and_not_replaced(tiny):
    pipe = tiny.folder / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        tiny.run(*PROVE.split(), "--insecure-seed", 1, "-o", "pipe")
        assert reader.read() == tiny.read("witness.proof")
    assert pipe.is_fifo()


def test_a_new_file_follows_the_umask(tiny):
    tiny.run(*PROVE.split(), "-o", "new.proof", umask=0o027)
    assert (tiny.folder / "new.proof").stat().st_mode & 0o777 == 0o640
