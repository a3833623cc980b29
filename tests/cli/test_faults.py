"""Kills, full disks, closed pipes and rival provers. KILLS counts the kills by each signal."""

import json
import os
import random
import shutil
import signal
import subprocess
import time

import pytest

import schemes
from program import BAD_FILE, DONE, TIMEOUT, Cli
from schemes import SCHEMES, SEED

KILLS = int(os.environ.get("KILLS", "3"))
BATCH = ("prove", "c.setup", "--batch", "list", "--out-dir", "out", "--resume", "secret", *SEED)
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def scheme():
    """Unless a test names others."""
    return "boojum"


@pytest.fixture
def batch(cli, tmp_path_factory, scheme):
    schemes.copies(schemes.prepare(cli, scheme, tmp_path_factory), 6)
    return cli


def proofs(cli):
    return Cli(cli.folder / "out").snapshot()


def undisturbed(cli):
    """The proofs that a batch writes, which are then removed."""
    cli.run(*BATCH)
    expected = proofs(cli)
    assert len(expected) == 6
    assert cli.accepts("c.vk", "out/w5.proof")
    shutil.rmtree(cli.folder / "out")
    return expected


@pytest.mark.parametrize(
    ("scheme", "number"),
    [
        *((scheme, signal.SIGKILL) for scheme in SCHEMES),
        ("swirl", signal.SIGTERM),
        ("boojum", signal.SIGTERM),
        ("plonk", signal.SIGINT),
    ],
)
def test_a_batch_killed_at_random_loses_nothing(batch, number):
    started, rng = time.monotonic(), random.Random(number)
    expected = undisturbed(batch)
    seconds = time.monotonic() - started
    for _ in range(KILLS):
        before = proofs(batch)
        with subprocess.Popen(
            batch.command(*BATCH),
            cwd=batch.folder,
            stdout=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            time.sleep(rng.uniform(0, seconds * 0.7))
            process.send_signal(number)
            lines = process.communicate(timeout=TIMEOUT)[0].splitlines()
        assert process.returncode in (DONE, -number)
        after = proofs(batch)
        assert before.items() <= after.items() <= expected.items()
        assert all((batch.folder / json.loads(line)["proof"]).exists() for line in lines)
        if after == expected:
            shutil.rmtree(batch.folder / "out")
    batch.run(*BATCH)
    assert proofs(batch) == expected


def holds_open(process, folder):
    """Whether it has a file of the folder open for writing."""
    try:
        links = [entry for entry in os.scandir(f"/proc/{process.pid}/fd") if int(entry.name) > 2]
        return any(os.readlink(entry).startswith(f"{folder}/#") for entry in links)  # noqa: PTH115
    except FileNotFoundError:
        return False


def test_sigkill_in_the_midst_of_writing_leaves_nothing(tiny):
    """The program waits at a pipe that nobody reads, with its other output open."""
    os.mkfifo(tiny.folder / "pipe")
    before = tiny.snapshot()
    command = tiny.command("prove", "circuit.setup", "witness.wtns", "--public", "pipe")
    with subprocess.Popen(command, cwd=tiny.folder) as process:
        while process.poll() is None and not holds_open(process, tiny.folder.resolve()):
            if list(tiny.folder.glob(".gpuprove-*")):
                process.kill()
                pytest.skip("this file system has no files without a name")
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert tiny.snapshot() == before


def on_small_disk(cli, options, *line):
    """Runs with out on a file system of its own, whose files are then copied to kept."""
    script = f"""mkdir -p out && mount -t tmpfs -o {options} none out || exit 77
        "$@"; status=$?; rm -rf kept; cp -r out kept; exit $status"""
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    if subprocess.run([*command, "true"], cwd=cli.folder, **QUIET).returncode:
        pytest.skip("this user may not mount a file system")
    done = subprocess.run(
        [*command, *cli.command(*line)], cwd=cli.folder, capture_output=True, timeout=TIMEOUT
    )
    assert done.returncode == BAD_FILE, done.stderr
    assert b"No space left" in done.stderr or b"not enough room" in done.stderr
    return done.stdout.splitlines(), Cli(cli.folder / "kept").snapshot()


@pytest.mark.parametrize("limit", ["size=48k", "nr_inodes=4"])
def test_a_batch_that_fills_the_disk_keeps_what_it_wrote(batch, limit):
    expected = undisturbed(batch)
    lines, kept = on_small_disk(batch, limit, *BATCH)
    statuses = {f"w{i}.proof": json.loads(line)["status"] for i, line in enumerate(lines)}
    assert len(statuses) == 6
    assert set(statuses.values()) == {DONE, BAD_FILE}
    assert kept == {name: expected[name] for name, status in statuses.items() if status == DONE}


@pytest.mark.parametrize(
    "line",
    [
        "setup circuit.r1cs --insecure-test-srs -o out/c.setup",
        "prove circuit.setup witness.wtns -o out/proof --public out/public",
        "export zkey circuit.setup -o out/c.zkey",
        "ntt --field bn254 --lde 1024 v.txt -o out/v.txt",
        "ntt --field bn254 --lde 1024 v.txt -o out/v.bin",
    ],
)
def test_a_full_disk_gets_no_file(tiny, line):
    tiny.write("v.txt", b"1\n2\n")
    assert on_small_disk(tiny, "size=4k", *line.split())[1] == {}


@pytest.mark.parametrize("ignored", [False, True])
@pytest.mark.parametrize(
    "line", [BATCH, ("prove", "c.setup", "w0", "-o", "-", "--public", "out/public")]
)
def test_a_closed_pipe_ends_the_run(batch, line, ignored):
    """Python ignores SIGPIPE, and systemd does too."""
    (batch.folder / "out").mkdir()
    reader, writer = os.pipe()
    os.close(reader)
    status = BAD_FILE if ignored else -signal.SIGPIPE
    batch.run(*line, stdout=writer, status=status, restore_signals=not ignored)
    os.close(writer)
    assert set(proofs(batch)) == ({"w0.proof"} if line == BATCH else set())
    assert all(batch.accepts("c.vk", f"out/{name}") for name in proofs(batch))


@pytest.mark.parametrize("scheme", ["plonk", "boojum"])
def test_rivals_share_a_folder_and_a_new_secret(batch):
    command = batch.command(*BATCH)
    rivals = [subprocess.Popen(command, cwd=batch.folder, **QUIET) for _ in range(3)]
    assert [rival.wait(TIMEOUT) for rival in rivals] == [DONE] * 3
    written = proofs(batch)
    assert [json.loads(line)["skipped"] for line in batch.run(*BATCH).lines] == [True] * 6
    assert len(written) == 6
    assert not list(batch.folder.rglob(".*"))
