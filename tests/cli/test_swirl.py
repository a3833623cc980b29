"""SWIRL's setup and prover, against the keys and proofs of upstream's CPU prover."""

import json
import random
import re
import subprocess

import pytest

from program import BAD_FILE, DEVICE, DRIVER_BYTES, INVALID, USAGE, repeated_device
from swirl import NAMES, PROVE, SETUP, Fixture, P, Trace, fibonacci

FIRST, TWO = repeated_device(1), repeated_device(2)
MIXTURE = Fixture("mixture-3")


def stages(cli, name):
    """The proofs that had a stage of this name, in report.json."""
    return [s.get("proof") for s in cli.read_json("report.json")["stages"] if s["name"] == name]


@pytest.mark.parametrize("name", NAMES)
def test_keys_and_proofs_equal_upstream(cli, name):
    fixture = Fixture(name)
    fixture.set_up(cli).run(*PROVE, "--public", "public.json")
    assert cli.body("c.vk") == fixture.file("vk.bin")
    assert cli.body("c.proof") == fixture.proof
    traces = sorted(fixture.traces().items())
    assert cli.read_json("public.json") == [str(x) for _, trace in traces for x in trace.public]
    assert cli.accepts("c.vk", "c.proof", "public.json")


def test_only_upstreams_encoding_is_exported(cli):
    MIXTURE.set_up(cli).run(*PROVE)
    assert cli.run("export", "native", "c.proof").stdout == MIXTURE.proof
    assert cli.run("export", "native", "c.setup").stdout == MIXTURE.file("vk.bin")
    cli.refuses("export", "json", "c.vk", status=USAGE, saying="key has no JSON form")
    cli.refuses("export", "bincode", "c.proof", status=USAGE, saying="export it as native")
    cli.refuses("export", "calldata", "c.proof", status=USAGE, saying="has no contract")
    cli.refuses(*PROVE, "-o", "proof.json", status=USAGE, saying="proof.json: .* no JSON form")
    cli.refuses(*SETUP, "--vk", "key.json", status=USAGE, saying="key.json: .* no JSON form")
    cli.refuses(*SETUP, "--insecure-test-srs", status=USAGE, saying="needs no SRS")
    cli.refuses(*SETUP, "--hints", "c.witness", status=USAGE, saying="needs no hint file")


def test_the_report_times_each_stage(cli):
    MIXTURE.set_up(cli).run(*PROVE, "--report", "report.json")
    for name in [
        "upload and commit",
        "GKR",
        "constraints",
        "stacking",
        "WHIR",
        "self-check",
    ]:
        assert stages(cli, name) == [0]


def test_only_an_idle_prover_commits_during_the_upload(cli):
    MIXTURE.set_up(cli).write("other", MIXTURE.file("witness"))
    common = ("prove", "c.setup", "--devices", FIRST, "--report", "report.json")
    cli.run(*common, "c.witness", "other")
    assert stages(cli, "upload witness") == stages(cli, "commit") == [0, 1]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = cli.command(*common, "--batch", "-")
    with subprocess.Popen(command, cwd=cli.folder, text=True, **pipes) as process:
        for name in "c.witness", "other":
            print(name, file=process.stdin, flush=True)
            assert cli.body(json.loads(process.stdout.readline())["proof"]) == MIXTURE.proof
    assert stages(cli, "upload and commit") == [0, 1]


@pytest.mark.parametrize("devices", [TWO, repeated_device(3)])
def test_several_devices_write_the_same_bytes(cli, devices):
    fixture = Fixture("degree-5")
    fixture.write(cli).run(*SETUP, "--devices", devices)
    names = [cli.write(name, fixture.file("witness")) for name in "abde"]
    cli.run(*PROVE, "--devices", devices)
    assert "in turn" in cli.run("prove", "c.setup", *names, "--devices", devices, "-v").stderr
    assert {cli.body(f"{name}.proof") for name in "abcde"} == {fixture.proof}


def test_every_strategy_writes_the_same_bytes(cli):
    """Each run's limit is just below what the last one took."""
    fixture = Fixture("degree-5")
    command = (*PROVE, fixture.set_up(cli).write("d.witness", fixture.file("witness")))
    least = cli.least_limit(*command)
    strategies, limit = set(), 1 << 40
    while limit >= least and len(strategies) < 4:
        log = cli.run(*command, "--memory-limit", limit, "-v", "--report", "report.json").stderr
        strategies.add(re.search("codewords are.*", log)[0])
        assert cli.body("c.proof") == cli.body("d.proof") == fixture.proof
        limit = cli.read_json("report.json")["planned_device_bytes"] + DRIVER_BYTES - 1
    assert len(strategies) >= 3

    command = (*PROVE, "--devices", TWO)
    cli.run(*command, "--memory-limit", cli.least_limit(*command), "--report", "report.json")
    assert cli.read_json("report.json")["spilled_bytes"]
    assert cli.body("c.proof") == fixture.proof


def messages(rng, log_height):
    """For the fixtures `interactions` and `cached`: a sender's counts and values, of which the
    receiver has the first and then repeats of it with a count of 0."""
    values, counts = ([rng.randrange(P) for _ in range(2**log_height)] for _ in range(2))
    return [counts, values], [counts + [0] * len(counts), values + values]


def segments_of_many_shapes(cli):
    """The fourth is the first to need more than one stacked column."""
    fixture, rng = Fixture("interactions"), random.Random(1)
    fixture.set_up(cli)
    for i, log_height in enumerate([0, 7, 3, 9, 1, 9, 8]):
        sent, received = messages(rng, log_height)
        yield cli.write(f"{i}", fixture.witness_of({0: Trace(sent), 1: Trace(received)}))


@pytest.mark.parametrize("devices", [FIRST, TWO])
@pytest.mark.parametrize("tight", [False, True])
def test_a_batch_of_many_shapes_writes_what_single_runs_do(cli, devices, tight):
    names = list(segments_of_many_shapes(cli))
    for name in names:
        cli.run("prove", "c.setup", name)
    limit = ["--memory-limit", cli.least_limit("prove", "c.setup", "3")] if tight else []
    command = ("prove", "c.setup", "--batch", "-", "--out-dir", "batch", "--devices", devices)
    log = cli.run(*command, *limit, "-v", stdin="\n".join(names).encode()).stderr
    grown = re.findall(r"(\d) needs more memory", log)
    assert "3" in grown
    assert tight or devices == TWO or grown[-1] == "3"
    for name in names:
        assert cli.body(f"batch/{name}.proof") == cli.body(f"{name}.proof")


@pytest.mark.parametrize("devices", [[FIRST], [TWO, "--split-proofs"]])
def test_a_proof_that_outgrows_the_plan_is_made_again(cli, devices):
    """Both have one stacked column, so the second is begun. Two shards under a limit spill."""
    fixture = Fixture("mixture-0")
    command = ("prove", "c.setup", "small", "c.witness", "--devices", *devices)
    fixture.set_up(cli).write("small", fixture.witness_of({0: fixture.traces()[0]}))
    tight = cli.least_limit("prove", "c.setup", "c.witness", "--devices", *devices)
    for limit in [1 << 40, tight]:
        log = cli.run(*command, "--memory-limit", limit, "-v").stderr
        assert "c.witness needs more memory" in log
        assert cli.body("c.proof") == fixture.proof


def test_a_segment_beyond_the_limit_ends_the_batch(cli):
    names = list(segments_of_many_shapes(cli))
    limit = cli.least_limit("prove", "c.setup", "3") - 1
    log = cli.run("prove", "c.setup", *names, "--memory-limit", limit, status=DEVICE).stderr
    assert re.search(f"error: 3: .*not enough memory: {limit + 1} bytes", log)
    assert {path.stem for path in cli.folder.glob("*.proof")} == set("012")


def test_airs_come_and_go_in_a_batch(cli):
    fixture, rng = Fixture("absent"), random.Random(2)
    fixture.set_up(cli)
    for name in "abdefg":
        present = rng.sample(range(10), rng.randint(1, 10))
        traces = {i: fibonacci(2 ** rng.randrange(11), rng.randrange(P)) for i in present}
        cli.write(name, fixture.witness_of(traces))
    cli.run("prove", "c.setup", *"abdefg", "c.witness")
    assert all(cli.accepts("c.vk", f"{name}.proof") for name in "abdefg")
    assert cli.body("c.proof") == fixture.proof


def test_a_cached_trace_is_committed_only_when_it_changes(cli):
    fixture = Fixture("cached")
    fixture.set_up(cli)
    pair = messages(random.Random(3), 4)
    other = {
        i: Trace([counts], [[values]], [fixture.root_of(cli, [values])])
        for i, (counts, values) in enumerate(pair)
    }
    files = [fixture.file("witness"), fixture.witness_of(other)]
    names = [cli.write(f"{i}", files[which]) for i, which in enumerate([1, 1, 0, 0, 0, 1])]
    cli.run("prove", "c.setup", *names, "--devices", FIRST, "--report", "report.json")
    assert set(stages(cli, "commit to cached parts")) == {0, 2, 5}
    assert cli.body("2.proof") == cli.body("4.proof") == fixture.proof
    assert cli.body("0.proof") == cli.body("1.proof") == cli.body("5.proof")


@pytest.mark.parametrize("devices", [FIRST, TWO])
def test_a_bad_witness_fails_alone_in_a_batch(cli, devices):
    MIXTURE.set_up(cli)
    for name in "abd":
        cli.write(name, MIXTURE.file("witness"))
    traces = MIXTURE.traces()
    traces[0].public[2] += 1
    cli.write("unsatisfied", MIXTURE.witness_of(traces))
    traces[3].roots[0] = bytes(32)
    cli.write("root", MIXTURE.witness_of(traces))
    command = ("prove", "c.setup", "--batch", "-", "--devices", devices)
    result = cli.run(*command, stdin=b"c.vk\nroot\na\nunsatisfied\nb\nroot\nd\n", status=BAD_FILE)
    statuses = [json.loads(line)["status"] for line in result.lines]
    assert statuses == [BAD_FILE, BAD_FILE, 0, INVALID, 0, BAD_FILE, 0]
    assert {cli.body(f"{name}.proof") for name in "abd"} == {MIXTURE.proof}


@pytest.mark.parametrize("name", ["mixture-3", "mixture-0", "degree-5", "bn254-random", "cached"])
def test_a_changed_cell_is_named_as_a_naive_check_names_it(cli, name):
    fixture, rng, faults = Fixture(name), random.Random(name), []
    fixture.set_up(cli)
    assert fixture.fault(fixture.traces()) is None
    for i in range(8):
        traces = fixture.traces()
        trace = rng.choice([trace for trace in traces.values() if trace.common])
        rng.choice(trace.common)[rng.randrange(trace.height)] = 1234567891
        cli.write(f"{i}", fixture.witness_of(traces))
        faults.append(fixture.fault(traces))
    listed = "\n".join(map(str, range(8))).encode()
    result = cli.run("prove", "c.setup", "--batch", "-", stdin=listed, status=INVALID)
    for i, (fault, line) in enumerate(zip(faults, map(json.loads, result.lines), strict=True)):
        assert line["status"] == (INVALID if fault else 0)
        assert not fault or line["error"].startswith(f"{i}: {fault}")
        assert (cli.folder / f"{i}.proof").exists() != bool(fault)
    assert "1234567891" not in result.stderr


def test_the_first_failing_row_of_a_long_trace_is_named(cli):
    fixture, trace = Fixture("absent"), fibonacci(1024)
    trace.common[0][700] = trace.common[0][333] = 0
    fixture.set_up(cli).write("c.witness", fixture.witness_of({4: trace, 1: fibonacci(1)}))
    saying = r"AIR 4 \(FibonacciAir\), row 332: constraint"
    cli.refuses(*PROVE, "--threads", 3, status=INVALID, saying=saying)
