"""Times every command at several sizes, and flags what grows faster than its job."""

import contextlib
import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import ceremony
import steps
import workloads
from programs import Gpuprove
from results import MIB, Results

# By workload and step, then by log2 of the rows.
Survey = dict[str, dict[int, dict[str, Any]]]

# A job of n log n grows this much faster than its rows, or a little less.
SLACK = 1.5
# Each figure, and a difference in it that noise may explain.
FIGURES = {"wall (ms)": 50, "CPU (ms)": 100, "host (MiB)": 32, "device (MiB)": 32}


def prepare(names: Sequence[str], sizes: Sequence[int], work: Path) -> None:
    """Writes the inputs that `work` lacks, side by side. The exporters must be on the PATH."""
    work.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        largest_first = sorted(set(sizes), reverse=True)
        cases = [(name, n, work / f"{name}-{n}") for n in largest_first for name in set(names)]
        jobs = [pool.submit(workloads.write, *c) for c in cases if not c[2].exists()]
        for job in jobs:
            job.result()


def _write_ptau(gpuprove: Gpuprove, circuit: Path) -> None:
    gpuprove.run("setup", circuit, "--insecure-test-srs", "-o", "tiny", "--vk", "tiny.json")
    key = json.loads(Path("tiny.json").read_text())
    ceremony.write_ptau(Path("ptau"), Path("setup"), key["X_2"])


def _time(gpuprove: Gpuprove, step: steps.Step, repeats: int) -> dict[str, Any]:
    reports = [gpuprove.report(*step.line.split()) for _ in range(repeats)]
    best = min(reports, key=lambda report: report["seconds"])
    stages: dict[str, float] = defaultdict(float)
    for stage in best["stages"]:
        stages[stage["name"]] += 1e3 * stage["seconds"]
    return {
        "wall (ms)": 1e3 * best["seconds"],
        "CPU (ms)": 1e3 * min(report["cpu_seconds"] for report in reports),
        "host (MiB)": best["peak_host_bytes"] / MIB,
        "device (MiB)": best["planned_device_bytes"] / MIB,
        "grows": step.grows,
        "device": best["device"],
        "stages (ms)": stages,
    }


@contextlib.contextmanager
def _scratch(inputs: Path) -> Iterator[None]:
    """Works in a new folder of links to the inputs."""
    folder = inputs.with_suffix(".scratch")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for path in inputs.iterdir():
        (folder / path.name).symlink_to(path)
    for name in steps.BATCH:
        (folder / name).symlink_to("witness")
    with contextlib.chdir(folder):
        yield
    shutil.rmtree(folder)


def measure(
    gpuprove: Gpuprove, name: str, size: int, work: Path, skip: str, repeats: int, tiny: Path
) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """Leaves out the steps that `skip` matches. `tiny` is any .r1cs."""
    log_n = workloads.rows_log(name, size)
    with _scratch(work / f"{name}-{size}"):
        for step in steps.of(name, workloads.WORKLOADS[name], log_n):
            label = f"{name}: {step.name}"
            if skip and re.search(skip, label):
                continue
            if step.line.endswith("--srs ptau"):
                _write_ptau(gpuprove, tiny)
            yield label, log_n, _time(gpuprove, step, 1 if "first" in step.name else repeats)


def _outgrown(by_size: dict[int, dict[str, Any]]) -> str:
    """The figures that grow faster than the job, between the two largest sizes."""
    sizes = sorted(by_size)[-2:]
    low, high = by_size[sizes[0]], by_size[sizes[-1]]
    allowed = SLACK * (2 ** (sizes[-1] - sizes[0]) if high["grows"] else 1)
    return ", ".join(
        f"{figure.split()[0]} {high[figure] / max(low[figure], 1):.0f}x"
        for figure, noise in FIGURES.items()
        if high[figure] > allowed * low[figure] + noise
    )


def columns(survey: Survey) -> Results:
    """Each figure's cell lists the sizes in rising order."""
    table: Results = defaultdict(dict)
    for label, by_size in survey.items():
        table["log2 rows"][label] = " / ".join(map(str, sorted(by_size)))
        for figure in FIGURES:
            table[figure][label] = " / ".join(f"{by_size[n][figure]:.0f}" for n in sorted(by_size))
        table["outgrows its job"][label] = _outgrown(by_size)
    return table
