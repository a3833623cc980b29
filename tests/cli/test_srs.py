"""Ceremony files, and the mark on all that comes from the test SRS."""

import pytest

import formats
from bn254 import G1, G2, Q, R, multiply, twist_point_outside_g2
from circuits import squarings
from formats import g1_bytes, g2_bytes, patched, ptau, u32, u256, with_section
from program import BAD_FILE, DEMO

WARNING = "insecure test SRS"
# Eight rows need 14 of this file's 15 powers.
PTAU = ptau(3)
LAST_USED = 64 * 13
POWER_OFFSET = 36


def key_from(cli, ceremony):
    cli.run("setup", "circuit.r1cs", "--srs", ceremony, "-o", "new.setup")
    return cli.read("new.vk")


def test_an_unprepared_ceremony_gives_the_same_key(tiny):
    data = tiny.read("ceremony.ptau")
    for lagrange_section in range(12, 16):
        data = with_section(data, lagrange_section, None)
    assert key_from(tiny, tiny.write("raw.ptau", data)) == tiny.read("circuit.vk")


def test_only_the_needed_part_of_a_far_larger_ceremony_is_read(tiny):
    """The rest of this 64 GiB file is a hole, whose zeros are no powers of the secret."""
    data = patched(tiny.read("ceremony.ptau"), 1, POWER_OFFSET, u32(28, 28))
    formats.write_sparse(tiny.folder / "large.ptau", data, {2: 64 * (2**29 - 1), 3: 128 * 2**28})
    assert key_from(tiny, "large.ptau") == tiny.read("circuit.vk")


def test_two_powers_of_the_hermez_ceremony_give_one_key(demo, ceremonies):
    small, large = (ceremonies / f"powersOfTau28_hez_final_{power}.ptau" for power in ("08", "11"))
    assert key_from(demo, small) == key_from(demo, large)
    assert WARNING not in demo.run("prove", "new.setup", "witness.wtns").stderr
    assert demo.accepts("new.vk", "witness.proof")


def test_a_small_ceremony_is_refused_with_the_power_needed(tiny):
    circuit = tiny.write("circuit.r1cs", squarings(597).r1cs())
    tiny.refuses("setup", circuit, "--srs", "ceremony.ptau", status=BAD_FILE, saying="power 10")


def with_x_plus_q(data):
    x = int.from_bytes(formats.unpack(data)[2][64:96], "little")
    return patched(data, 2, 64, u256(x + Q))


POWERS = "powers|secret"
BAD_CEREMONIES = {
    "no contribution": (ptau(3, tau=1), "contribution"),
    "a secret of zero": (ptau(3, tau=0), ""),
    "a point off the curve": (patched(PTAU, 2, LAST_USED, u256(1) * 2), "curve"),
    "a coordinate plus q": (with_x_plus_q(PTAU), ""),
    "a point at infinity": (patched(PTAU, 2, 64 * 5, g1_bytes(None)), ""),
    "another generator": (patched(PTAU, 2, 0, g1_bytes(multiply(G1, 2))), ""),
    "a wrong second power": (patched(PTAU, 2, 64, g1_bytes(G1)), POWERS),
    "a wrong last power": (patched(PTAU, 2, LAST_USED, g1_bytes(G1)), POWERS),
    "another secret in G2": (patched(PTAU, 3, 128, g2_bytes(multiply(G2, 2))), POWERS),
    "a G2 point off the curve": (patched(PTAU, 3, 128, u256(1)), "curve|G2"),
    "a point outside G2": (patched(PTAU, 3, 128, g2_bytes(twist_point_outside_g2())), "group|G2"),
    "another curve": (patched(PTAU, 1, 4, u256(R)), "prime|field|curve"),
    "a power beyond its sections": (patched(ptau(2), 1, POWER_OFFSET, u32(10)), ""),
    "an absurd power": (patched(PTAU, 1, POWER_OFFSET, u32(2**32 - 1)), ""),
    "cut short": (PTAU[:-1], "cut short|truncated"),
    "an HTML page": (b"<!DOCTYPE html>\n<html><title>404</title></html>", "HTML|page"),
    "an XML page": (b'<?xml version="1.0"?>\n<Error>AccessDenied</Error>', "XML|page"),
    "empty": (b"", "empty"),
    "a witness": ((DEMO / "witness.wtns").read_bytes(), "witness|wtns"),
}


@pytest.mark.parametrize("fault", BAD_CEREMONIES)
def test_a_bad_ceremony_is_refused_with_its_cause(tiny, fault):
    data, cause = BAD_CEREMONIES[fault]
    name = tiny.write("bad.ptau", data)
    saying = f"{name}.*({cause})"
    tiny.refuses("setup", "circuit.r1cs", "--srs", name, status=BAD_FILE, saying=saying)


READERS = [
    "prove circuit.setup witness.wtns",
    "verify circuit.vk witness.proof",
    "verify circuit.setup witness.proof",
    "dump circuit.setup",
    "dump circuit.setup --poly qm",
    "dump circuit.vk",
    "dump witness.proof",
    "export calldata witness.proof",
    "export json witness.proof",
    "export json circuit.vk",
    "export json circuit.setup",
]


@pytest.mark.parametrize("line", ["setup circuit.r1cs --insecure-test-srs", *READERS])
def test_the_test_srs_is_announced_even_when_quiet(demo, line):
    assert WARNING in demo.run(*line.split(), "-q").stderr


@pytest.mark.parametrize("line", READERS)
def test_a_ceremony_draws_no_warning(tiny, line):
    assert WARNING not in tiny.run(*line.split()).stderr


def test_a_json_key_from_the_test_srs_is_recognised(demo):
    demo.run("export", "json", "circuit.vk", "-o", "key.json")
    demo.run("export", "json", "witness.proof", "-o", "proof.json", "--public", "public.json")
    assert WARNING in demo.run("verify", "key.json", "proof.json", "public.json", "-q").stderr
    assert WARNING in demo.run("dump", "key.json", "-q").stderr
