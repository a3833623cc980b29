"""`export`, and the upstream JSON inside keys and proofs."""

import json

import pytest

from bn254 import R
from circuits import squarings
from plonk import EVALUATIONS, PROOF_POINTS, coordinates
from program import BAD_FILE, INVALID


def calldata(proof, publics):
    words = coordinates(proof, PROOF_POINTS) + [proof[name] for name in EVALUATIONS]
    lists = (",".join(f'"0x{int(word):064x}"' for word in part) for part in (words, publics))
    return ",".join(f"[{text}]" for text in lists)


def test_calldata_of_a_json_proof(tiny):
    expected = calldata(tiny.read_json("proof.json"), tiny.read_json("public.json"))
    assert tiny.run("export", "calldata", "proof.json", "public.json").lines == [expected]


@pytest.mark.parametrize("publics", [0, 3])
def test_calldata_takes_the_public_inputs_from_the_proof(cli, publics):
    circuit = squarings(6, publics)
    cli.set_up(circuit)
    cli.run("prove", "circuit.setup", "witness.wtns")
    assert cli.run("export", "calldata", "witness.proof", "-o", "out").stdout == b""
    proof = json.loads(cli.body("witness.proof"))
    assert cli.read("out").decode() == calldata(proof, circuit.public_list()) + "\n"


def test_calldata_holds_no_value_beyond_the_field(tiny):
    publics = tiny.write_json("public.json", ["268", str(7 + R)])
    tiny.refuses("export", "calldata", "proof.json", publics, status=(INVALID, BAD_FILE))


@pytest.mark.parametrize("source", ["circuit.vk", "circuit.setup", "circuit.zkey", "key.json"])
def test_a_key_as_json(tiny, source):
    assert json.loads(tiny.run("export", "json", source).stdout) == tiny.read_json("key.json")


def test_a_proof_as_json(tiny):
    tiny.run("export", "json", "witness.proof", "-o", "out.json", "--public", "list.json")
    assert tiny.read_json("out.json").keys() == tiny.read_json("proof.json").keys()
    assert tiny.read_json("list.json") == tiny.read_json("public.json")
    assert tiny.accepts("key.json", "out.json", "list.json")


def test_zstd_alone_recovers_the_upstream_json(tiny):
    tiny.run("prove", "circuit.setup", "witness.wtns", "--insecure-seed", 1, "-o", "out.json")
    assert tiny.body("witness.proof") == tiny.read("out.json")
    assert json.loads(tiny.body("circuit.vk")) == tiny.read_json("key.json")
