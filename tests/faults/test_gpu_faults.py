"""Machines whose GPU cannot serve. GPUPROVE is linked with tests/emulator, which plays them."""

import re

import pytest

from program import DEVICE, emulating

PROVE = ("prove", "circuit.setup", "witness.wtns", "--insecure-seed", 1, "-o", "out.proof")
MIB = 2**20
# A piped batch has no known end, so it wants a GPU however small its proofs are.
PIPED = ("prove", "circuit.setup", "--batch", "-", "--insecure-seed", 1, "--out-dir", "out")
PATHS = b"witness.wtns\n"


unusable = pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"driver": 0}, "no NVIDIA driver"),
        ({"driver": 11080}, r"driver supports CUDA 11\.8.* needs 13"),
        ({"cards": 0}, "no CUDA-capable device"),
        ({"capability": 75}, r"\(emulator\) has compute capability 7\.5"),
    ],
    ids=["no driver", "an old driver", "no card", "another card"],
)


@unusable
def test_a_named_gpu_is_refused_with_the_cause(tiny, settings, cause):
    tiny.refuses(*PROVE, "--devices", 0, env=emulating(**settings), status=DEVICE, saying=cause)


@unusable
def test_auto_takes_the_cpu_and_gives_the_cause(tiny, settings, cause):
    messages = tiny.run(*PIPED, "--devices", "auto", stdin=PATHS, env=emulating(**settings)).stderr
    assert re.search(f"using the CPU: .*{cause}", messages)
    assert tiny.read("out/witness.proof") == tiny.read("witness.proof")


@unusable
def test_devices_gives_the_cause(cli, settings, cause):
    result = cli.run("devices", env=emulating(**settings))
    assert re.search(cause, result.stdout.decode() + result.stderr)


def test_a_number_beyond_the_last_gpu(tiny):
    saying = "no GPU 2: this machine has 2"
    tiny.refuses(*PROVE, "--devices", 2, env=emulating(cards=2), status=DEVICE, saying=saying)


def test_auto_takes_a_working_gpu_and_writes_what_the_cpu_does(tiny):
    assert "GPU 0 (emulator)" in tiny.run(*PIPED, "--devices", "auto", stdin=PATHS).stderr
    assert tiny.read("out/witness.proof") == tiny.read("witness.proof")


@pytest.mark.parametrize("devices", ["auto", 0])
def test_a_full_gpu_is_refused_with_the_bytes_needed_and_free(tiny, devices):
    saying = r"\(emulator\): not enough memory: \d+ bytes .* needed, but 1048576 .* free"
    full = emulating(free_bytes=MIB)
    tiny.refuses(*PIPED, "--devices", devices, env=full, status=DEVICE, saying=saying)


def test_many_proofs_fit_a_gpu_with_the_room_that_one_asks_for(tiny):
    refusal = tiny.run(*PROVE, "--devices", 0, env=emulating(free_bytes=1), status=DEVICE).stderr
    needed = int(re.search(r"(\d+) bytes \(.*?\) are needed", refusal)[1])
    witnesses = [tiny.write(f"{i}.wtns", tiny.read("witness.wtns")) for i in range(10)]
    crowded = emulating(free_bytes=needed)
    tiny.run("prove", "circuit.setup", *witnesses, "--devices", 0, env=crowded)
    assert tiny.accepts("circuit.vk", "9.proof")


@pytest.mark.parametrize("launches", [1, 10, 25])
@pytest.mark.parametrize(
    "command",
    [PROVE, ("setup", "circuit.r1cs", "--insecure-test-srs"), ("export", "zkey", "circuit.setup")],
    ids=["prove", "setup", "export"],
)
def test_a_gpu_that_fails_midway_is_named(tiny, command, launches):
    saying = r"GPU 0 \(emulator\) failed: unspecified launch failure"
    failing = emulating(launches=launches)
    tiny.refuses(*command, "--devices", 0, env=failing, status=DEVICE, saying=saying)
