"""No fault in a kernel gets a wrong proof written. GPUPROVE is linked with faulty_cpu.c."""

import itertools
import os
import re
import subprocess

import pytest

from program import DEVICE, DONE, TIMEOUT
from swirl import Fixture

PROVE = ("prove", "circuit.setup", "witness.wtns", "-o", "out.proof", "--public", "out.json")


@pytest.mark.parametrize("place", [0, 0.4, 1])
def test_every_call_either_fails_the_proof_or_does_no_harm(tiny, place):
    command = tiny.command(*PROVE, "--threads", 1)
    files = tiny.snapshot()
    caught = set()
    for call in itertools.count():
        env = os.environ | {"FAULTY_CALL": str(call), "FAULTY_PLACE": str(place)}
        run = subprocess.run(
            command, cwd=tiny.folder, env=env, capture_output=True, text=True, timeout=TIMEOUT
        )
        struck = re.search(r"^fault in (\w+)", run.stderr, re.MULTILINE)
        if run.returncode != DONE:
            assert run.returncode == DEVICE, run.stderr
            assert "the witness is right" in run.stderr
            caught.add(struck[1])
        else:
            assert tiny.accepts("key.json", "out.proof", "public.json")
            assert tiny.read_json("out.json") == tiny.read_json("public.json")
            for name in ("out.proof", "out.json"):
                (tiny.folder / name).unlink()
        assert tiny.snapshot() == files
        if not struck:
            break
    assert caught >= {"map", "ntt", "grand_product", "evaluate", "divide", "msm"}


def test_a_fault_in_a_swirl_proof_is_the_devices(cli):
    fixture, caught = Fixture("interactions"), set()
    fixture.set_up(cli)
    for call in itertools.count(step=2):
        env = os.environ | {"FAULTY_CALL": str(call), "FAULTY_PLACE": "0"}
        log = cli.run("prove", "c.setup", "c.witness", status=(DONE, DEVICE), env=env).stderr
        struck = re.search(r"^fault in (\w+)", log, re.MULTILINE)
        if "the witness is right" in log:
            assert not (cli.folder / "c.proof").exists()
            caught.add(struck[1])
        else:
            assert cli.accepts("c.vk", "c.proof")
            (cli.folder / "c.proof").unlink()
        if not struck:
            break
    assert "download" in caught
