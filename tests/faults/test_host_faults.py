"""Too little memory, and file systems such as NFS. GPUPROVE is linked with faulty_host.c.

By default a few requests of each command are refused. With REFUSALS=sites it is the first and the
last from each chain of callers, and with REFUSALS=all each one in turn.
"""

import os
import random
import signal
import struct
import subprocess
import time
from collections import Counter

import pytest

import schemes
from program import BAD_FILE, DEVICE, DONE, TIMEOUT
from schemes import SCHEMES, SEED

REFUSALS = os.environ.get("REFUSALS")
SAMPLE = 6
NAMES = {**os.environ, "FAULTY_NAMES": "1"}
BATCH = ("prove", "c.setup", "--batch", "list", "--resume", "secret", *SEED)


def requests(log):
    counts = Counter(site for (site,) in struct.iter_unpack("Q", log))
    if REFUSALS == "all":
        return [(site, turn) for site, count in counts.items() for turn in range(count)]
    ends = [(site, turn) for site, count in counts.items() for turn in {0, count - 1}]
    return ends if REFUSALS == "sites" else random.Random(1).sample(ends, SAMPLE)


def survives_refusals(cli, log, *line, threads=1):
    """Each run gives the whole result, or status 4, a message, and only whole files."""
    before = cli.snapshot()

    def run(**faults):
        command = cli.command(*line, "--threads", threads)
        env = os.environ | {f"FAULTY_{name.upper()}": str(value) for name, value in faults.items()}
        done = subprocess.run(
            command, cwd=cli.folder, env=env, capture_output=True, timeout=TIMEOUT
        )
        files = cli.snapshot()
        for name in files.keys() - before.keys():
            (cli.folder / name).unlink()
        if "report" in files:
            files["report"] = files["report"].count(b'"stages"')
        return done, files

    log.write_bytes(b"")
    clean, expected = run(log=log)
    assert clean.returncode == DONE, clean.stderr
    wrong, refused = [], 0
    for site, turn in requests(log.read_bytes()):
        done, files = run(site=site, turn=turn)
        refused += b"refused\n" in done.stderr
        if done.returncode == DONE:
            right = (done.stdout, files) == (clean.stdout, expected)
        else:
            told = b"error: " in done.stderr or b"libgomp: " in done.stderr
            whole = before.items() <= files.items() <= expected.items()
            right = done.returncode == DEVICE and told and whole
        if not right:
            wrong.append(f"{site} {turn}: status {done.returncode}: {done.stderr.decode()}")
    print(f"refused {refused} of {log.stat().st_size // 8} requests")
    assert refused
    assert not wrong, "\n".join(wrong)


@pytest.fixture
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("log") / "requests"


@pytest.mark.parametrize("command", ["setup", "prove", "verify", "export", "dump"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_refusal_in_any_scheme(cli, tmp_path_factory, log, scheme, command):
    schemes.prepare(cli, scheme, tmp_path_factory)
    form = "native" if scheme == "swirl" else "json"
    lines = {
        "setup": (*schemes.set_up_line(scheme)[:-1], "new.setup"),
        "prove": ("prove", "c.setup", "witness", "-o", "new.proof", "--public", "public", *SEED),
        "verify": ("verify", "c.vk", "witness.proof"),
        "export": ("export", form, "witness.proof", "-o", "new"),
        "dump": ("dump", "c.vk"),
    }
    survives_refusals(cli, log, *lines[command])


@pytest.mark.parametrize("scheme", ["plonk", "boojum", "swirl"])
def test_a_refusal_in_a_resumed_batch(cli, tmp_path_factory, log, scheme):
    schemes.copies(schemes.prepare(cli, scheme, tmp_path_factory), 3)
    cli.run(*BATCH, "--shard", "1/3")
    survives_refusals(cli, log, *BATCH, "--report", "report", threads=2)


@pytest.mark.parametrize(
    "line",
    [
        "setup circuit.zkey -o new.setup",
        "setup circuit.r1cs --srs ceremony.ptau -o new.setup",
        "export zkey circuit.setup -o new.zkey",
        "export calldata proof.json public.json",
        "dump public.json",
        "dump old-report",
        "dump points.txt",
        "dump circuit.setup witness.wtns --poly z --insecure-seed 1",
        "ntt --field goldilocks values.txt -o new.txt",
        "msm points.txt values.txt",
        "commit --srs ceremony.ptau values.txt",
        "commit --merkle swirl values.txt",
    ],
)
def test_a_refusal_in_other_commands(tiny, log, line):
    tiny.write("values.txt", b"1\n2\n")
    tiny.write("points.txt", b"1 2\n1 2\n")
    tiny.run("dump", "public.json", "--report", "old-report")
    survives_refusals(tiny, log, *line.split())


def test_named_temporary_files_serve_too(cli, tmp_path_factory):
    schemes.copies(schemes.prepare(cli, "plonk", tmp_path_factory), 1)
    before = cli.snapshot()
    cli.run(*BATCH, env=NAMES)
    assert cli.snapshot().keys() - before.keys() == {"secret", "w0.proof"}
    assert (cli.folder / "secret").stat().st_mode & 0o777 == 0o600
    assert b"skipped" in cli.run(*BATCH, env=NAMES).stdout
    cli.refuses("prove", "c.setup", "w0", "--public", "/dev/full", env=NAMES, status=BAD_FILE)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_temporary_file(tiny, number):
    """The program waits at a pipe that nobody reads, with its other output open."""
    os.mkfifo(tiny.folder / "pipe")
    before = tiny.snapshot()
    with subprocess.Popen(
        tiny.command("prove", "circuit.setup", "witness.wtns", "-o", "new", "--public", "pipe"),
        cwd=tiny.folder,
        env=NAMES,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(tiny.folder.glob(".gpuprove-*")):
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(TIMEOUT) == -number
    assert tiny.snapshot() == before
