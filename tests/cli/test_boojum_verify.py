"""Boojum's verifier: it accepts upstream's proofs, and nothing that differs from one."""

import json

import pytest

from bn254 import R
from boojum import NAMES, PROVE, SETUP, Fixture, P
from program import BAD_FILE, INVALID, USAGE

LOOKUP = Fixture("lookup")


def proof_of(fixture):
    return json.loads(fixture.file("proof.json"))


def rejects(cli, proof, saying=r"\S", status=INVALID):
    text = json.dumps(proof).encode()
    cli.refuses("verify", "c.vk", "-", stdin=text, status=status, saying=saying)


def set_up_as(cli, fixture, **changes):
    fixture.write_circuit(cli, fixture.circuit.described(**changes)).run(*SETUP)


def places(node):
    """Each container and key, in which the last element of a list stands for those after the first.

    Of numbers and tuples the last alone is taken, as the first starts like any other."""
    keys = node if isinstance(node, dict) else sorted({0, len(node) - 1} if node else [])
    for key in keys:
        if key == 0 and len(node) > 1 and not isinstance(node[0], dict):
            continue
        yield node, key
        if isinstance(node[key], (dict, list)):
            yield from places(node[key])


@pytest.mark.parametrize("name", NAMES)
def test_upstream_proofs_are_valid(cli, name):
    fixture = Fixture(name)
    fixture.set_up(cli)
    assert cli.accepts("c.vk", "-", stdin=fixture.file("proof.json"))
    assert cli.accepts("c.setup", "-", stdin=fixture.file("proof.bin"))


@pytest.mark.parametrize("name", ["lookup", "bn254-work", "work"])
def test_any_changed_number_or_length_is_rejected(cli, name):
    fixture, tried = Fixture(name), 0
    fixture.set_up(cli)
    proof = proof_of(fixture)
    for node, key in places(proof):
        old = node[key]
        changes = [old ^ 1] if isinstance(old, int) else []
        if isinstance(old, list) and old:
            changes = [old[:-1], old + old[-1:]]
        for node[key] in changes:
            # A tuple of another length is malformed.
            rejects(cli, proof, status=INVALID if isinstance(old, int) else (INVALID, BAD_FILE))
            tried += 1
        node[key] = old
    assert tried > 150


def test_every_opening_counts(cli):
    fixture = Fixture("lookup")
    fixture.set_up(cli)
    proof = proof_of(fixture)
    for opening in proof["values_at_z"] + proof["values_at_z_omega"] + proof["values_at_0"]:
        opening["coeffs"][0] ^= 1
        rejects(cli, proof, "is invalid")
        opening["coeffs"][0] ^= 1


def test_fewer_queries_are_rejected(cli):
    proof = proof_of(LOOKUP)
    LOOKUP.set_up(cli)
    queries = proof["queries_per_fri_repetition"]
    for kept in (len(queries) - 1, 0):
        proof["queries_per_fri_repetition"] = queries[:kept]
        rejects(cli, proof, f"has length {kept}, but the key requires {len(queries)}")


@pytest.mark.parametrize("setting", ["security_level", "pow_bits"])
def test_a_sound_proof_of_weaker_settings_is_rejected(cli, setting):
    """Upstream's key is the same for both, and its verifier would accept this one."""
    fixture = Fixture("work")
    weaker = fixture.description | {setting: fixture.description[setting] - 2}
    set_up_as(cli, fixture, **weaker)
    cli.write("weak.vk", cli.read("c.vk"))
    cli.run(*PROVE)
    assert cli.accepts("weak.vk", "c.proof")
    assert cli.run("export", "json", "weak.vk").stdout == fixture.file("vk.json")
    fixture.set_up(cli)
    saying = f"{setting} is {weaker[setting]}, but the key requires"
    cli.refuses("verify", "c.vk", "c.proof", status=INVALID, saying=saying)


def test_a_proof_may_not_choose_its_schedule(cli):
    proof = proof_of(LOOKUP)
    proof["proof_config"]["fri_folding_schedule"] = [3, 3]
    rejects(LOOKUP.set_up(cli), proof, "fri_folding_schedule")


def test_values_must_be_reduced(cli):
    proof = proof_of(LOOKUP)
    proof["values_at_0"][0]["coeffs"][0] = P
    rejects(LOOKUP.set_up(cli), proof, "values_at_0 has a value that is not below")

    fixture = Fixture("bn254")
    proof = proof_of(fixture)
    digest = sum(word << 64 * i for i, word in enumerate(proof["witness_oracle_cap"][0])) + R
    proof["witness_oracle_cap"][0] = [digest >> 64 * i & 2**64 - 1 for i in range(4)]
    rejects(fixture.set_up(cli), proof, "witness_oracle_cap has a value that is not below")


def test_public_inputs_must_be_the_proofs(cli):
    LOOKUP.set_up(cli).write("p", LOOKUP.file("proof.bin"))
    inputs = proof_of(LOOKUP)["public_inputs"]
    for wrong, saying in [([inputs[0] + P, *inputs[1:]], "other public"), (inputs[1:], "takes")]:
        cli.write_json("public.json", list(map(str, wrong)))
        cli.refuses("verify", "c.vk", "p", "public.json", status=INVALID, saying=saying)


def test_other_gates_reject_the_proof(cli):
    """They change nothing in upstream's key."""
    terms = LOOKUP.circuit.sections["terms"]
    circuit = LOOKUP.circuit.changed("terms", terms[:-8] + terms[-4:] + terms[-8:-4])
    LOOKUP.write_circuit(cli, circuit).run(*SETUP)
    assert cli.run("export", "json", "c.vk").stdout == LOOKUP.file("vk.json")
    rejects(cli, proof_of(LOOKUP), "is invalid")


@pytest.mark.parametrize("ending", ["vk.json", "vk.bin"])
def test_a_bare_key_says_what_it_lacks(cli, ending):
    cli.write("key", LOOKUP.file(ending))
    cli.write("p", LOOKUP.file("proof.bin"))
    cli.refuses("verify", "key", "p", status=BAD_FILE, saying="key: .*lacks the gates.*the .vk")
    assert cli.describe("key")["domain"] == str(LOOKUP.rows)


def test_damaged_keys_and_proofs_are_bad_files(cli):
    LOOKUP.set_up(cli)
    whole, key = LOOKUP.file("proof.bin"), cli.read("c.vk")
    endless = whole[:29] + b"\xff" * 8 + whole[37:]
    for data in (whole[:-1], whole[:40], whole + b"\0", endless):
        cli.refuses("verify", "c.vk", "-", stdin=data, status=BAD_FILE, saying="cut short, damaged")
    cli.write("p", whole)
    damaged = key[:999] + bytes([key[999] ^ 1]) + key[1000:]
    cli.refuses("verify", "-", "p", stdin=damaged, status=BAD_FILE, saying="checksum")
    proof = proof_of(LOOKUP)
    rejects(cli, proof | {"pow_challenge": 1e3}, "pow_challenge has something other", BAD_FILE)
    del proof["values_at_z"]
    rejects(cli, proof, "values_at_z is missing", BAD_FILE)


def test_boojum_has_no_contract_or_srs(cli):
    LOOKUP.set_up(cli).run(*PROVE)
    cli.refuses("export", "calldata", "c.proof", status=USAGE, saying="no contract")
    cli.refuses("export", "native", "c.proof", status=USAGE, saying="no native encoding")
    cli.refuses("export", "zkey", "c.setup", status=USAGE, saying="no .zkey")
    cli.refuses(*SETUP, "--insecure-test-srs", status=USAGE, saying="needs no SRS")
    cli.refuses("msm", "c.setup", cli.write("s.txt", b"1"), status=BAD_FILE, saying="has no SRS")


@pytest.mark.parametrize("name", ["lookup", "bn254-work"])
def test_dump_shows_how_strong_a_key_is(cli, name):
    fixture = Fixture(name)
    fixture.set_up(cli).write("bare", fixture.file("vk.json"))
    proof = proof_of(fixture)
    expected = {
        "hash": fixture.description["hash"],
        "security level": str(proof["proof_config"]["security_level"]),
        "queries": str(len(proof["queries_per_fri_repetition"])),
        "bits of work": str(proof["proof_config"]["pow_bits"]),
    }
    assert expected.items() <= cli.describe("c.vk").items()
    assert expected.items() <= cli.describe("c.setup").items()
    assert not expected.keys() & cli.describe("bare").keys()


def in_enums(ending, depth):
    data = LOOKUP.file(ending)
    if ending.endswith("json"):
        return b'{"MainVM":' * depth + data + b"}" * depth
    return b"\x02\0\0\0" * depth + data


@pytest.mark.parametrize("encoding", ["json", "bin"])
def test_zksyncs_enums_are_taken_off(cli, encoding):
    LOOKUP.set_up(cli)
    for depth in (1, 2):
        assert cli.accepts("c.vk", "-", stdin=in_enums(f"proof.{encoding}", depth))
        cli.write("key", in_enums(f"vk.{encoding}", depth))
        assert cli.run("export", "json", "key").stdout == LOOKUP.file("vk.json")
    cli.write("p", in_enums(f"proof.{encoding}", 3))
    cli.refuses("verify", "c.vk", "p", status=BAD_FILE, saying="not a key or a proof")


def test_misplaced_bincode_is_named(cli):
    LOOKUP.set_up(cli).run(*PROVE)
    cli.write("key", LOOKUP.file("vk.bin"))
    saying = "c.proof: is a Boojum proof, not a JSON list"
    cli.refuses("verify", "c.vk", "c.proof", "c.proof", status=BAD_FILE, saying=saying)
    saying = "key: is a Boojum verification key, not"
    cli.refuses("prove", "key", "c.witness", status=BAD_FILE, saying=saying)


@pytest.mark.parametrize("name", ["work", "bn254-work"])
def test_too_little_work_alone_is_rejected(cli, name):
    """The transcript holds no settings, so this proof passes every other check."""
    fixture = Fixture(name)
    more = {key: fixture.description[key] + 20 for key in ("security_level", "pow_bits")}
    set_up_as(cli, fixture, **more)
    proof = proof_of(fixture)
    proof["proof_config"] |= more
    rejects(cli, proof, "is invalid")


def test_a_public_input_from_another_cell_is_rejected(cli):
    """The transcript holds no cells, so only the tie between DEEP and FRI's first layer fails."""
    (column, row), *others = LOOKUP.fixed["public_inputs_locations"]
    moved = {"public_inputs_locations": [[column, row ^ 1], *others]}
    set_up_as(cli, LOOKUP, fixed_parameters=LOOKUP.fixed | moved)
    rejects(cli, proof_of(LOOKUP), "is invalid")
