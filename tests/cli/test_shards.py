"""Every command gives the same bytes on any number of shards, and under any limit that it accepts.

The shards are all on the device that GPUPROVE_DEVICES names. Meson runs this file against the
checked build.
"""

import json
import shutil

import pytest

import formats
from circuits import Circuit, random_circuit, squarings
from program import DEVICE, INVALID, ROOT, USAGE, Cli, repeated_device
from vectors import BN254, FIELDS, counting_points, raw_points

SETUP = ("setup", "circuit.r1cs", "--insecure-test-srs")
PROVE = ("prove", "circuit.setup", "--insecure-seed", 3)
COUNTS = [1, 2, 3, 4, 8]


def shards(count):
    return ("--devices", repeated_device(count))


def can_spill(count):
    return shards(count) != ("--devices", "cpu")


def run(cli, *command, **options):
    """The run's result, with its report."""
    result = cli.run(*command, "--report", "report.json", **options)
    result.report = cli.read_json("report.json")
    return result


def output_on(cli, count, *command):
    """The output on `count` shards, which the least limit must not change; and both reports."""
    command = (*command, *shards(count))
    limit = cli.least_limit(*command)
    loose, tight = run(cli, *command), run(cli, *command, "--memory-limit", limit)
    assert loose.stdout
    assert tight.stdout == loose.stdout
    assert len(loose.report["shards"]) == count
    assert tight.report["planned_device_bytes"] <= limit
    return loose.stdout, loose.report, tight.report


def expect_the_same_output(cli, *command, counts=(2, 3, 8)):
    expected = output_on(cli, 1, *command)[0]
    for count in counts:
        assert output_on(cli, count, *command)[0] == expected, f"on {count} shards"


@pytest.fixture(scope="module", params=["plonk", "fflonk"])
def proved_folder(request, tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp(request.param))
    cli.set_up(random_circuit(4, 100), "--insecure-test-srs", "--scheme", request.param)
    cli.run(*PROVE, "witness.wtns", *shards(1))
    return cli.folder, request.param


@pytest.fixture
def proved(cli, proved_folder):
    """A circuit with its setup, and witness.proof from one shard."""
    folder, cli.scheme = proved_folder
    shutil.copytree(folder, cli.folder, dirs_exist_ok=True)
    return cli


@pytest.mark.parametrize("count", COUNTS)
def test_a_setup_is_the_same(proved, count):
    command = (*SETUP, "--scheme", proved.scheme, "-o", "-", "--vk", "again.vk")
    assert output_on(proved, count, *command)[0] == proved.read("circuit.setup")
    assert proved.read("again.vk") == proved.read("circuit.vk")


@pytest.mark.parametrize("count", COUNTS)
def test_a_proof_is_the_same(proved, count):
    proof, loose, tight = output_on(proved, count, *PROVE, "witness.wtns", "-o", "-")
    assert proof == proved.read("witness.proof")
    assert (loose["exchanged_bytes"] > 0) == (count > 1)
    assert loose["spilled_bytes"] == 0
    assert (tight["spilled_bytes"] > 0) == can_spill(count)
    assert tight["planned_device_bytes"] < loose["planned_device_bytes"] or not can_spill(count)


@pytest.mark.parametrize("count", [1, 2])
def test_every_limit_above_the_least_serves(proved, count):
    command = (*PROVE, "witness.wtns", "-o", "-", *shards(count))
    least = proved.least_limit(*command)
    proved.refuses(*command, "--memory-limit", least // 2, status=DEVICE, saying=rf"\b{least}\b")
    most = run(proved, *command).report["planned_device_bytes"]
    for extra in (1, most // 16, most // 4, most // 2):
        assert proved.run(*command, "--memory-limit", least + extra).stdout == proved.read(
            "witness.proof"
        )


@pytest.mark.parametrize("scheme", ["plonk", "fflonk"])
def test_a_circuit_with_no_more_rows_than_shards(cli, scheme):
    cli.set_up(squarings(3), "--insecure-test-srs", "--scheme", scheme)
    expect_the_same_output(cli, *PROVE, "witness.wtns", "-o", "-", counts=[8])


@pytest.mark.parametrize("name", ["full", "fflonk-inputs"])
def test_zksync_proofs_are_the_same(cli, name):
    shutil.copytree(ROOT / "testdata/zksync" / name, cli.folder, dirs_exist_ok=True)
    scheme = "zksync-fflonk" if name.startswith("fflonk") else "zksync-plonk"
    cli.run(
        "setup",
        "circuit.circuit",
        "--hints",
        "circuit.hints",
        "--scheme",
        scheme,
        "--insecure-test-srs",
        *shards(3),
    )
    expect_the_same_output(cli, *PROVE, "circuit.witness", "-o", "-", counts=[4])


def test_an_unsatisfied_witness_is_named_on_shards(cli):
    circuit = squarings(40)
    cli.set_up(circuit)
    circuit.values[20] += 1
    wrong = cli.write("wrong.wtns", circuit.wtns())
    saying = rf"constraint {circuit.first_failure()}\b"
    cli.refuses(*PROVE, wrong, *shards(4), status=INVALID, saying=saying)


@pytest.fixture(scope="module", params=["plonk", "fflonk"])
def chains_folder(request, tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp(request.param))
    for root in range(11):
        circuit = Circuit(1, [1, root + 2])
        for wire in range(1, 60):
            circuit.define([(wire, 1)], [(wire, 1), (0, 1)])
        cli.write(f"{root}.wtns", circuit.wtns())
    cli.write("wrong.wtns", formats.wtns([*circuit.values[:-1], 0]))
    cli.set_up(circuit, "--insecure-test-srs", "--scheme", request.param)
    cli.run(*PROVE, *(f"{root}.wtns" for root in range(11)), *shards(1))
    return cli.folder


@pytest.fixture
def chains(cli, chains_folder):
    """N.wtns for N < 11, which all differ, their proofs from one shard, and wrong.wtns."""
    shutil.copytree(chains_folder, cli.folder, dirs_exist_ok=True)
    (cli.folder / "out").mkdir()
    return cli


def batch(count):
    return (*PROVE, *(f"{root}.wtns" for root in range(count)), "--out-dir", "out")


def expect_proofs(cli, count):
    for root in range(count):
        assert cli.read(f"out/{root}.proof") == cli.read(f"{root}.proof"), root


@pytest.mark.parametrize(("count", "proofs"), [(2, 11), (3, 7), (8, 3)])
def test_a_batch_gives_each_device_whole_proofs(chains, count, proofs):
    report = run(chains, *batch(proofs), *shards(count)).report
    expect_proofs(chains, proofs)
    assert report["exchanged_bytes"] == 0
    assert sum(own["planned_device_bytes"] > 0 for own in report["shards"]) == min(count, proofs)


@pytest.mark.parametrize(("count", "proofs"), [(2, 11), (3, 3)])
def test_a_batch_splits_its_proofs_on_request(chains, count, proofs):
    report = run(chains, *batch(proofs), *shards(count), "--split-proofs").report
    expect_proofs(chains, proofs)
    assert report["exchanged_bytes"] > 0


@pytest.mark.parametrize("count", [1, 4])
def test_a_batch_splits_and_spills_when_no_proof_fits_one_device(chains, count):
    command = (*batch(4), *shards(count))
    report = run(chains, *command, "--memory-limit", chains.least_limit(*command)).report
    expect_proofs(chains, 4)
    assert (report["spilled_bytes"] > 0) == can_spill(count)
    assert (report["exchanged_bytes"] > 0) == (count > 1)


@pytest.mark.parametrize("mode", [[], ["--split-proofs"]], ids=["whole", "split"])
def test_a_stream_keeps_its_order_and_outlives_a_wrong_witness(chains, mode):
    names = ["0.wtns", "wrong.wtns", "1.wtns", "2.wtns", "3.wtns"]
    command = (*PROVE, "--batch", "-", "--out-dir", "out", *shards(2), *mode)
    lines = chains.run(*command, stdin="\n".join(names).encode(), status=INVALID).lines
    assert [json.loads(line)["witness"] for line in lines] == names
    assert not (chains.folder / "out/wrong.proof").exists()
    expect_proofs(chains, 4)


@pytest.mark.parametrize(
    ("field", "options"),
    [
        (FIELDS[0], ["--coset", 7]),
        (FIELDS[0], ["--lde", 4, "--columns", 3]),
        (FIELDS[1], ["--inverse", "--coset", 7]),
        (FIELDS[1], ["--columns", 12]),
        (FIELDS[2], ["--lde", 2]),
        (FIELDS[2], ["--inverse", "--columns", 3]),
    ],
    ids=str,
)
def test_ntt(cli, field, options):
    columns = options[-1] if "--columns" in options else 1
    name = cli.write("in.bin", field.raw(field.random(512 * columns)))
    expect_the_same_output(cli, "ntt", "--field", field, name, *options, "-o", "-")


def test_ntt_in_groups_with_a_short_last_one(cli):
    command = ("ntt", "--field", BN254, cli.write("in.bin", BN254.raw(BN254.random(256 * 13))))
    command = (*command, "--columns", 13, "-o", "-", *shards(2))
    least, whole = cli.least_limit(*command), run(cli, *command)
    for eighths in range(1, 8):
        limit = least + whole.report["planned_device_bytes"] * eighths // 8
        assert cli.run(*command, "--memory-limit", limit).stdout == whole.stdout


@pytest.mark.parametrize("length", [1, 1001])
def test_msm(cli, length):
    points = cli.write("points.bin", raw_points((counting_points(50) * length)[:length]))
    expect_the_same_output(cli, "msm", points, cli.write("f.bin", BN254.raw(BN254.random(length))))


@pytest.mark.parametrize("form", [[], ["--values"]], ids=["coefficients", "values"])
def test_commit(tiny, form):
    names = [tiny.write(f"{n}.bin", BN254.raw(BN254.random(n))) for n in (1, 8, 4)]
    expect_the_same_output(tiny, "commit", "--srs", "ceremony.ptau", *form, *names)


def test_spilled_values_cross_to_the_host_only_a_few_times(cli):
    count = 2**17
    cli.write("points.bin", bytes(64 * count))
    cli.write("values.bin", bytes(32 * count))
    command = ("commit", "--srs", "points.bin", "--values", "values.bin")
    assert 0 < output_on(cli, 2, *command)[2]["spilled_bytes"] < 50 * 32 * count


def test_dump(proved):
    command = ("dump", "circuit.setup", "witness.wtns", "--insecure-seed", 3, "--poly", "z")
    expect_the_same_output(proved, *command, "--form", "coset", "--range", "3:70", counts=[3])


def test_export_zkey(proved):
    expect_the_same_output(proved, "export", "zkey", "circuit.setup", "-o", "-", counts=[3, 4])


@pytest.mark.parametrize(
    "devices",
    ["cpu,0", "0,cpu", "0,", ",0", "0,,1", "0;1", "0,-1", "auto,auto", "cpu,cpus", "0," * 8 + "0"],
)
def test_a_bad_list_is_refused(tiny, devices):
    saying = "--devices.*up to 8 that are all cpu or all numbers"
    tiny.refuses(*PROVE, "witness.wtns", "--devices", devices, status=USAGE, saying=saying)


def test_a_missing_gpu_in_a_list_is_an_error(tiny):
    tiny.refuses(*PROVE, "witness.wtns", "--devices", "0,999", status=DEVICE, saying="GPU")


def test_too_little_memory_is_refused_with_both_figures(tiny):
    saying = r"not enough memory: \d+ bytes \(.+\) are needed, but 300 .* under --memory-limit"
    command = (*PROVE, "witness.wtns", *shards(2), "--memory-limit", 300)
    tiny.refuses(*command, status=DEVICE, saying=saying)
