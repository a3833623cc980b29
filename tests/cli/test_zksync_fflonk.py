"""zksync-fflonk against upstream's files and a real proof."""

import json
from math import prod

import pytest

import formats
from assembly import NONE, PROVE, SETUP, copy_fixture, scalars, write_files
from bn254 import G1, Q, R, evaluate, multiply
from container import Container
from formats import u32
from program import BAD_FILE, INVALID, USAGE, repeated_device
from records import limbs, number, variants

SHAPES = ["fflonk-plain", "fflonk-inputs"]
FILES = ("key.json", "proof.json")
TAU = 42


@pytest.fixture
def plain(cli):
    copy_fixture(cli, "fflonk-plain")
    return cli


@pytest.fixture(params=["fflonk-inputs", "real"])
def upstream(request, cli):
    """key.json and proof.json, of a fixture or a real pair for 2^23 rows."""
    if request.param == "real":
        folder = request.getfixturevalue("ceremonies").with_name("zksync")
        cli.write("key.json", (folder / "fflonk_vk.json").read_bytes())
        cli.write("proof.json", (folder / "fflonk_proof.json").read_bytes())
    else:
        copy_fixture(cli, request.param)
    return cli


def cubes(log_rows, inputs=1):
    """The three files of a circuit whose two rows after the inputs cube variable 0."""
    description = {"log_rows": log_rows, "inputs": inputs, "gates": ["main3"]}
    patterns = {"qa": (2, 0), "qb": (0, 0), "qc": (0, 2), "qab": (0, 1), "qconst": (0, 0)}
    circuit = {
        "description": json.dumps(description).encode(),
        "constants": scalars([0, 1, R - 1]),
        "rows": u32(*[0] * inputs, 1, 1),
        **{f"patterns.{name}": u32(*indices) for name, indices in patterns.items()},
    }
    rows = [(0, NONE, NONE)] * inputs + [(0, 0, 1), (0, 1, 2)]
    hints = {f"hints.{name}": u32(*(row[j] for row in rows)) for j, name in enumerate("abc")}
    return (
        Container("circuit", "zksync-fflonk", circuit),
        Container("hints", "zksync-fflonk", {"description": b'{"variables": 3}', **hints}),
        Container("witness", "zksync-fflonk", {"values": scalars([5, 25, 125])}),
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_keys_and_proofs_equal_upstreams(cli, shape):
    copy_fixture(cli, shape)
    cli.run(*SETUP)
    cli.run(*PROVE)
    for ours, theirs in [("circuit.vk", "key"), ("circuit.proof", "proof")]:
        assert cli.body(ours) == cli.read(f"{theirs}.json")
        assert cli.run("export", "bincode", ours).stdout == cli.read(f"{theirs}.bincode")
    assert cli.run("export", "native", "circuit.vk").stdout == cli.read("key.bin")
    assert cli.accepts("circuit.setup", "circuit.proof")


@pytest.mark.parametrize("shape", SHAPES)
def test_upstreams_files_verify_and_translate(cli, shape):
    copy_fixture(cli, shape)
    for key, proof in [("key.bin", "proof.json"), ("key.bincode", "proof.bincode")]:
        assert cli.accepts(key, proof)
        assert cli.run("export", "json", key).stdout == cli.read("key.json")
        assert cli.run("export", "json", proof).stdout == cli.read("proof.json")


def test_every_plan_gives_upstreams_proof(cli):
    copy_fixture(cli, "fflonk-inputs")
    cli.run(*SETUP)
    cli.run(*PROVE, "--report", "report.json")
    tight = cli.least_limit(*PROVE, "-o", "-")
    plans = [("--devices", repeated_device(count)) for count in (2, 4, 8)]
    for plan in [*plans, ("--memory-limit", tight)]:
        assert formats.unzstd(cli.run(*PROVE, *plan, "-o", "-").stdout) == cli.read("proof.json")
    batch = ("prove", "circuit.setup", "--batch", "-", "--out-dir", "warm", "-v")
    assert "cosets are kept" in cli.run(*batch, stdin=b"circuit.witness\n").stderr
    assert cli.body("warm/circuit.proof") == cli.read("proof.json")


@pytest.mark.parametrize("log_rows", [2, 3])
def test_the_smallest_domains(cli, log_rows):
    write_files(cli, *cubes(log_rows))
    cli.run(*SETUP)
    cli.run(*PROVE, "--public", "public.json")
    assert cli.read_json("public.json") == ["5"]
    assert cli.accepts("circuit.vk", "circuit.proof")


@pytest.mark.parametrize(("values", "row"), [([5, 26, 130], 1), ([5, 25, 126], 2)])
def test_an_unsatisfied_gate_is_named_by_row(cli, values, row):
    circuit, hints, witness = cubes(3)
    write_files(cli, circuit, hints, witness.changed("values", scalars(values)))
    cli.run(*SETUP)
    cli.refuses(*PROVE, status=INVALID, saying=rf"circuit.witness: .*main gate on row {row}\b")


@pytest.mark.parametrize(
    ("shape", "saying"), [((24, 1), r"2\^24 rows.*at most 2\^23"), ((3, 0), "no public input")]
)
def test_circuits_that_upstream_refuses(cli, shape, saying):
    write_files(cli, *cubes(*shape))
    cli.refuses(*SETUP, status=BAD_FILE, saying=f"circuit.circuit: .*{saying}")


def test_encodings_that_upstream_lacks(plain):
    plain.run(*SETUP)
    plain.refuses("export", "zkey", "circuit.setup", status=USAGE, saying="no .zkey")
    plain.refuses("export", "native", "proof.json", status=USAGE, saying="native")


def test_the_dumped_polynomials_are_those_committed_and_opened(plain):
    plain.run(*SETUP)
    names = "qa qb qc qab qconst s1 s2 s3 c0 pi a b c t0 c1 z t1 t2 c2 w1 w2"
    listed = plain.run("dump", *PROVE[1:], "--list").lines
    assert " ".join(line.split()[0] for line in listed) == names
    points = [plain.read_json("key.json")["c0"], *plain.read_json("proof.json")["commitments"]]
    for name, point in zip(["c0", "c1", "c2", "w1", "w2"], points, strict=True):
        coefficients = plain.polynomial(name, *PROVE[1:], "--form", "coefficients")
        x, y = multiply(G1, evaluate(coefficients, TAU))
        assert (x.real, y.real) == (number(point["x"]), number(point["y"])), name


def test_calldata_is_the_inputs_and_then_24_words(upstream):
    proof = upstream.read_json("proof.json")
    expected = [number(point[axis]) for point in proof["commitments"] for axis in "xy"]
    expected += map(number, proof["evaluations"])
    expected.append(prod(map(number, proof["lagrange_basis_inverses"])) % R)
    text = upstream.run("export", "calldata", "proof.json").stdout
    inputs, words = ([int(word, 16) for word in part] for part in json.loads(b"[" + text + b"]"))
    assert (inputs, words) == ([*map(number, proof["inputs"])], expected)


def test_a_proof_is_accepted_until_any_value_changes(upstream):
    assert upstream.accepts(*FILES)
    changed = [*variants(upstream.read_json("proof.json"))]
    assert len(changed) > 40
    for proof in changed:
        name = upstream.write_json("changed.json", proof)
        upstream.run("verify", "key.json", name, status=(INVALID, BAD_FILE))


def test_any_changed_value_of_a_key_is_rejected(upstream):
    for key in variants(upstream.read_json("key.json")):
        name = upstream.write_json("changed.json", key)
        upstream.run("verify", name, "proof.json", status=(INVALID, BAD_FILE))


@pytest.mark.parametrize("member", ["inputs", "evaluations", "lagrange_basis_inverses"])
def test_a_value_plus_the_modulus_is_rejected(plain, member):
    proof = plain.read_json("proof.json")
    proof[member][-1] = limbs(number(proof[member][-1]) + R)
    plain.write_json("proof.json", proof)
    plain.refuses("verify", *FILES, status=INVALID, saying="modulus")


def test_points_that_the_contract_rejects(plain):
    proof = plain.read_json("proof.json")
    point = proof["commitments"][3]
    for saying, changed in {
        "modulus": point | {"x": limbs(number(point["x"]) + Q)},
        "infinity": {"x": limbs(0), "y": limbs(0), "infinity": True},
    }.items():
        plain.write_json(
            "proof.json", proof | {"commitments": [*proof["commitments"][:3], changed]}
        )
        plain.refuses("verify", *FILES, status=INVALID, saying=saying)


def test_upstreams_gpu_prover_leaves_n_at_zero(plain):
    plain.write_json("proof.json", plain.read_json("proof.json") | {"n": 0})
    assert plain.accepts(*FILES)
