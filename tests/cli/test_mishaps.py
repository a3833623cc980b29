"""Slips of the hand, and files that change or lie about their size."""

import json
import os
import subprocess

import pytest

from formats import patched, u32
from program import BAD_FILE, TIMEOUT, USAGE

PROVE = ("prove", "circuit.setup", "witness.wtns")


@pytest.mark.parametrize(
    "arguments",
    [
        ("setup", "circuit.r1cs", "--report", "ceremony.ptau"),
        ("setup", "circuit.r1cs", "--insecure-test-srs", "--vk", "ceremony.ptau"),
        (*PROVE, "--public", "circuit.r1cs"),
        (*PROVE, "-o", "circuit.zkey"),
        ("export", "json", "witness.proof", "-o", "witness.wtns"),
        ("export", "json", "witness.proof", "-o", "circuit.setup"),
    ],
)
def test_an_output_may_not_replace_another_kind_of_file(tiny, arguments):
    tiny.refuses(*arguments, status=USAGE, saying="is already")


def test_an_export_keeps_a_groth16_key(tiny):
    tiny.write("circuit.zkey", patched(tiny.read("circuit.zkey"), 1, 0, u32(1)))
    tiny.refuses("export", "zkey", "circuit.setup", status=USAGE, saying="is already")


def test_an_uncompressed_output_may_not_be_named_zst(tiny):
    tiny.refuses("setup", "circuit.zkey", "-o", "c.zst", status=USAGE, saying="not compressed")


def test_messages_stay_out_of_files_when_standard_error_is_closed(tiny):
    tiny.run("export", "zkey", "circuit.setup", "-o", "open.zkey")
    tiny.run("export", "zkey", "circuit.setup", "-o", "shut.zkey", preexec_fn=lambda: os.close(2))
    assert tiny.read("shut.zkey") == tiny.read("open.zkey")


def test_a_setup_cut_short_under_a_batch_is_an_error(demo):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = demo.command("prove", "circuit.setup", "--batch", "-")
    with subprocess.Popen(command, cwd=demo.folder, text=True, **pipes) as process:
        print("witness.wtns", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["status"] == 0
        demo.write("circuit.setup", b"")
        _, messages = process.communicate("witness.wtns\n", TIMEOUT)
    assert process.returncode == BAD_FILE
    assert "cut short while in use" in messages


@pytest.mark.parametrize("text", [b"witness.wtns\rwitness.wtns\r", b"caf\xe9.wtns\n"])
def test_a_list_of_another_encoding_is_refused(tiny, text):
    arguments = ("prove", "circuit.setup", "--batch", tiny.write("list", text))
    tiny.refuses(*arguments, status=BAD_FILE, saying="UTF-8.*LF")


def test_one_witness_may_have_two_spellings(tiny):
    result = tiny.run(*PROVE[:2], "--batch", "-", stdin=b"witness.wtns\n./witness.wtns\n")
    assert [json.loads(line)["status"] for line in result.lines] == [0, 0]


def test_a_clash_in_a_list_keeps_the_report(tiny):
    tiny.write("other/witness.wtns", tiny.read("witness.wtns"))
    arguments = ("--batch", "-", "--out-dir", "a/b", "--report", "a/b/report.json")
    tiny.run(*PROVE[:2], *arguments, stdin=b"witness.wtns\nother/witness.wtns\n", status=USAGE)
    assert tiny.read_json("a/b/report.json")["status"] == USAGE
    assert tiny.accepts("circuit.vk", "a/b/witness.proof")


def test_a_tiny_circuit_may_not_claim_a_billion_wires(tiny):
    tiny.write("big.r1cs", patched(tiny.read("circuit.r1cs"), 1, 36, u32(2**30)))
    tiny.refuses("setup", "big.r1cs", "--insecure-test-srs", status=BAD_FILE, saying="too short")
