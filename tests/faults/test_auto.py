"""Which device `--devices auto` takes. GPUPROVE is linked with tests/emulator.

Its card is full here, so a job that takes it is refused at once, however large it is."""

import pytest

from boojum import Fixture
from circuits import squarings
from program import BAD_FILE, DEVICE, emulating

AUTO = ("--devices", "auto", "--threads", 1)
FULL = emulating(free_bytes=1)
SMALL = "using the CPU: it should finish before a GPU"


def takes_the_gpu(cli, *command, env=FULL, **options):
    messages = cli.run(*command, *AUTO, env=env, status=DEVICE, **options).stderr
    return "GPU 0 (emulator)" in messages


def listed(cli, witness, count):
    """Only the first is there to be proved."""
    return cli.write("list", "\n".join([witness] + ["absent"] * (count - 1)).encode())


@pytest.mark.parametrize(
    "line",
    [
        "setup circuit.r1cs --srs ceremony.ptau",
        "setup circuit.zkey",
        "prove circuit.setup witness.wtns",
        "prove circuit.setup --batch list",
        "dump circuit.setup witness.wtns --list",
        "dump circuit.setup witness.wtns --poly z",
        "export zkey circuit.setup -o out.zkey",
        "ntt --field bn254 zeros",
        "msm circuit.setup zeros",
        "commit --merkle boojum zeros",
        "commit --merkle swirl zeros",
    ],
)
def test_a_tiny_job_takes_the_cpu_and_says_so_only_under_v(tiny, line):
    tiny.write("zeros", bytes(256))
    listed(tiny, "witness.wtns", 1)
    assert SMALL in tiny.run(*line.split(), *AUTO, "-v", env=FULL).stderr
    assert "using the CPU" not in tiny.run(*line.split(), *AUTO, env=emulating(cards=0)).stderr


@pytest.mark.parametrize(
    ("line", "size"),
    [
        ("ntt --field bn254 --lde 1048576 zeros", 256),
        ("msm points zeros", 8 << 20),
        ("commit --merkle boojum --lde 1024 zeros", 1 << 15),
        ("commit --merkle swirl --n-stack 18 zeros", 256),
    ],
)
def test_a_large_kernel_takes_the_gpu(cli, line, size):
    cli.write("zeros", bytes(size))
    cli.write("points", bytes(2 * size))
    assert takes_the_gpu(cli, *line.split())


def test_a_large_setup_takes_the_gpu(cli):
    r1cs = cli.write("circuit.r1cs", squarings(9000).r1cs())
    assert takes_the_gpu(cli, "setup", r1cs, "--insecure-test-srs")


def test_long_and_piped_batches_of_tiny_proofs_take_the_gpu(tiny):
    assert takes_the_gpu(tiny, "prove", "circuit.setup", "--batch", "-", stdin=b"witness.wtns\n")
    assert takes_the_gpu(
        tiny, "prove", "circuit.setup", "--batch", listed(tiny, "witness.wtns", 200)
    )


def test_a_stark_counts_on_compiling_until_the_cache_knows_it(cli, tmp_path_factory):
    Fixture("lookup").set_up(cli)
    env = FULL | {"XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}
    batch = ("prove", "c.setup", "--batch", listed(cli, "c.witness", 60))
    assert "first compile" in cli.run(*batch, *AUTO, "-v", env=env, status=BAD_FILE).stderr
    assert takes_the_gpu(cli, *batch, env=env)
    assert SMALL in cli.run("prove", "c.setup", "c.witness", *AUTO, "-v", env=env).stderr


def test_a_long_proof_of_work_takes_the_gpu(cli):
    fixture = Fixture("bn254-work")
    more = {key: fixture.description[key] + 20 for key in ("security_level", "pow_bits")}
    fixture.write_circuit(cli, fixture.circuit.described(**more))
    cli.run("setup", "c.circuit", "--hints", "c.hints")
    assert takes_the_gpu(cli, "prove", "c.setup", "c.witness")
