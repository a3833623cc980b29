"""Runs gpuprove in a folder of its own."""

import json
import os
import re
import resource
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from formats import unzstd

ROOT = Path(__file__).resolve().parents[2]
DEMO = ROOT / "testdata/demo"
TINY = ROOT / "testdata/tiny"
_NAMED = os.environ.get("GPUPROVE", ROOT / "build/gpuprove")
PROGRAM = Path(shutil.which(_NAMED) or _NAMED).resolve()
DEVICES = os.environ.get("GPUPROVE_DEVICES", "cpu")
# What --memory-limit leaves to the driver.
DRIVER_BYTES = 0 if DEVICES.startswith("cpu") else 640 << 20

DONE, INVALID, USAGE, BAD_FILE, DEVICE = range(5)
# Ends a run that hangs; no test depends on how long a run takes.
TIMEOUT = 300


def repeated_device(count):
    """For --devices: that many shards on the first device under test."""
    return ",".join([DEVICES.split(",")[0]] * count)


def emulating(**settings):
    """The environment in which tests/emulator plays such a machine."""
    return os.environ | {f"EMULATED_{name.upper()}": str(value) for name, value in settings.items()}


def file_size_limit(size):
    """Options for a run whose writes then fail as on a full disk."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


@dataclass
class Result:
    stdout: bytes
    stderr: str

    @property
    def lines(self):
        return self.stdout.decode().splitlines()


@dataclass
class Cli:
    folder: Path

    def command(self, *arguments):
        devices = [] if "--devices" in arguments or not arguments else ["--devices", DEVICES]
        return [PROGRAM, *map(str, arguments), *devices]

    def run(self, *arguments, status=DONE, stdin=b"", **options):
        """Runs the program, which must exit with `status`, or with one of a tuple of them."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.run(
            self.command(*arguments), cwd=self.folder, input=stdin, timeout=TIMEOUT, **options
        )
        stderr = process.stderr.decode(errors="replace")
        allowed = status if isinstance(status, tuple) else (status,)
        assert process.returncode in allowed, f"{arguments} exited {process.returncode}: {stderr}"
        return Result(process.stdout, stderr)

    def refuses(self, *arguments, status, saying=r"\S", **options):
        """The run must fail with a matching message, print no result and change no file."""
        before = self.snapshot()
        result = self.run(*arguments, status=status, **options)
        assert re.search(saying, result.stderr, re.IGNORECASE | re.DOTALL), result.stderr
        assert not result.stdout
        assert self.snapshot() == before
        return result

    def least_limit(self, *arguments):
        """The least --memory-limit that serves. On a GPU it includes the driver's share."""
        refusal = self.refuses(*arguments, "--memory-limit", 1, status=DEVICE)
        return int(re.search(r"not enough memory: (\d+) bytes", refusal.stderr)[1])

    def accepts(self, *files, **options):
        return self.run("verify", *files, **options).lines == ["valid"]

    def describe(self, name):
        return dict(re.split(r": +", line, maxsplit=1) for line in self.run("dump", name).lines)

    def polynomial(self, name, *arguments):
        return [int(line) for line in self.run("dump", *arguments, "--poly", name).lines]

    def set_up(self, circuit, *srs):
        """Writes circuit.r1cs and witness.wtns, and makes circuit.setup and circuit.vk."""
        self.write("witness.wtns", circuit.wtns())
        r1cs = self.write("circuit.r1cs", circuit.r1cs())
        return self.run("setup", r1cs, *(srs or ["--insecure-test-srs"]))

    def snapshot(self):
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in files}

    def read(self, name):
        return (self.folder / name).read_bytes()

    def body(self, name):
        """What upstream's verifier reads of a key or a proof."""
        return unzstd(self.read(name))

    def read_json(self, name):
        return json.loads(self.read(name))

    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        return name

    def write_json(self, name, document):
        return self.write(name, json.dumps(document).encode())
