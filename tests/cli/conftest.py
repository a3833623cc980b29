import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("program")

import formats  # noqa: E402
from bn254 import R  # noqa: E402
from circuits import SQUARE, Circuit  # noqa: E402
from program import DEMO, PROGRAM, TINY, Cli  # noqa: E402


def pytest_configure():
    if not PROGRAM.is_file():
        raise pytest.UsageError(f"cannot find {PROGRAM}; build it, or name it in GPUPROVE")


@pytest.fixture
def cli(tmp_path):
    """The program in an empty folder."""
    return Cli(tmp_path)


def _proved(tmp_path_factory, source, *srs):
    cli = Cli(tmp_path_factory.mktemp(source.name))
    shutil.copytree(source, cli.folder, dirs_exist_ok=True)
    cli.run("setup", "circuit.r1cs", *srs)
    cli.run("prove", "circuit.setup", "witness.wtns", "--insecure-seed", 1)
    return cli.folder


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return _proved(tmp_path_factory, TINY, "--srs", "ceremony.ptau")


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    return _proved(tmp_path_factory, DEMO, "--insecure-test-srs")


@pytest.fixture
def tiny(cli, tiny_folder):
    """testdata/tiny, with circuit.setup and circuit.vk from its ceremony and a witness.proof.

    The proof's seed is 1. key.json, proof.json and public.json are snarkjs's.
    """
    shutil.copytree(tiny_folder, cli.folder, dirs_exist_ok=True)
    return cli


@pytest.fixture
def demo(cli, demo_folder):
    """testdata/demo, with the same three files made from the test SRS."""
    shutil.copytree(demo_folder, cli.folder, dirs_exist_ok=True)
    return cli


@pytest.fixture
def squares(cli):
    """A setup that proves a square root, the witnesses N.wtns for N < 12, and wrong.wtns."""
    cli.set_up(Circuit(1, [1, 0, 0], SQUARE))
    for root in range(12):
        cli.write(f"{root}.wtns", formats.wtns([1, root**2, root]))
    cli.write("wrong.wtns", formats.wtns([1, R - 1, 1]))
    return cli


@pytest.fixture
def ceremonies():
    """The folder of the Hermez ceremony files."""
    if not os.environ.get("GPUPROVE_TEST_DATA"):
        pytest.skip("GPUPROVE_TEST_DATA is unset")
    return Path(os.environ["GPUPROVE_TEST_DATA"]).resolve() / "ptau"
