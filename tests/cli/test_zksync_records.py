"""ZKsync's keys and proofs in their three encodings, and the strictness of PLONK's verifier."""

import json
from decimal import Decimal

import pytest

import formats
from assembly import FIXTURES, copy_fixture
from bn254 import Q, R
from program import BAD_FILE, INVALID, USAGE
from records import limbs, number, variants

SHAPES = ["plain", "private", "custom", "lookup", "full", "rescue"]
ENCODINGS = {"json": "json", "native": "bin", "bincode": "bincode"}
REFUSED = (INVALID, BAD_FILE)


@pytest.fixture
def full(cli):
    copy_fixture(cli, "full")
    return cli


@pytest.mark.parametrize("shape", SHAPES)
def test_upstreams_files_verify_and_translate(cli, shape):
    copy_fixture(cli, shape)
    for ending in ENCODINGS.values():
        assert cli.accepts(f"key.{ending}", f"proof.{ending}")
        for kind in ["key", "proof"]:
            assert cli.run("export", "json", f"{kind}.{ending}").stdout == cli.read(f"{kind}.json")


@pytest.mark.parametrize("shape", ["full", "plain"])
def test_any_changed_value_of_a_proof_is_rejected(cli, shape):
    copy_fixture(cli, shape)
    changed = list(variants(cli.read_json("proof.json")))
    assert len(changed) > 50
    for proof in changed:
        cli.run("verify", "key.json", cli.write_json("changed.json", proof), status=REFUSED)


def test_any_changed_value_of_a_key_is_rejected(full):
    key = full.read_json("key.json")
    # The protocol asks only whether this count is zero.
    lookups = "total_lookup_entries_length"
    changed = [other for other in variants(key) if other[lookups] != key[lookups] + 1]
    assert len(changed) > 50
    for other in [*changed, key | {lookups: 0}, key | {"n": key["n"] * 2 + 1}]:
        full.run("verify", full.write_json("changed.json", other), "proof.json", status=REFUSED)


@pytest.mark.parametrize(("shape", "most"), [("plain", 26), ("fflonk-plain", 23)])
def test_a_keys_domain_has_its_schemes_limits(cli, shape, most):
    copy_fixture(cli, shape)
    key = cli.read_json("key.json")
    for n in [3, 2**most - 1]:
        assert cli.describe(cli.write_json("changed.json", key | {"n": n}))["domain"] == str(n + 1)
    for n in [0, 1, 64, 2 ** (most + 1) - 1, 2**64 - 1]:
        name = cli.write_json("changed.json", key | {"n": n})
        cli.refuses("dump", name, status=BAD_FILE, saying=rf"n is not one less .* 2\^{most}")


def test_a_file_must_name_its_scheme_exactly(full):
    key = full.read_json("key.json")
    name = full.write_json("k.json", {"protocol": "Zksync-plonk", "nPublic": 1, "n": key["n"]})
    full.refuses("dump", name, status=BAD_FILE, saying="is for Zksync-plonk, which")


def test_a_proof_of_another_shape_is_rejected(cli):
    for key, proof in [("lookup", "rescue"), ("rescue", "lookup"), ("plain", "blinded")]:
        files = FIXTURES / key / "key.json", FIXTURES / proof / "proof.json"
        cli.refuses("verify", *files, status=INVALID, saying="has . values, not .")


def test_another_schemes_proof_is_rejected(tiny):
    key = FIXTURES / "full/key.json"
    tiny.refuses("verify", key, "witness.proof", status=INVALID, saying="a zksync-plonk key")
    tiny.refuses("export", "native", "witness.proof", status=USAGE, saying="no native encoding")


def test_values_must_be_canonical(full):
    proof = full.read_json("proof.json")
    scalar, point = "quotient_poly_opening_at_z", "opening_proof_at_z"
    x, y = (number(proof[point][name]) for name in "xy")
    for name, value, saying in [
        (scalar, limbs(number(proof[scalar]) + R), "below the modulus"),
        ("inputs", [limbs(number(word) + R) for word in proof["inputs"]], "below the modulus"),
        (point, proof[point] | {"x": limbs(x + Q)}, "below the modulus"),
        (point, proof[point] | {"y": limbs(y + 1)}, "not on the curve"),
        (point, proof[point] | {"x": limbs(0), "y": limbs(0)}, "not on the curve"),
        (point, proof[point] | {"infinity": True}, "marked as infinity"),
    ]:
        changed = full.write_json("changed.json", proof | {name: value})
        full.refuses("verify", "key.json", changed, status=INVALID, saying=saying)


@pytest.mark.parametrize("limb", ["1.5e19", "12.0", '"12"', "-1", "012", str(2**64), "null"])
def test_a_limb_is_plain_digits_of_64_bits(full, limb):
    proof = full.read_json("proof.json")
    proof["quotient_poly_opening_at_z"][0] = "LIMB"
    full.write("changed.json", json.dumps(proof).replace('"LIMB"', limb).encode())
    saying = "changed.json: quotient_poly_opening_at_z .* 64-bit integer"
    full.refuses("verify", "key.json", "changed.json", status=BAD_FILE, saying=saying)


@pytest.mark.parametrize("shape", ["full", "fflonk-plain"])
@pytest.mark.parametrize("printed", [lambda x: int(Decimal(repr(x))), int], ids=["short", "exact"])
def test_numbers_that_passed_through_doubles_are_named(cli, shape, printed):
    """JavaScript and jq print a double's shortest digits and then zeros, with no exponent."""
    copy_fixture(cli, shape)
    for name in ["key.json", "proof.json"]:
        rounded = json.loads(cli.read(name), parse_int=lambda digits: printed(float(digits)))
        cli.write_json(f"rounded-{name}", rounded)
    for command in [
        ("verify", "rounded-key.json", "proof.json"),
        ("verify", "key.json", "rounded-proof.json"),
        ("dump", "rounded-proof.json"),
        ("export", "bincode", "rounded-proof.json"),
    ]:
        cli.refuses(*command, status=BAD_FILE, saying="rounded-.* has rounded numbers")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_malformed_proof_is_not_exported(full, encoding):
    proof, name = full.read_json("proof.json"), "opening_proof_at_z"
    # In the native encoding this bit would mark infinity.
    marked = proof[name] | {"x": limbs(number(proof[name]["x"]) | 1 << 254)}
    for changed, status, saying in [
        (proof | {name: marked}, INVALID, "has a value that is not below the modulus"),
        ({key: proof[key] for key in proof if key != name}, BAD_FILE, "is missing"),
    ]:
        file = full.write_json("changed.json", changed)
        full.refuses("export", encoding, file, status=status, saying=f"{name} {saying}")


def test_json_may_be_laid_out_in_any_way(full):
    proof = {"note": 'a "12\\', "time": -1.5e3} | dict(
        reversed(full.read_json("proof.json").items())
    )
    text = b"\xef\xbb\xbf" + json.dumps(proof, indent=2).replace("\n", "\r\n").encode()
    assert full.accepts("key.json", full.write("saved.json", text))
    assert full.run("export", "native", "saved.json").stdout == full.read("proof.bin")
    assert full.accepts("key.bincode", "-", stdin=formats.zstd(full.read("proof.bin")))


def test_named_public_inputs_must_be_the_proofs(full):
    inputs = [str(number(word)) for word in full.read_json("proof.json")["inputs"]]
    assert full.accepts("key.json", "proof.json", full.write_json("inputs.json", inputs))
    for wrong, saying in [(inputs[::-1], "other public inputs"), (inputs[1:], "takes 3")]:
        files = "key.json", "proof.json", full.write_json("inputs.json", wrong)
        full.refuses("verify", *files, status=INVALID, saying=saying)


@pytest.mark.parametrize("ending", ["bin", "bincode"])
def test_damaged_binary_files_are_refused(full, ending):
    data = full.read(f"proof.{ending}")
    for damaged in [data[:-1], data[:100], data + b"\0", data[:8] + b"\xff" * 8 + data[16:]]:
        files = "key.json", full.write("damaged", damaged)
        full.refuses("verify", *files, status=BAD_FILE, saying="damaged: .*cut short")
    for at in range(0, len(data), 37):
        flipped = data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]
        full.run("verify", "key.json", full.write("damaged", flipped), status=REFUSED)


def test_dump_describes_them(full):
    key, proof = full.describe("key.bincode"), full.describe("proof.bin")
    assert (key["kind"], key["scheme"], key["domain"]) == ("key", "zksync-plonk", "256")
    assert (proof["kind"], proof["public signals"]) == ("proof", "3")
    assert proof["public 2"] == str(number(full.read_json("proof.json")["inputs"][2]))
