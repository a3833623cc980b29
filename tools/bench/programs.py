"""Runs and times gpuprove and its peers."""

import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Argument = str | Path


class BenchError(Exception):
    """A run failed, so there is nothing to report for it."""


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_host_bytes: int
    output: str


def run(*command: Argument, stdin: str = "", keep: bool = True) -> Run:
    """Times a whole process, which must succeed. Its standard output is lost unless we `keep` it.

    Linux never puts a child's peak memory below its parent's, here about 30 MiB.
    """
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        stdout = log if keep else subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=stdout, stderr=log)
        assert process.stdin
        with process.stdin:
            process.stdin.write(stdin.encode())
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode != 0:
        line = shlex.join(map(str, command))
        raise BenchError(f"{line} exited with {process.returncode}:\n{output.rstrip()}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output)


@dataclass(frozen=True)
class Gpuprove:
    program: Path
    options: Sequence[str] = ()

    def run(self, *arguments: Argument, stdin: str = "") -> Run:
        return run(self.program, *arguments, *self.options, stdin=stdin)

    def report(self, *arguments: Argument, stdin: str = "") -> dict[str, Any]:
        """The command's --report, with "seconds" and "cpu_seconds" covering the whole process."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "report.json")
            command = (self.program, *arguments, "--report", path, *self.options)
            whole = run(*command, stdin=stdin, keep=False)
            times = {"seconds": whole.seconds, "cpu_seconds": whole.cpu_seconds}
            return {**json.loads(path.read_text()), **times}

    def one_at_a_time(self, setup: Path, witnesses: Sequence[Path]) -> dict[str, Any]:
        """The --report of a co-process that gets each witness when the one before is done."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "report.json")
            command: list[Argument] = [self.program, "prove", setup, "--batch", "-", "-q"]
            command += ["--report", path, *self.options]
            pipe = subprocess.PIPE
            with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
                assert process.stdin
                assert process.stdout
                for witness in witnesses:
                    print(witness, file=process.stdin, flush=True)
                    if not process.stdout.readline():
                        break
            if process.returncode != 0:
                line = shlex.join(map(str, command))
                raise BenchError(f"{line} exited with {process.returncode}")
            return dict(json.loads(path.read_text()))

    def describe(self, r1cs: Path, scheme: str) -> dict[str, str]:
        lines = run(self.program, "dump", r1cs, "--scheme", scheme).output.splitlines()
        return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}

    def verify(self, *files: Path) -> None:
        run(self.program, "verify", *files)
