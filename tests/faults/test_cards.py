"""Proofs on several strict cards. GPUPROVE is the checked build, linked with the emulator."""

import pytest

from circuits import squarings
from program import DEVICE, emulating
from swirl import Fixture, fibonacci

PROVE = ("prove", "circuit.setup", "--insecure-seed", 1)


@pytest.fixture(autouse=True)
def four_cards(monkeypatch):
    monkeypatch.setenv("EMULATED_CARDS", "4")


@pytest.mark.parametrize(
    ("devices", "peers", "scheme"),
    [("0,1", 1, "plonk"), ("3,1", 0, "fflonk"), ("0,1,2,3", 0, "plonk"), ("2,1,2", 1, "plonk")],
)
def test_the_cards_write_what_the_cpu_does(cli, devices, peers, scheme):
    srs = ("--insecure-test-srs", "--scheme", scheme)
    cli.set_up(squarings(60), *srs)
    cli.run(*PROVE, "witness.wtns")
    expected = cli.snapshot()
    env = emulating(peers=peers)
    cli.run("setup", "circuit.r1cs", *srs, "--devices", devices, env=env)
    cli.run(*PROVE, "witness.wtns", "--devices", devices, env=env)
    assert cli.snapshot() == expected


def test_two_cards_that_spill(tiny):
    command = (*PROVE, "witness.wtns", "-o", "-", "--devices", "1,2")
    limit = tiny.least_limit(*command)
    proof = tiny.run(*command, "--memory-limit", limit, "--report", "report.json").stdout
    assert proof == tiny.read("witness.proof")
    assert tiny.read_json("report.json")["spilled_bytes"] > 0


@pytest.mark.parametrize("split", [False, True], ids=["whole", "split"])
@pytest.mark.parametrize("devices", ["0,1", "0,1,2,3"])
def test_a_batch(tiny, devices, split):
    witnesses = [
        tiny.write(f"{i}.wtns", tiny.read("witness.wtns")) for i in range(3 if split else 5)
    ]
    mode = ["--split-proofs"] * split
    tiny.run(*PROVE, *witnesses, *mode, "--devices", devices, "--report", "report.json")
    assert {tiny.read(f"{i}.proof") for i in range(len(witnesses))} == {tiny.read("witness.proof")}
    assert (tiny.read_json("report.json")["exchanged_bytes"] > 0) == split


@pytest.mark.parametrize("launches", [2, 31, 150, 400])
def test_a_card_that_fails_midway_stops_them_all(tiny, launches):
    env = emulating(launches=launches)
    saying = r"GPU [12] \(emulator\) failed: unspecified launch failure"
    tiny.refuses(*PROVE, "witness.wtns", "--devices", "1,2", env=env, status=DEVICE, saying=saying)


def test_a_list_that_names_a_card_too_many(tiny):
    saying = "no GPU 4: this machine has 4"
    tiny.refuses(*PROVE, "witness.wtns", "--devices", "3,4", status=DEVICE, saying=saying)


def test_a_batch_leaves_out_a_full_card(tiny):
    witnesses = [tiny.write(f"{i}.wtns", tiny.read("witness.wtns")) for i in range(3)]
    env = emulating(full_card=1)
    result = tiny.run(*PROVE, *witnesses, "--devices", "0,1,2", "--report", "report.json", env=env)
    assert "left out 1 of 3 devices: GPU 1" in result.stderr
    assert {tiny.read(f"{i}.proof") for i in range(3)} == {tiny.read("witness.proof")}
    assert tiny.read_json("report.json")["exchanged_bytes"] == 0


@pytest.mark.parametrize("order", ["sSs", "Sss"])
def test_each_card_spills_for_its_own_swirl_segments(cli, order):
    fixture = Fixture("absent")
    fixture.set_up(cli)
    heights = {"s": 2, "S": 1024}
    for i, size in enumerate(order):
        cli.write(f"{i}", fixture.witness_of({k: fibonacci(heights[size]) for k in range(4)}))
    limit = cli.least_limit("prove", "c.setup", order.index("S"), "--devices", "0")
    command = ("prove", "c.setup", 0, 1, 2, "--devices", "0,1", "--memory-limit", limit, "-v")
    log = cli.run(*command).stderr
    assert "take whole proofs in turn" in log
    assert "spilling" in log
