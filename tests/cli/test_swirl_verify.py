"""SWIRL's verifier, on upstream's proofs and on changes to them."""

import random
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest

from boojum import Fixture as BoojumFixture
from program import BAD_FILE, INVALID, TINY
from swirl import NAMES, Fixture, P
from swirl_proof import spans

EITHER = (INVALID, BAD_FILE)


def flipped(proof, offset, mask=1):
    return proof[:offset] + bytes([proof[offset] ^ mask]) + proof[offset + 1 :]


@pytest.mark.parametrize("name", NAMES)
def test_upstreams_proof_is_accepted_as_it_stands(cli, name):
    fixture = Fixture(name)
    assert fixture.set_up(cli).accepts("c.vk", "-", stdin=fixture.proof)


@pytest.mark.parametrize("name", ["no-grinding", "bn254-random", "parts"])
def test_any_changed_part_is_rejected(cli, name):
    """Each kind of part changes at its last word, and at random."""
    fixture, rng, offsets = Fixture(name), random.Random(name), set()
    fixture.set_up(cli)
    for ranges in spans(fixture).values():
        offsets |= {ranges[-1][::4][-1], rng.choice(rng.choice(ranges))}

    def reject(offset):
        result = cli.run("verify", "c.vk", "-", stdin=flipped(fixture.proof, offset), status=EITHER)
        assert not result.stdout

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(reject, offsets))


@pytest.mark.parametrize(
    ("part", "saying"),
    [
        ("LogUp nonce", "GKR: the proof of work"),
        ("denominator", "GKR: the root's denominator"),
        ("claims", "GKR: the buses are not balanced"),
        ("GKR rounds", "GKR: the last round of layer 1"),
        ("numerators", "constraints: the traces' numerators"),
        ("denominators", "constraints: the traces' denominators"),
        ("constraint skip", "constraints: round 0"),
        ("constraint rounds", "constraints: the last round"),
        ("stacking skip", "stacking: round 0"),
        ("stacked openings", "stacking: the last round"),
        ("mu nonce", "WHIR: the proof of work before the batch"),
        ("fold nonces", "WHIR: the proof of work before a fold"),
        ("query nonces", "WHIR: the proof of work before the queries"),
        ("rows 1", "WHIR: query 0 of round 0"),
        ("folded paths 2", "WHIR: query 0 of round 2"),
        ("queries", "has 11 for the queries, but the key and the heights give 10"),
    ],
)
def test_a_rejection_names_its_check(cli, part, saying):
    fixture = Fixture("no-grinding")
    proof = flipped(fixture.proof, spans(fixture)[part][0][0])
    fixture.set_up(cli).refuses("verify", "c.vk", "-", stdin=proof, status=INVALID, saying=saying)


@pytest.mark.parametrize("part", ["root", "public values", "LogUp nonce", "rows 0", "final"])
def test_a_value_plus_the_modulus_is_rejected(cli, part):
    fixture = Fixture("fib-5")
    proof, offset = bytearray(fixture.proof), spans(fixture)[part][0][0]
    struct.pack_into("<I", proof, offset, struct.unpack_from("<I", proof, offset)[0] + P)
    command = ("verify", "c.vk", fixture.set_up(cli).write("p", proof))
    cli.refuses(*command, status=INVALID, saying="not below the modulus")


def test_a_proof_has_exactly_its_bytes(cli):
    fixture = Fixture("absent")
    proof, command = fixture.proof, ("verify", "c.vk", "-")
    fixture.set_up(cli).refuses(*command, stdin=proof + bytes(4), status=BAD_FILE, saying="4 bytes")
    for length in [len(proof) - 1, len(proof) * 3 // 4, 400]:
        cli.refuses(*command, stdin=proof[:length], status=BAD_FILE, saying="cut short")
    stray = flipped(proof, spans(fixture)["presence"][0][-1], 0x80)
    cli.refuses(*command, stdin=stray, status=INVALID, saying="go beyond the key's")
    high = flipped(proof, spans(fixture)["height"][0][0], 0x10)
    cli.refuses(*command, stdin=high, status=INVALID, saying=r"AIR 1 .* has 2\^20 rows")


def test_named_public_inputs_must_be_the_proofs(cli):
    fixture = Fixture("fib-5")
    own = fixture.traces()[0].public
    command = ("verify", "c.vk", fixture.set_up(cli).write("p", fixture.proof), "public.json")
    for values, saying in [
        ([*own[:2], own[2] + 1], "public input 2 is not the proof's"),
        ([own[0] + P, *own[1:]], "public input 0 is not the proof's"),
        (own[:2], "has 2 public inputs, but c.vk takes 3"),
    ]:
        cli.write_json("public.json", list(map(str, values)))
        cli.refuses(*command, status=INVALID, saying=saying)


@pytest.mark.parametrize("name", ["fib-5", "app-like", "root-like"])
def test_openvms_own_key_is_named(cli, name):
    cli.write("key", Fixture(name).file("vk.bin"))
    cli.write("p", Fixture(name).proof)
    for command in [("verify", "key", "p"), ("dump", "key")]:
        cli.refuses(*command, status=BAD_FILE, saying="key: is OpenVM's own form.* give the .vk")
    cli.refuses("prove", "key", "p", status=BAD_FILE, saying="is a SWIRL verification key, not")


def test_a_proof_holds_only_for_its_own_key(cli):
    Fixture("mixture-3").set_up(cli)
    for name in ["no-grinding", "one-round", "bn254-mixture", "fib-5"]:
        cli.refuses("verify", "c.vk", "-", stdin=Fixture(name).proof, status=EITHER)
    proof = BoojumFixture("plain").file("proof.bin")
    cli.refuses("verify", "c.vk", "-", stdin=proof, status=INVALID, saying="is a boojum proof")
    cli.refuses("verify", "c.vk", TINY / "proof.json", status=INVALID, saying="is a plonk proof")
    cli.write("p", Fixture("mixture-3").proof)
    cli.refuses("verify", "p", "p", status=BAD_FILE, saying="holds a proof, not a key")
    assert cli.accepts("c.setup", "p")
