"""`dump` and `commit --merkle swirl`, against the fixtures' traces and upstream's proofs."""

import pytest

from exported import pack, split, unpack
from program import BAD_FILE, USAGE
from swirl import Fixture, P, in_order
from swirl_proof import spans
from vectors import BABYBEAR

PROOF = ("c.setup", "c.witness")
MIXTURE = Fixture("mixture-3")


def elements(fixture, part):
    """A part of the proof, as values of the extension."""
    return split(unpack("I", bytes(fixture.proof[i] for i in spans(fixture)[part][0])), 4)


def test_the_list_names_traces_stacked_columns_and_rounds(cli):
    MIXTURE.set_up(cli)
    assert cli.run("dump", "c.setup", "--list").lines == [
        "air5.preprocessed0 8 coefficients, 8 values"
    ]
    names = [line.split()[0] for line in cli.run("dump", *PROOF, "--list").lines]
    assert len(names) == len(set(names))
    columns = sum(air["common"] + air["preprocessed"] + sum(air["cached"]) for air in MIXTURE.airs)
    rounds = {"gkr": sum(range(9)), "constraints": 2, "stacking": 9, "whir": 9 + 1}
    for start, count in {
        "air": columns,
        "stacked": 5,
        **{k: 4 * v for k, v in rounds.items()},
    }.items():
        assert sum(name.startswith(start) for name in names) == count


@pytest.mark.parametrize("name", ["mixture-3", "mixture-0"])
def test_traces_and_their_stacking(cli, name):
    fixture = Fixture(name)
    traces = fixture.traces()
    fixture.set_up(cli)
    assert cli.polynomial("air7.common3", *PROOF) == traces[7].common[3]
    assert cli.polynomial("air4.cached0.0", *PROOF) == traces[4].cached[0][0]
    assert cli.polynomial("air5.preprocessed0", "c.setup") == fixture.preprocessed()[5][0]
    cells = []
    for _, trace in in_order(traces):
        gap = [0] * (4 // trace.height - 1)
        cells += [x for column in trace.common for value in column for x in [value, *gap]]
    assert cli.polynomial("stacked0.0", *PROOF) == (cells + [0] * 1024)[:1024]


def test_a_column_has_coefficients_and_cosets(cli):
    MIXTURE.set_up(cli)
    coefficients = cli.polynomial("air0.common1", *PROOF, "--form", "coefficients")
    assert BABYBEAR.values(coefficients, 8) == MIXTURE.traces()[0].common[1]
    coset = cli.polynomial("air0.common1", *PROOF, "--form", "coset")
    assert coset == BABYBEAR.values(coefficients, 8, shift=31)


@pytest.mark.parametrize(
    ("name", "part", "first", "degree"),
    [
        ("gkr3.round1", "GKR rounds", 3 * 4, 3),
        ("constraints.round1", "constraint rounds", 0, 4),
        ("stacking.round8", "stacking rounds", 2 * 7, 2),
        ("whir.round4", "WHIR rounds", 2 * 4, 2),
    ],
)
def test_a_rounds_polynomial_has_the_proofs_values(cli, name, part, first, degree):
    MIXTURE.set_up(cli)
    sent = elements(MIXTURE, part)[first : first + degree]
    for i in (0, 3):
        coefficients = cli.polynomial(f"{name}.{i}", *PROOF, "--form", "coefficients")
        assert len(coefficients) == degree + 1
        assert [BABYBEAR.evaluate(coefficients, x + 1) for x in range(degree)] == [
            value[i] for value in sent
        ]


def test_the_first_round_of_whir_adds_up_to_one_stacked_opening(cli):
    """The value at 0 is not in the proof. With one stacked column, nothing is batched."""
    fixture = Fixture("fib-5")
    coefficients = fixture.set_up(cli).polynomial("whir.round0.2", *PROOF, "--form", "coefficients")
    [opening] = elements(fixture, "stacked openings")
    assert (BABYBEAR.evaluate(coefficients, 0) + BABYBEAR.evaluate(coefficients, 1)) % P == opening[
        2
    ]


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("constraints.round0", "constraint skip"),
        ("stacking.round0", "stacking skip"),
        ("whir.final", "final"),
    ],
)
def test_coefficients_that_the_proof_holds(cli, name, part):
    coefficients = MIXTURE.set_up(cli).polynomial(f"{name}.1", *PROOF, "--form", "coefficients")
    assert coefficients == [value[1] for value in elements(MIXTURE, part)]


@pytest.mark.parametrize("name", ["mixture-0", "mixture-3", "leaf-like", "bn254-random", "fold-1"])
def test_commit_gives_upstreams_roots(cli, name):
    fixture = Fixture(name)
    traces = [trace for _, trace in sorted(fixture.traces().items())]
    common = [column for trace in traces for column in trace.common]
    assert fixture.root_of(cli, common) == fixture.proof[4:36]
    for trace in traces:
        assert [fixture.root_of(cli, part) for part in trace.cached] == trace.roots


def test_commit_takes_whole_traces_as_text(cli):
    fixture = Fixture("fib-5")
    values = [value for column in fixture.traces()[0].common for value in column]
    name = cli.write("trace.txt", "\n".join(map(str, values)).encode())
    [line] = cli.run("commit", *fixture.tree_options(), "--columns", 2, name).lines
    assert pack("I", list(map(int, line.split()))) == fixture.proof[4:36]
    stated = "--lde", 2, "--l-skip", 4, "--n-stack", 2, "--k-whir", 4, "--values"
    command = ("commit", "--merkle", "swirl", name)
    assert cli.run(*command).stdout == cli.run(*command, *stated).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "saying"),
    [
        (["swirl", "--n-stack", 1], USAGE, "--n-stack must be at least 2"),
        (["swirl", "--n-stack", 23], USAGE, r"would have 2\^28 rows"),
        (["swirl", "--l-skip", 7], USAGE, "--l-skip"),
        (["swirl", "--lde", 1], USAGE, "at least 2"),
        (["swirl", "--cap", 2], USAGE, "no --cap"),
        (["boojum", "--k-whir", 2], USAGE, "go with --merkle swirl"),
        (["swirl", "--columns", 3], BAD_FILE, "do not make 3 equal columns"),
        (["swirl", "large"], BAD_FILE, "not below the modulus"),
    ],
)
def test_commit_refuses(cli, arguments, status, saying):
    cli.write("large", pack("I", [1, P]))
    name = cli.write("trace", bytes(256))
    cli.refuses("commit", "--merkle", *arguments, name, status=status, saying=saying)
