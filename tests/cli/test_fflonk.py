"""snarkjs's FFLONK: against snarkjs's files, on edge cases, and with one value changed."""

import shutil

import pytest

import formats
from bn254 import R
from circuits import CIRCUITS, Circuit, random_circuit, squarings
from plonk import POINT_FAULTS, WRONG_PUBLICS
from program import BAD_FILE, INVALID, ROOT, TINY, USAGE, repeated_device

SCHEME = ("--scheme", "fflonk")
TEST_SRS = (*SCHEME, "--insecure-test-srs")
PROVE = ("prove", "circuit.setup", "witness.wtns")
SEED = ("--insecure-seed", 1)
FILES = ("key.json", "proof.json", "public.json")
POINTS = ["C1", "C2", "W1", "W2"]
FIXED_VALUES = ["ql", "qr", "qm", "qo", "qc", "s1", "s2", "s3"]
VALUES = [*FIXED_VALUES, "a", "b", "c", "z", "zw", "t1w", "t2w", "inv"]
HEADER, QL, SRS = 2, 7, 16


@pytest.fixture
def theirs(cli):
    """testdata/tiny's circuit, with snarkjs's FFLONK .zkey, key and proof."""
    for folder in (TINY, ROOT / "testdata/fflonk"):
        shutil.copytree(folder, cli.folder, dirs_exist_ok=True)
    return cli


def changed_proof(cli, part, name, edit):
    proof = cli.read_json("proof.json")
    proof[part][name] = edit(proof[part][name])
    cli.write_json("proof.json", proof)


def test_the_key_and_the_zkey_equal_snarkjss(theirs):
    ptau = theirs.write("seven.ptau", formats.ptau(7))
    theirs.run("setup", "circuit.r1cs", *SCHEME, "--srs", ptau, "--vk", "ours.json")
    assert [*theirs.read_json("ours.json").items()] == [*theirs.read_json("key.json").items()]
    ours = theirs.run("export", "zkey", "circuit.setup", "-o", "-").stdout
    assert ours[:12] == theirs.read("circuit.zkey")[:12]
    assert formats.unpack(ours) == formats.unpack(theirs.read("circuit.zkey"))


def test_a_zkey_names_its_own_scheme(theirs):
    theirs.refuses("setup", "circuit.zkey", "--scheme", "plonk", status=USAGE, saying="for fflonk")
    theirs.run("setup", "circuit.zkey")
    theirs.run(*PROVE)
    assert theirs.accepts("key.json", "witness.proof")
    for name in ["circuit.zkey", "circuit.setup", "circuit.vk", "witness.proof", "proof.json"]:
        assert theirs.describe(name)["scheme"] == "fflonk"
    for key in ["key.json", "circuit.zkey", "circuit.setup", "circuit.vk"]:
        assert theirs.accepts(key, "proof.json", "public.json")


def test_the_two_schemes_files_do_not_mix(theirs):
    for key, proof in [(TINY / "key.json", "proof.json"), ("key.json", TINY / "proof.json")]:
        theirs.refuses("verify", key, proof, "public.json", status=INVALID, saying="is a .* key")


@pytest.mark.parametrize(
    ("section", "offset", "saying"),
    [
        (HEADER, 156, "do not give its key"),
        (HEADER, 412, "off the curve"),
        (QL, 16 * 32, "do not give its key"),
        (SRS, 161 * 64, "not on the curve"),
    ],
    ids=["w3", "C0", "a selector", "the last point"],
)
def test_a_damaged_zkey_is_refused(theirs, section, offset, saying):
    theirs.write(
        "circuit.zkey", formats.patched(theirs.read("circuit.zkey"), section, offset, b"7")
    )
    theirs.refuses("setup", "circuit.zkey", status=BAD_FILE, saying=f"circuit.zkey.*{saying}")


@pytest.mark.parametrize("name", CIRCUITS)
def test_a_satisfied_circuit_is_proved(cli, name):
    cli.set_up(CIRCUITS[name], *TEST_SRS)
    cli.run(*PROVE, "--public", "public.json")
    assert cli.read_json("public.json") == CIRCUITS[name].public_list()
    assert cli.accepts("circuit.vk", "witness.proof", "public.json")


@pytest.mark.parametrize(
    ("gates", "n", "power"), [(6, 8, 6), (7, 16, 7), (62, 64, 9), (63, 128, 10)]
)
def test_two_rows_are_kept_for_blinding(cli, gates, n, power):
    cli.set_up(squarings(gates), *TEST_SRS)
    cli.run(*PROVE)
    lines = cli.run("dump", "circuit.r1cs", *SCHEME).lines
    assert {f"gates: {gates}", f"domain: {n}", f"ptau power: {power}"} <= set(lines)


def test_terms_of_weight_zero_take_no_cell(cli):
    """PLONK needs two gates for each of these constraints."""
    circuit = Circuit(0, [1, 2, 3, 4])
    circuit.define([(1, 1), (2, 0)], [(3, 1)])
    circuit.define([(0, 2)], [(1, 3), (2, 1), (3, 1)], [(1, 6)])
    cli.set_up(circuit, *TEST_SRS)
    cli.run(*PROVE)
    assert cli.describe("circuit.setup")["gates"] == "2"
    assert cli.describe("circuit.r1cs")["gates"] == "4"


def test_a_ceremony_that_serves_plonk_may_be_too_small(cli, ceremonies):
    srs = ("--srs", ceremonies / "powersOfTau28_hez_final_11.ptau")
    cli.set_up(squarings(597), *srs)
    cli.refuses("setup", "circuit.r1cs", *SCHEME, *srs, status=BAD_FILE, saying="power 13 or more")


def test_the_advice_on_a_missing_srs_names_the_scheme(theirs):
    saying = "dump circuit.r1cs --scheme fflonk"
    theirs.refuses("setup", "circuit.r1cs", *SCHEME, status=USAGE, saying=saying)


def test_an_unsatisfied_witness_names_its_constraint(cli):
    circuit = random_circuit(16, 60)
    cli.set_up(circuit, *TEST_SRS)
    circuit.values[16] = (circuit.values[16] + 1) % R
    cli.write("witness.wtns", circuit.wtns())
    cli.refuses(*PROVE, status=INVALID, saying=rf"constraint {circuit.first_failure()}\b")


def test_blinding_changes_every_part_of_a_proof(theirs):
    theirs.run("setup", "circuit.zkey")
    proofs = []
    for _ in range(2):
        theirs.run(*PROVE, "-o", "new.json")
        proof = theirs.read_json("new.json")
        proofs.append(proof["polynomials"] | proof["evaluations"])
    assert [name for name in POINTS + VALUES if proofs[0][name] == proofs[1][name]] == []


def test_a_seed_fixes_the_bytes_under_every_plan(cli):
    cli.set_up(random_circuit(3, 200), *TEST_SRS)
    cli.run(*PROVE, *SEED)
    expected = cli.read("witness.proof")
    tight = cli.least_limit(*PROVE, "-o", "-")
    plans = [("--devices", repeated_device(count)) for count in (2, 4, 8)]
    for plan in [*plans, ("--memory-limit", tight)]:
        assert cli.run(*PROVE, *SEED, *plan, "-o", "-").stdout == expected, plan
    batch = ("prove", "circuit.setup", "--batch", "-", "--out-dir", "warm", "-v")
    assert "cosets are kept" in cli.run(*batch, *SEED, stdin=b"witness.wtns\n").stderr
    assert cli.read("warm/witness.proof") == expected


@pytest.mark.parametrize("publics", [0, 2])
def test_calldata(cli, publics):
    circuit = squarings(5, publics)
    cli.set_up(circuit, *TEST_SRS)
    cli.run(*PROVE)
    cli.run("export", "json", "witness.proof", "-o", "proof.json")
    proof = cli.read_json("proof.json")
    expected = [word for name in POINTS for word in proof["polynomials"][name][:2]]
    expected += [proof["evaluations"][name] for name in VALUES]
    cli.write("calldata.json", b"[" + cli.run("export", "calldata", "witness.proof").stdout + b"]")
    words, inputs = (
        [str(int(word, 16)) for word in part] for part in cli.read_json("calldata.json")
    )
    assert (words, inputs) == (expected, circuit.public_list() or ["0"])


def test_the_changes_below_leave_out_no_member(theirs):
    proof = theirs.read_json("proof.json")
    assert {*proof} == {"polynomials", "evaluations", "protocol", "curve"}
    assert ({*proof["polynomials"]}, {*proof["evaluations"]}) == ({*POINTS}, {*VALUES})


@pytest.mark.parametrize("point", POINTS)
@pytest.mark.parametrize("fault", POINT_FAULTS)
def test_a_changed_point_is_rejected(theirs, point, fault):
    changed_proof(theirs, "polynomials", point, POINT_FAULTS[fault])
    theirs.refuses("verify", *FILES, status=INVALID, saying="proof.json")


@pytest.mark.parametrize("name", VALUES)
@pytest.mark.parametrize("amount", [1, R], ids=["1", "r"])
def test_a_changed_value_is_rejected(theirs, name, amount):
    changed_proof(theirs, "evaluations", name, lambda word: str(int(word) + amount))
    saying = name if amount == R or name == "inv" else "invalid"
    theirs.refuses("verify", *FILES, status=INVALID, saying=rf"proof.json: .*\b{saying}\b")


@pytest.mark.parametrize("fault", WRONG_PUBLICS)
def test_wrong_public_inputs_are_rejected(theirs, fault):
    theirs.write_json("public.json", [str(value) for value in WRONG_PUBLICS[fault]])
    theirs.refuses("verify", *FILES, status=INVALID)


@pytest.mark.parametrize(
    ("name", "member", "value", "status"),
    [
        *(("key.json", root, "1", BAD_FILE) for root in ["w", "w3", "w4", "w8", "wr"]),
        ("key.json", "C0", ["1", "3", "1"], BAD_FILE),
        ("key.json", "C0", ["1", "2", "1"], INVALID),
        ("key.json", "k1", "7", INVALID),
        ("key.json", "k2", "7", INVALID),
        ("proof.json", "polynomials", [], BAD_FILE),
        ("proof.json", "evaluations", None, BAD_FILE),
        ("proof.json", "evaluations", {}, BAD_FILE),
    ],
)
def test_a_changed_member_is_rejected(theirs, name, member, value, status):
    theirs.write_json(name, theirs.read_json(name) | {member: value})
    theirs.refuses("verify", *FILES, status=status, saying=name)
