"""Times setup, cold proofs and warm proofs of one circuit. Every timed proof is verified."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from programs import Argument, Gpuprove
from results import MIB, Column

# Seconds by stage name.
Stages = dict[str, float]

# The stages of a proof that lie outside the warm span, which runs from a witness in host memory
# to the proof's bytes.
NOT_WARM = {"read witness", "self-check", "write proof"}


def _by_name(stages: Iterable[dict[str, Any]]) -> Stages:
    seconds: Stages = defaultdict(float)
    for stage in stages:
        seconds[stage["name"]] += stage["seconds"]
    return seconds


def _stage_rows(span: str, samples: Sequence[Stages]) -> Column:
    return {
        f"{span}: {name} (ms)": 1e3 * median(sample.get(name, 0) for sample in samples)
        for name in samples[0]
    }


def _memory_rows(span: str, reports: Sequence[dict[str, Any]]) -> Column:
    return {
        f"{span}: {what} memory (MiB)": max(r[f"{what.replace(' ', '_')}_bytes"] for r in reports)
        / MIB
        for what in ("peak device", "planned device", "peak host")
    }


def _whole_process(span: str, reports: Sequence[dict[str, Any]]) -> Column:
    return {
        f"{span} (ms)": 1e3 * median(report["seconds"] for report in reports),
        **_stage_rows(span, [_by_name(report["stages"]) for report in reports]),
        **_memory_rows(span, reports),
    }


def _cold(gpuprove: Gpuprove, setup: Path, key: Path, wtns: Path, repeats: int) -> Column:
    proof = wtns.with_suffix(".proof")
    reports = []
    for _ in range(repeats):
        reports.append(gpuprove.report("prove", setup, wtns, "-o", proof))
        gpuprove.verify(key, proof)
    return _whole_process("cold", reports)


def _links(span: str, wtns: Path, count: int) -> list[Path]:
    links = [wtns.with_name(f"{span}-{i}.wtns") for i in range(count)]
    for link in links:
        link.symlink_to(wtns.name)
    return links


def _stages_of(report: dict[str, Any], proof: int | None) -> Stages:
    return _by_name(stage for stage in report["stages"] if stage.get("proof") == proof)


def _median_ms(samples: Iterable[Stages], left_out: set[str]) -> float:
    return 1e3 * median(sum(s for k, s in each.items() if k not in left_out) for each in samples)


def _warm(gpuprove: Gpuprove, setup: Path, key: Path, wtns: Path, proofs: int) -> Column:
    links = _links("warm", wtns, proofs)
    # A piped list has no known end, so gpuprove keeps cosets and builds tables for it.
    report = gpuprove.report(
        "prove", setup, "--batch", "-", "--split-proofs", stdin="".join(f"{w}\n" for w in links)
    )
    for link in links:
        gpuprove.verify(key, link.with_suffix(".proof"))

    samples = [_stages_of(report, proof) for proof in range(proofs)]
    written = [s["start"] + s["seconds"] for s in report["stages"] if s["name"] == "write proof"]
    return {
        "warm (ms)": _median_ms(samples, NOT_WARM),
        "warm, less the upload (ms)": _median_ms(samples, NOT_WARM | {"upload witness"}),
        "batch, per proof (ms)": 1e3 * median(b - a for a, b in pairwise(written)),
        **_stage_rows("batch", samples),
        **_stage_rows("batch, once", [_stages_of(report, None)]),
        **_memory_rows("batch", [report]),
    }


def _alone(gpuprove: Gpuprove, setup: Path, key: Path, wtns: Path, proofs: int) -> Column:
    """Warm proofs whose uploads no other proof hides."""
    links = _links("alone", wtns, 1 + proofs)
    report = gpuprove.one_at_a_time(setup, links)
    for link in links:
        gpuprove.verify(key, link.with_suffix(".proof"))
    samples = [_stages_of(report, 1 + proof) for proof in range(proofs)]
    return {"alone (ms)": _median_ms(samples, NOT_WARM), **_stage_rows("alone", samples)}


def measure(
    gpuprove: Gpuprove,
    circuit: Sequence[Argument],
    witness: Path,
    cold_repeats: int,
    warm_proofs: int,
    lone_proofs: int = 0,
) -> Column:
    """`circuit` is setup's arguments. Writes beside the witness. A count of 0 omits its span."""
    setup, key = witness.with_suffix(".setup"), witness.with_suffix(".vk")
    report = gpuprove.report("setup", *circuit, "-o", setup, "--vk", key)
    column: Column = {
        "device": report["device"],
        "setup file (MiB)": setup.stat().st_size / MIB,
        **_whole_process("setup", [report]),
    }
    if cold_repeats:
        column |= _cold(gpuprove, setup, key, witness, cold_repeats)
    if warm_proofs:
        column |= _warm(gpuprove, setup, key, witness, warm_proofs)
    if lone_proofs:
        column |= _alone(gpuprove, setup, key, witness, lone_proofs)
    return column
