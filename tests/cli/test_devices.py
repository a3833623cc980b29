"""Choosing a device, keeping to a memory limit, and agreement between the CPU and the GPU."""

import os

import pytest

from circuits import random_circuit, squarings
from program import DEVICE, DEVICES, DONE

PROVE = ("prove", "circuit.setup", "witness.wtns")
NO_GPU = os.environ | {"CUDA_VISIBLE_DEVICES": ""}


def test_devices_lists_the_cpu(cli):
    assert cli.run("devices", env=NO_GPU).lines[0].startswith("cpu")


@pytest.mark.parametrize("command", [PROVE, ("setup", "circuit.zkey")], ids=["prove", "setup"])
def test_a_named_gpu_that_is_missing_is_an_error(tiny, command):
    tiny.refuses(*command, "--devices", 0, env=NO_GPU, status=DEVICE, saying="GPU|CUDA")


def test_auto_says_when_it_lacks_the_gpu_that_it_wants(tiny):
    batch = ("prove", "circuit.setup", "--batch", "-", "--devices", "auto", "-q")
    assert "using the CPU" in tiny.run(*batch, stdin=b"witness.wtns\n", env=NO_GPU).stderr
    assert tiny.accepts("circuit.vk", "witness.proof")


def test_verify_needs_no_gpu(tiny):
    assert tiny.accepts("circuit.vk", "witness.proof", "--devices", "auto", env=NO_GPU)


@pytest.mark.parametrize(
    "command", [PROVE, ("setup", "circuit.r1cs", "--insecure-test-srs")], ids=["prove", "setup"]
)
def test_the_memory_asked_for_is_enough_and_no_less_is(demo, command):
    needed = demo.least_limit(*command)
    demo.refuses(*command, "--memory-limit", needed - 1, status=DEVICE, saying=str(needed))
    demo.run(*command, "--memory-limit", needed, "--report", "report.json")
    assert 0 < demo.read_json("report.json")["planned_device_bytes"] <= needed


def test_a_long_batch_does_without_its_tables_under_a_limit(demo):
    needed = demo.least_limit(*PROVE)
    witnesses = [demo.write(f"{i}.wtns", demo.read("witness.wtns")) for i in range(10)]
    demo.run("prove", "circuit.setup", *witnesses, "--memory-limit", needed, "--insecure-seed", 1)
    assert demo.read("9.proof") == demo.read("witness.proof")


@pytest.mark.parametrize(("size", "value"), [("1K", 1024), ("2KiB", 2048)])
def test_sizes_take_units(demo, size, value):
    demo.refuses(*PROVE, "--memory-limit", size, status=DEVICE, saying=rf"\b{value}\b")


@pytest.fixture
def gpu(cli, tiny_folder):
    """The GPU under test: the one that GPUPROVE_DEVICES names, or else any that works."""
    if DEVICES[0].isdigit():
        return DEVICES
    probe = ("dump", tiny_folder / "circuit.setup", "--poly", "qm", "--devices", 0)
    if not cli.run(*probe, status=(DONE, DEVICE)).stdout:
        pytest.skip("no usable GPU")
    return "0"


CIRCUITS = {
    "eight rows": lambda: squarings(8),
    "no public signals": lambda: random_circuit(1, 100, publics=0),
    "hundreds of public signals": lambda: random_circuit(2, 500, publics=300),
    "thousands of rows": lambda: random_circuit(3, 3000),
}


@pytest.mark.parametrize("name", CIRCUITS)
def test_the_cpu_and_the_gpu_write_the_same_bytes(cli, gpu, name):
    circuit = CIRCUITS[name]()
    r1cs = cli.write("circuit.r1cs", circuit.r1cs())
    witnesses = [cli.write(f"{i}.wtns", circuit.wtns()) for i in range(11)]
    files = []
    for device in ("cpu", gpu):
        cli.run("setup", r1cs, "--insecure-test-srs", "--devices", device)
        for batch in (witnesses[:1], witnesses[1:]):
            cli.run("prove", "circuit.setup", *batch, "--insecure-seed", 5, "--devices", device)
        files.append(cli.snapshot())
    assert files[0] == files[1]
