"""How inputs are recognised and read: by content, compressed, from pipes, in any section order."""

from contextlib import suppress
from subprocess import CalledProcessError

import pytest

import formats
from formats import zstd
from program import BAD_FILE, DONE, INVALID, USAGE

SETUP = "setup circuit.r1cs --srs ceremony.ptau -o new.setup --vk -"
PROVE = "prove circuit.setup witness.wtns --insecure-seed 1 -o -"
VERIFY = "verify key.json proof.json public.json"
# For each kind of input, a command that reads it and prints a result.
READERS = {
    "circuit.r1cs": SETUP,
    "ceremony.ptau": SETUP,
    "circuit.zkey": "setup circuit.zkey -o new.setup --vk -",
    "circuit.setup": PROVE,
    "witness.wtns": PROVE,
    "circuit.vk": "verify circuit.vk witness.proof",
    "witness.proof": "verify circuit.vk witness.proof",
    "key.json": VERIFY,
    "proof.json": VERIFY,
    "public.json": VERIFY,
}
SECTIONED = ["circuit.r1cs", "ceremony.ptau", "circuit.zkey", "witness.wtns"]
COMPRESSIBLE = [*SECTIONED, "circuit.setup", "key.json", "proof.json", "public.json"]


def reads_alike(cli, name, stand_in, **options):
    """Whether the command that reads `name` prints the same when given `stand_in` for it."""
    expected = cli.run(*READERS[name].split()).stdout
    assert expected
    return cli.run(*READERS[name].replace(name, stand_in).split(), **options).stdout == expected


@pytest.mark.parametrize("name", READERS)
def test_the_name_does_not_matter(tiny, name):
    assert reads_alike(tiny, name, tiny.write("misleading.json.zst", tiny.read(name)))


@pytest.mark.parametrize("name", READERS)
def test_standard_input(tiny, name):
    assert reads_alike(tiny, name, "-", stdin=tiny.read(name))


@pytest.mark.parametrize("name", COMPRESSIBLE)
def test_compressed_inputs(tiny, name):
    data = tiny.read(name)
    assert reads_alike(tiny, name, tiny.write("sized", zstd(data, f"--stream-size={len(data)}")))
    assert reads_alike(tiny, name, "-", stdin=zstd(data[:9]) + zstd(data[9:]))


def test_the_compression_suffix_is_no_part_of_an_output_s_name(tiny):
    tiny.run("setup", tiny.write("x.zkey.zst", zstd(tiny.read("circuit.zkey"))))
    tiny.run("prove", "x.setup", tiny.write("y.wtns.zst", zstd(tiny.read("witness.wtns"))))
    assert tiny.accepts("x.vk", "y.proof")


def test_standard_input_serves_one_file_only(tiny):
    tiny.refuses("verify", "-", "-", stdin=tiny.read("circuit.vk"), status=USAGE)


@pytest.mark.parametrize("name", SECTIONED)
def test_sections_in_any_order(tiny, name):
    data = tiny.read(name)
    backwards = formats.pack(data[:8], dict(reversed(formats.unpack(data).items())))
    assert reads_alike(tiny, name, tiny.write("backwards", backwards))


@pytest.mark.parametrize("name", SECTIONED)
def test_sections_behind_one_of_more_than_4_gib(tiny, name):
    data, unknown = tiny.read(name), 20
    padded = formats.pack(data[:8], {unknown: b"", **formats.unpack(data)})
    formats.write_sparse(tiny.folder / "sparse", padded, {unknown: 2**32 + 5})
    assert reads_alike(tiny, name, "sparse")


@pytest.mark.parametrize("name", READERS)
def test_a_file_of_another_kind_is_refused(tiny, name):
    other = "circuit.r1cs" if name == "witness.wtns" else "witness.wtns"
    tiny.write("wrong", tiny.read(other))
    tiny.refuses(*READERS[name].replace(name, "wrong").split(), status=BAD_FILE, saying="wrong")


@pytest.mark.parametrize("data", [b"", b"r1", b"plain text", bytes(64), b"{}"])
def test_an_unknown_file_is_refused(cli, data):
    cli.refuses("dump", cli.write("unknown", data), status=BAD_FILE, saying="unknown")


def test_a_folder_is_refused(cli):
    cli.refuses("dump", ".", status=BAD_FILE, saying="directory|folder")


@pytest.mark.parametrize("name", READERS)
def test_a_file_cut_short_is_refused(tiny, name):
    data = tiny.read(name)
    for length in (3, 11, 13, len(data) // 2, len(data) - 1):
        tiny.write(name, data[:length])
        tiny.refuses(*READERS[name].split(), status=BAD_FILE, saying=name)


def test_a_compressed_file_cut_short_is_refused(tiny):
    tiny.write("witness.wtns", zstd(tiny.read("witness.wtns"))[:-2])
    tiny.refuses(*PROVE.split(), status=BAD_FILE, saying="cut short|truncated")


def flips(data, count):
    """Copies with one bit flipped: in each of the first bytes, then evenly to the last."""
    for offset in {*range(count), *range(len(data) - 1, 0, -len(data) // count)}:
        yield data[:offset] + bytes([data[offset] ^ 1 << offset % 8]) + data[offset + 1 :]


def test_checksums_catch_a_flipped_bit_in_a_setup(tiny):
    for damaged in flips(tiny.read("circuit.setup"), 64):
        tiny.write("circuit.setup", damaged)
        tiny.refuses(*PROVE.split(), status=BAD_FILE, saying="circuit.setup")


@pytest.mark.parametrize("name", ["circuit.vk", "witness.proof"])
def test_checksums_catch_a_flipped_bit_in_a_key_or_proof(tiny, name):
    """Some flips damage nothing: zstd has 16 magics for a skippable frame, and bits it ignores."""
    data = tiny.read(name)
    header_end = 8 + int.from_bytes(data[4:8], "little")
    content = formats.unzstd(data)
    for damaged in flips(data, 40):
        with suppress(CalledProcessError):
            if damaged[1:header_end] == data[1:header_end] and formats.unzstd(damaged) == content:
                continue
        tiny.write(name, damaged)
        tiny.refuses(*READERS[name].split(), status=BAD_FILE, saying=name)


@pytest.mark.parametrize("name", SECTIONED)
def test_a_flipped_bit_in_a_file_without_checksums_ends_in_a_stated_status(tiny, name):
    for damaged in flips(tiny.read(name), 24):
        tiny.write(name, damaged)
        result = tiny.run(*READERS[name].split(), status=(DONE, INVALID, BAD_FILE))
        assert result.stdout or result.stderr
