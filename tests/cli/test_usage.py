"""Arguments, messages and reports."""

import pytest

from program import BAD_FILE, USAGE

COMMANDS = ["setup", "prove", "verify", "dump", "export", "ntt", "msm", "commit", "devices"]
PROVE = "prove circuit.setup witness.wtns"
PROOF_STAGES = [
    "read witness",
    "upload witness",
    "wires",
    "grand product",
    "quotient",
    "evaluations",
    "openings",
    "self-check",
    "write proof",
]


def test_help_names_every_command(cli):
    text = cli.run("--help").stdout.decode()
    assert [command for command in COMMANDS if command not in text] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(cli, command):
    assert f"gpuprove {command}" in cli.run(command, "--help").stdout.decode()


@pytest.mark.parametrize(
    "line",
    [
        "",
        "frobnicate",
        "setup",
        "setup circuit.r1cs circuit.r1cs --insecure-test-srs",
        "setup circuit.r1cs --srs ceremony.ptau --insecure-test-srs",
        "setup circuit.r1cs --insecure-test-srs --scheme groth16",
        "setup circuit.zkey --insecure-test-srs",
        "prove circuit.setup",
        f"{PROVE} --frobnicate",
        f"{PROVE} --srs ceremony.ptau",
        f"{PROVE} --devices cpu -o",
        f"{PROVE} -o a.proof --out-dir .",
        f"{PROVE} other.wtns -o a.proof",
        f"{PROVE} other.wtns --public a.json",
        f"{PROVE} --threads many",
        f"{PROVE} --threads -1",
        f"{PROVE} --threads 2x",
        f"{PROVE} --memory-limit lots",
        f"{PROVE} --memory-limit -1",
        f"{PROVE} --memory-limit 99999999999999999999G",
        f"{PROVE} --insecure-seed x",
        f"{PROVE} --devices abacus",
        "verify circuit.vk",
        "verify circuit.vk proof.json public.json public.json",
        "verify key.json proof.json",
        "dump",
        "dump circuit.setup --list --poly qm",
        "dump circuit.setup --poly qm --form sideways",
        "dump circuit.setup --poly qm --range 1",
        "dump circuit.setup --poly qm --range 3:1",
        "dump circuit.setup --poly qm --range 0:9",
        "dump circuit.setup --poly qm --form coset --coset 0",
        "dump circuit.setup --poly nothing",
        "dump circuit.setup --poly z",
        "export",
        "export calldata",
        "export calldata proof.json",
        "export yaml witness.proof",
        "devices extra",
    ],
)
def test_wrong_usage(tiny, line):
    tiny.refuses(*line.split(), status=USAGE)


def test_there_is_no_default_srs(tiny):
    tiny.refuses("setup", "circuit.r1cs", status=USAGE, saying="--srs.*--insecure-test-srs")


@pytest.mark.parametrize(
    "line",
    [
        "setup missing --insecure-test-srs",
        "setup circuit.r1cs --srs missing",
        "prove missing witness.wtns",
        "prove circuit.setup missing",
        "prove circuit.setup --batch missing",
        "verify missing witness.proof",
        "verify circuit.vk missing",
        "verify key.json proof.json missing",
        "dump missing",
        "export json missing",
    ],
)
def test_a_missing_file_is_named(tiny, line):
    tiny.refuses(*line.split(), status=BAD_FILE, saying="missing")


@pytest.mark.parametrize(
    "line",
    [
        "--insecure-seed 1 -o out circuit.setup witness.wtns",
        "circuit.setup -o out witness.wtns --insecure-seed=1",
        "circuit.setup witness.wtns --threads 1 --insecure-seed 1 -o out",
    ],
)
def test_options_stand_anywhere(tiny, line):
    tiny.run("prove", *line.split())
    assert tiny.read("out") == tiny.read("witness.proof")


@pytest.mark.parametrize("line", ["setup circuit.r1cs --srs ceremony.ptau", PROVE])
def test_messages_follow_the_verbosity_and_stay_off_standard_output(tiny, line):
    quiet, usual, verbose = (tiny.run(*line.split(), *flag) for flag in (["-q"], [], ["-v"]))
    assert quiet.stderr == ""
    assert len(verbose.stderr) > len(usual.stderr)
    assert quiet.stdout == usual.stdout == verbose.stdout == b""
    assert "\r" not in verbose.stderr, "a progress bar belongs on a terminal only"


def test_errors_survive_quiet(cli):
    cli.refuses("dump", "missing", "-q", status=BAD_FILE, saying="missing")


def test_verbose_shows_memory_and_then_the_stages(tiny):
    log = tiny.run(*PROVE.split(), "-v").stderr
    assert log.index("memory") < log.index("grand product") < log.index("quotient")


@pytest.mark.parametrize("line", ["setup circuit.zkey", PROVE, "verify circuit.vk witness.proof"])
def test_report(tiny, line):
    tiny.run(*line.split(), "--report", "report.json")
    report = tiny.read_json("report.json")
    assert report["command"] == line.split()[0]
    assert report["peak_host_bytes"] > 0
    assert {"device", "seconds", "peak_device_bytes", "planned_device_bytes"} < report.keys()
    assert all(stage["name"] and stage["seconds"] >= 0 for stage in report["stages"])


def test_report_has_the_stages_of_each_proof(tiny):
    tiny.write("second.wtns", tiny.read("witness.wtns"))
    tiny.run(*PROVE.split(), "second.wtns", "--report", "report.json")
    stages = tiny.read_json("report.json")["stages"]
    for proof in (0, 1):
        assert [stage["name"] for stage in stages if stage.get("proof") == proof] == PROOF_STAGES
    assert "read setup" in [stage["name"] for stage in stages if "proof" not in stage]
