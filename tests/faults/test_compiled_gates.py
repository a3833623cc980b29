"""Boojum and SWIRL on emulated cards, whose kernels are compiled and cached as a GPU's are."""

import subprocess

import pytest

import boojum
import swirl
from boojum import PROVE
from program import DEVICE, DONE, TIMEOUT, emulating


def machine(cache, **settings):
    return emulating(**settings) | {"XDG_CACHE_HOME": str(cache)}


def set_up_boojum(cli):
    boojum.Fixture("lookup").set_up(cli)


def set_up_swirl(cli):
    """One small AIR, with the fewest rows that are not left to the interpreter."""
    fixture = swirl.Fixture("fib-5")
    cli.write("c.circuit", bytes(fixture.circuit.described(n_stack=11)))
    cli.write("c.witness", fixture.witness_of({0: swirl.fibonacci(2**13)}))
    cli.run(*swirl.SETUP)


@pytest.mark.parametrize("set_up", [set_up_boojum, set_up_swirl])
def test_kernels_are_compiled_once_and_again_if_damaged(cli, tmp_path_factory, set_up):
    cache = tmp_path_factory.mktemp("cache")
    set_up(cli)
    expected = cli.run(*PROVE, "--devices", "cpu", "-o", "-").stdout

    def proves(devices, **settings):
        cli.run(*PROVE, "--devices", devices, env=machine(cache, cards=2, **settings))
        return cli.read("c.proof") == expected

    # Two provers share the cold cache, and the proof's name.
    rival_line = cli.command(*PROVE, "--devices", 0)
    with subprocess.Popen(rival_line, cwd=cli.folder, env=machine(cache)) as rival:
        assert proves("0,1")
        assert rival.wait(TIMEOUT) == DONE
    assert {path.suffix for path in (cache / "gpuprove").iterdir()} == {".kernel"}
    assert proves("1", no_compiler=1)
    smallest = min((cache / "gpuprove").iterdir(), key=lambda path: path.stat().st_size)
    smallest.write_bytes(b"x" + smallest.read_bytes()[1:])
    without = machine(cache, no_compiler=1)
    cli.refuses(*PROVE, "--devices", 0, env=without, status=DEVICE, saying="there is no compiler")
    assert proves("0")


def test_circom_needs_no_compiler(tiny, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    line = ("prove", "circuit.setup", "witness.wtns", "--insecure-seed", 1, "-o", "out.proof")
    tiny.run(*line, "--devices", 0, env=machine(cache, no_compiler=1))
    assert tiny.read("out.proof") == tiny.read("witness.proof")
    assert not list(cache.iterdir())
