"""`prove` with --shard and --resume, and its end by SIGTERM."""

import json
import os
import random
import signal
import struct
import subprocess

import pytest

import formats
import schemes
from bn254 import R
from circuits import SQUARE, Circuit, proves_square
from container import Container, checksum
from keccak import keccak256
from program import BAD_FILE, INVALID, TIMEOUT, USAGE
from schemes import SCHEMES

PROVE = ("prove", "circuit.setup")
RESUME = ("--resume", "secret")
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}


def results(cli, names, *options, setup="circuit.setup", status=0):
    text = "\n".join(names).encode()
    done = cli.run("prove", setup, "--batch", "-", *options, stdin=text, status=status)
    return [json.loads(line) for line in done.lines]


def skips(cli, *names, secret="secret", **options):
    lines = results(cli, names, "--resume", secret, **options)
    return [line.get("skipped", False) for line in lines]


def with_comment(data):
    """Another file that means the same."""
    if data.startswith(b"wtns"):
        return formats.with_section(data, 9, b"comment")
    return bytes(Container.parse(data).changed("comment", b"comment"))


def parts(proof):
    """The header's text, the seal and the body."""
    end = 8 + int.from_bytes(proof[4:8], "little")
    text, _, seal = proof[20:end].partition(b"\0")
    return text, seal, formats.unzstd(proof)


def joined(text, seal, body):
    header = text + b"\0" + seal
    start = struct.pack("<IIIQ", 0x184D2A57, 12 + len(header), 1, checksum(body, checksum(header)))
    return start + header + formats.zstd(body)


@pytest.mark.parametrize("source", ["list", "-", "arguments"])
def test_shards_share_out_the_witnesses(squares, source):
    names = [f"{root}.wtns" for root in range(5)]
    text = "\r\n\r\n".join(names).encode()
    squares.write("list", text)
    given = names if source == "arguments" else ["--batch", source]
    for index, count, roots in [(0, 3, "03"), (1, 3, "14"), (2, 3, "2"), (5, 6, "")]:
        out = f"out{index}"
        squares.run(*PROVE, *given, "--shard", f"{index}/{count}", "--out-dir", out, stdin=text)
        assert sorted(path.stem for path in (squares.folder / out).iterdir()) == list(roots)
    assert proves_square(squares, "out1/4.proof", 4)


@pytest.mark.parametrize("part", ["2/2", "0/0", "1", "/2", "0/", "-1/2", "0/2/3"])
def test_a_wrong_shard_is_refused(tiny, part):
    tiny.refuses(*PROVE, "--batch", "-", "--shard", part, status=USAGE, saying="0 to N - 1")


def test_a_shard_may_not_overwrite_the_proof_of_another(squares):
    names = ["1.wtns", squares.write("a/1.wtns", squares.read("2.wtns")), "3.wtns", "absent"]
    assert len(results(squares, names, "--out-dir", "out", "--shard", "0/2")) == 2
    second = results(squares, names, "--out-dir", "out", "--shard", "1/2", status=BAD_FILE)
    assert [line["status"] for line in second] == [USAGE, BAD_FILE]
    assert proves_square(squares, "out/1.proof", 1)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_later_run_proves_only_what_is_missing_or_changed(cli, tmp_path_factory, scheme):
    names = schemes.copies(schemes.prepare(cli, scheme, tmp_path_factory), 2)
    assert skips(cli, "w0", setup="c.setup") == [False]
    first = (cli.folder / "w0.proof").stat()
    cli.write("w0", formats.zstd(cli.read("w0")))
    assert skips(cli, *names, "witness", setup="c.setup") == [True, False, False]
    assert (cli.folder / "w0.proof").stat().st_ino == first.st_ino
    assert cli.accepts("c.vk", "w0.proof")

    cli.write("w1", with_comment(cli.read("w1")))
    cli.write("witness.proof", cli.read("witness.proof")[:-1])
    assert skips(cli, *names, "witness", setup="c.setup") == [True, False, False]
    cli.write("c.setup", with_comment(cli.read("c.setup")))
    assert skips(cli, "w0", setup="c.setup") == [False]


def test_another_witness_of_the_same_statement_is_proved(squares):
    skips(squares, "3.wtns")
    squares.write("3.wtns", formats.wtns([1, 9, R - 3]))
    assert skips(squares, "3.wtns") == [False]
    assert skips(squares, "3.wtns") == [True]
    squares.write("3.wtns", formats.wtns([1, 9, 4]))
    assert skips(squares, "3.wtns", status=INVALID) == [False]


def test_another_setup_or_secret_proves_again(squares):
    skips(squares, "3.wtns")
    assert skips(squares, "3.wtns", secret="other") == [False]
    squares.set_up(Circuit(1, [1, 0, 0], SQUARE * 2))
    assert skips(squares, "3.wtns", secret="other") == [False]
    assert proves_square(squares, "3.proof", 3)


def test_a_seeded_proof_stands_in_only_for_the_same_seed(squares):
    def skipped(*seed):
        return "skipped" in results(squares, ["3.wtns"], *RESUME, *seed)[0]

    zero, one = ("--insecure-seed", 0), ("--insecure-seed", 1)
    runs = [one, one, zero, (), ()]
    assert [skipped(*seed) for seed in runs] == [False, True, False, False, True]


def test_only_the_right_proof_is_kept(squares):
    skips(squares, "3.wtns", "4.wtns")
    proof = squares.read("3.proof")
    text, seal, body = parts(proof)
    squares.write("3.proof", joined(text, seal, body))
    assert skips(squares, "3.wtns") == [True]
    squares.run(*PROVE, "3.wtns", "-o", "unsealed")
    for wrong in [
        b"",
        proof[:-1],
        body,
        squares.read("4.proof"),
        squares.read("circuit.vk"),
        squares.read("unsealed"),
        joined(text, seal, parts(squares.read("unsealed"))[2]),
        joined(text.replace(b'"9"', b'"8"'), seal, body),
    ]:
        squares.write("3.proof", wrong)
        assert skips(squares, "3.wtns") == [False]
        assert squares.accepts("circuit.vk", "3.proof")


def test_two_proofs_of_one_witness_have_unrelated_seals(squares):
    skips(squares, "3.wtns", squares.write("same.wtns", squares.read("3.wtns")))
    assert parts(squares.read("3.proof"))[1] != parts(squares.read("same.proof"))[1]


def test_a_seal_is_as_the_manual_says(squares):
    secret = random.Random(1).randbytes(32)
    squares.write("secret", b"\xef\xbb\xbf\r\n" + secret.hex().upper().encode() + b"\r\n")
    witness = formats.with_section(squares.read("3.wtns"), 9, random.Random(2).randbytes(40_000))
    skips(squares, squares.write("long.wtns", witness))
    key = b"".join(keccak256(secret + struct.pack("<QQ", 0, i)) for i in range(512))

    def mac(tag, message):
        whole, sums = len(message) - len(message) % len(key), b""
        for start in range(0, whole, len(key)):
            pairs = zip(
                *(struct.iter_unpack("<QQ", x) for x in (key, message[start:whole])), strict=False
            )
            total = sum((a + c) % 2**64 * ((b + d) % 2**64) for (a, b), (c, d) in pairs)
            sums += (total % 2**128).to_bytes(16, "little")
        return keccak256(
            secret + struct.pack("<QQ", 1, len(message)) + tag + sums + message[whole:]
        )

    _, seal, body = parts(squares.read("long.proof"))
    assert seal == mac(mac(squares.read("circuit.setup")[56:64] + bytes(24), witness), body)


def test_the_secret_is_private_and_never_replaces_a_file(squares):
    log = squares.run(*PROVE, "1.wtns", "--resume", "out/secret", "--out-dir", "out").stderr
    assert "lies among the proofs" in log
    assert (squares.folder / "out/secret").stat().st_mode & 0o777 == 0o600
    for name in ("2.wtns", squares.write("short", b"abc\n"), squares.write("empty", b"")):
        squares.refuses(*PROVE, "1.wtns", "--resume", name, status=BAD_FILE, saying="not a secret")
    for option in ("-o", "--public", "--report"):
        squares.refuses(*PROVE, "1.wtns", *RESUME, option, "secret", status=USAGE)


def start(cli, *options):
    command = cli.command(*PROVE, *RESUME, "--report", "report", *options)
    return subprocess.Popen(command, cwd=cli.folder, text=True, **PIPES)


def test_sigterm_ends_a_batch_that_waits(squares):
    with start(squares, "--batch", "-") as process:
        print("1.wtns", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["status"] == 0
        process.terminate()
        assert process.wait(TIMEOUT) == -signal.SIGTERM
    assert squares.read_json("report")["status"] == 128 + signal.SIGTERM


@pytest.mark.parametrize("devices", ["cpu", "cpu,cpu"])
def test_after_sigterm_each_proof_has_its_result(squares, devices):
    """The last witness is a pipe that nobody writes, so the batch cannot end by itself."""
    os.mkfifo(squares.folder / "pipe")
    names = [f"{root}.wtns" for root in range(12)]
    squares.write("list", "\n".join([*names, "pipe"]).encode())
    with start(squares, "--batch", "list", "--devices", devices) as process:
        lines = [process.stdout.readline()]
        process.terminate()
        process.terminate()
        lines += process.stdout
    assert process.returncode == -signal.SIGTERM
    proofs = [json.loads(line)["proof"] for line in lines]
    assert proofs == [f"{root}.proof" for root in range(len(lines))]
    assert {path.name for path in squares.folder.glob("*.proof")} == set(proofs)
    assert squares.read_json("report")["status"] == 128 + signal.SIGTERM
    assert skips(squares, *names) == [root < len(lines) for root in range(12)]
