"""Every seed, and the same few changes to each, through the fuzzer's targets."""

import os
import subprocess

import pytest

from program import TIMEOUT
from seeds import write_seeds

ROUNDS = {"read": 10, "verify": 10, "prove": 5, "command": 10}


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seeds")
    write_seeds(folder)
    return folder


@pytest.mark.parametrize("target", ROUNDS)
def test_no_finding(seeds, tmp_path, target):
    bundles = sorted((seeds / target).iterdir())
    assert len(bundles) > 20
    asan = os.environ.get("ASAN_OPTIONS", "") + ":allocator_may_return_null=1"
    result = subprocess.run(
        [os.environ["GPUPROVE_FUZZ"], str(ROUNDS[target]), *bundles],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path), "OMP_NUM_THREADS": "1", "ASAN_OPTIONS": asan},
        stderr=subprocess.PIPE,
        timeout=TIMEOUT,
    )
    report = result.stderr[-6000:].decode(errors="replace")
    assert result.returncode == 0, f"on {tmp_path / 'last-input'}:\n{report}"
