"""`prove` with several witnesses."""

import json
import subprocess
import threading

import pytest

from circuits import proves_square
from program import BAD_FILE, INVALID, TIMEOUT, USAGE

PROVE = ("prove", "circuit.setup")


@pytest.mark.parametrize("count", [2, 12])
def test_each_witness_gets_its_own_proof(squares, count):
    (squares.folder / "out").mkdir()
    squares.run(*PROVE, *(f"{root}.wtns" for root in range(count)), "--out-dir", "out")
    assert all(proves_square(squares, f"out/{root}.proof", root) for root in range(count))


@pytest.mark.parametrize("seed", [[], ["--insecure-seed", 1]])
def test_a_long_batch_repeats_a_proof_only_under_a_seed(demo, seed):
    """From ten witnesses on, the prover keeps cosets and tables, which must change nothing."""
    witnesses = [demo.write(f"{i}.wtns", demo.read("witness.wtns")) for i in range(10)]
    demo.run(*PROVE, *witnesses, *seed)
    proofs = {demo.read(f"{i}.proof") for i in range(10)} | {demo.read("witness.proof")}
    assert len(proofs) == (1 if seed else 11)


@pytest.mark.parametrize(
    ("bad", "status"), [("wrong", INVALID), ("missing", BAD_FILE), ("nowhere/1", BAD_FILE)]
)
def test_a_bad_witness_fails_alone(squares, bad, status):
    result = squares.run(*PROVE, "1.wtns", f"{bad}.wtns", "2.wtns", status=status)
    assert f"{bad}.wtns" in result.stderr
    assert f"{bad}.proof" not in squares.snapshot()
    assert all(proves_square(squares, f"{root}.proof", root) for root in (1, 2))


@pytest.mark.parametrize("line", ["1.wtns ./1.bin", "1.wtns a/1.wtns --out-dir ."])
def test_two_witnesses_may_not_share_an_output(squares, line):
    for name in ("1.bin", "a/1.wtns"):
        squares.write(name, squares.read("2.wtns"))
    squares.refuses(*PROVE, *line.split(), status=USAGE, saying="1.proof")


@pytest.mark.parametrize("source", ["list", "-"])
def test_a_list_gives_one_json_line_per_result(squares, source):
    odd = squares.write('a "b" \\ é.wtns', squares.read("2.wtns"))
    text = f"1.wtns\r\n\nwrong.wtns\n{odd}".encode()
    squares.write("list", text)
    result = squares.run(*PROVE, "--batch", source, stdin=text, status=INVALID)
    first, failed, last = map(json.loads, result.lines)
    assert first == {"witness": "1.wtns", "status": 0, "proof": "1.proof"}
    assert "constraint 0" in failed.pop("error")
    assert failed == {"witness": "wrong.wtns", "status": INVALID}
    assert last["witness"] == odd
    assert proves_square(squares, last["proof"], 2)


def test_a_list_may_not_overwrite_the_proof_of_another_witness(squares):
    other = squares.write("a/1.wtns", squares.read("2.wtns"))
    text = f"1.wtns\n{other}\n".encode()
    result = squares.run(*PROVE, "--batch", "-", "--out-dir", ".", stdin=text, status=USAGE)
    assert [json.loads(line)["status"] for line in result.lines] == [0, USAGE]
    assert proves_square(squares, "1.proof", 1)


def test_an_empty_list_is_no_error(squares):
    assert squares.run(*PROVE, "--batch", "-").lines == []


def test_a_co_process_answers_before_the_next_line_arrives(squares):
    command = squares.command(*PROVE, "--batch", "-")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=squares.folder, text=True, **pipes) as process:
        watchdog = threading.Timer(TIMEOUT, process.kill)
        watchdog.start()
        try:
            for root in (3, 4):
                print(f"{root}.wtns", file=process.stdin, flush=True)
                assert proves_square(squares, json.loads(process.stdout.readline())["proof"], root)
        finally:
            watchdog.cancel()
    assert process.returncode == 0


@pytest.mark.parametrize("ending", [b"", b"\n", b"\r\n\r\n"])
def test_a_short_list_in_a_file_builds_no_tables(squares, ending):
    result = squares.run(*PROVE, "--batch", squares.write("list", b"1.wtns\n2.wtns" + ending), "-v")
    assert "no tables" in result.stderr
    assert [json.loads(line)["status"] for line in result.lines] == [0, 0]
