"""No element of a proof can change. The proofs of the schemes with pairings are short enough for
the tests of their commands, which change every value."""

import os
import subprocess

import pytest

import boojum
import swirl


def changes_that_pass(cli, fixture):
    fixture.set_up(cli).write("proof", fixture.file("proof.bin"))
    command = [os.environ["GPUPROVE_ELEMENTS"], "c.vk", "proof"]
    return subprocess.check_output(command, cwd=cli.folder).split()


@pytest.mark.parametrize("name", ["work", "bn254-work"])
def test_boojum(cli, name):
    assert not changes_that_pass(cli, boojum.Fixture(name))


@pytest.mark.parametrize("name", ["absent", "parts"])
def test_swirl(cli, name):
    assert not changes_that_pass(cli, swirl.Fixture(name))
