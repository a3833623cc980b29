"""`setup` and the circuits that it takes."""

import pytest

import formats
from bn254 import G1, Q, R, multiply
from circuits import random_circuit, squarings
from formats import patched, u32, u256, with_section
from program import BAD_FILE, TINY

R1CS = (TINY / "circuit.r1cs").read_bytes()
ZKEY = (TINY / "circuit.zkey").read_bytes()
HUGE = u32(2**32 - 1)
X = [(1, 1)]
GOLDILOCKS_HEADER = u32(8, 1, 2**32 - 1, 2, 0, 1, 0, 2, 0, 0)

# Offsets in the header of an .r1cs, and in that of a PLONK .zkey.
R1CS_WIRES, R1CS_OUTPUTS, R1CS_CONSTRAINTS = 36, 40, 60
ZKEY_WIRES, ZKEY_PUBLICS, ZKEY_DOMAIN, ZKEY_SUMS, ZKEY_GATES, ZKEY_K1 = range(72, 96, 4)
ZKEY_QM = ZKEY_K1 + 64


@pytest.mark.parametrize(
    ("options", "outputs"),
    [
        ("", {"in/my.circuit.setup", "in/my.circuit.vk"}),
        ("--scheme plonk -o x.setup", {"x.setup", "x.vk"}),
        ("--vk k", {"in/my.circuit.setup", "k"}),
        ("-o s --vk k", {"s", "k"}),
    ],
)
def test_output_names(cli, options, outputs):
    circuit = cli.write("in/my.circuit.r1cs", R1CS)
    cli.run("setup", circuit, "--insecure-test-srs", *options.split())
    assert cli.snapshot().keys() == {circuit, *outputs}


@pytest.mark.parametrize("source", ["circuit.r1cs --srs ceremony.ptau", "circuit.zkey"])
def test_the_key_equals_snarkjs_s(tiny, source):
    tiny.run("setup", *source.split(), "-o", "new.setup", "--vk", "new.json")
    assert tiny.read_json("new.json") == tiny.read_json("key.json")
    tiny.run("prove", "new.setup", "witness.wtns", "--insecure-seed", 1, "-o", "new.proof")
    assert tiny.read("new.proof") == tiny.read("witness.proof")


def test_setup_is_repeatable(demo):
    demo.run("setup", "circuit.r1cs", "--insecure-test-srs", "-o", "new.setup", "--threads", 1)
    assert demo.read("new.setup") == demo.read("circuit.setup")
    assert demo.read("new.vk") == demo.read("circuit.vk")


def test_setup_size_barely_follows_the_public_signals(cli):
    sizes = []
    for publics in (1, 256):
        cli.set_up(squarings(1024, publics))
        sizes.append(len(cli.read("circuit.setup")))
    assert sizes[1] < 1.1 * sizes[0]


BAD_R1CS = {
    "another prime": (formats.r1cs(2, 1, [(X, X, X)], prime=Q), "prime|field"),
    "custom gates": (with_section(R1CS, 4, u32(1) + b"Gate\0" + u32(0)), "custom gate"),
    "a wire twice in a sum": (formats.r1cs(3, 1, [(X, [*X, (2, 1), *X], X)]), "twice"),
    "the constant twice in a sum": (formats.r1cs(2, 1, [(X, X, [(0, 1), (0, 1)])]), "twice"),
    "a wire out of range": (formats.r1cs(2, 1, [(X, X, [(2, 1)])]), "wire"),
    "a weight of r": (formats.r1cs(2, 1, [(X, X, [(1, R)])]), "constraint 0"),
    "no wires": (formats.r1cs(0, 0, []), "wire"),
    "more publics than wires": (formats.r1cs(2, 2, []), "public|wire"),
    "a public count that wraps": (patched(R1CS, 1, R1CS_OUTPUTS, HUGE), "public|wire"),
    "too many constraints": (patched(R1CS, 1, R1CS_CONSTRAINTS, HUGE), "constraint"),
    "too few constraints": (patched(R1CS, 1, R1CS_CONSTRAINTS, u32(2)), "constraint"),
    "too many terms": (patched(R1CS, 2, 0, HUGE), "constraint"),
    "too many wires": (patched(R1CS, 1, R1CS_WIRES, HUGE), "wire|header"),
    "a huge scalar size": (patched(R1CS, 1, 0, HUGE), "header"),
    "a prime of 8 bytes": (with_section(R1CS, 1, GOLDILOCKS_HEADER), "prime|field"),
    "no header": (with_section(R1CS, 1, None), "section|header"),
    "no constraint section": (with_section(R1CS, 2, None), "section"),
    "a later version": (R1CS[:4] + u32(9) + R1CS[8:], "version"),
    "too many sections": (R1CS[:8] + HUGE + R1CS[12:], "section|cut short|truncated"),
    "a section length that wraps": (R1CS[:16] + HUGE * 2 + R1CS[24:], "cut short|truncated"),
}


@pytest.mark.parametrize("fault", BAD_R1CS)
def test_a_bad_r1cs_is_refused_with_its_cause(tiny, fault):
    data, cause = BAD_R1CS[fault]
    circuit = tiny.write("circuit.r1cs", data)
    saying = f"{circuit}.*({cause})"
    tiny.refuses("setup", circuit, "--insecure-test-srs", status=BAD_FILE, saying=saying)


@pytest.mark.parametrize(("publics", "constraints"), [(2**28 + 1, 0), (0, 2**28 + 1)])
def test_a_circuit_beyond_the_largest_domain_is_refused_with_the_limit(cli, publics, constraints):
    """The file is well formed: a hole reads as empty constraints and as labels."""
    counts = u32(publics + 1, publics, 0, 0, publics + 1, 0, constraints)
    data = patched(formats.r1cs(1, 0, []), 1, R1CS_WIRES, counts)
    formats.write_sparse(cli.folder / "huge", data, {2: 12 * constraints, 3: 8 * (publics + 1)})
    assert "limit" in cli.run("setup", "huge", "--insecure-test-srs", status=BAD_FILE).stderr


OTHER_POINT = formats.g1_bytes(multiply(G1, 7))
BAD_ZKEY = {
    "Groth16": (with_section(ZKEY, 1, u32(1)), "groth16"),
    "another curve": (patched(ZKEY, 2, 4, u256(R)), "prime|field|curve"),
    "a domain of 7": (patched(ZKEY, 2, ZKEY_DOMAIN, u32(7)), ""),
    "a domain beyond its sections": (patched(ZKEY, 2, ZKEY_DOMAIN, u32(2**24)), ""),
    "too few wires": (patched(ZKEY, 2, ZKEY_WIRES, u32(1)), ""),
    "too many publics": (patched(ZKEY, 2, ZKEY_PUBLICS, HUGE), ""),
    "too many sum wires": (patched(ZKEY, 2, ZKEY_SUMS, HUGE), ""),
    "too many gates": (patched(ZKEY, 2, ZKEY_GATES, HUGE), ""),
    "another k1": (patched(ZKEY, 2, ZKEY_K1, u256(5)), ""),
    "a wire out of range": (patched(ZKEY, 4, 12, u32(1000)), ""),
    "a sum wire that uses itself": (patched(ZKEY, 3, 0, u32(6)), ""),
    "a commitment to another selector": (patched(ZKEY, 2, ZKEY_QM, OTHER_POINT), ""),
    "an SRS point of another secret": (patched(ZKEY, 14, 64 * 13, OTHER_POINT), ""),
    "no SRS": (with_section(ZKEY, 14, None), "section"),
}


@pytest.mark.parametrize("fault", BAD_ZKEY)
def test_a_bad_zkey_is_refused(tiny, fault):
    data, cause = BAD_ZKEY[fault]
    zkey = tiny.write("circuit.zkey", data)
    tiny.refuses("setup", zkey, status=BAD_FILE, saying=f"{zkey}.*({cause})")


def test_threads_convert_pieces_of_an_r1cs_as_one_thread_does(cli):
    circuit = random_circuit(4, 100)
    # Terms of weight zero fill several pieces, and make no gates for FFLONK.
    circuit.values += [0] * 1500
    filler = [(len(circuit.values) - 1 - i, 0) for i in range(1500)]
    circuit.constraints = [
        (a, b, c + filler * (i % 2)) for i, (a, b, c) in enumerate(circuit.constraints)
    ]
    command = ("setup", "circuit.r1cs", "--scheme", "fflonk", "--insecure-test-srs", "--threads")
    cli.write("circuit.r1cs", circuit.r1cs())
    assert len(cli.read("circuit.r1cs")) > 2 << 20
    cli.run(*command, 1)
    alone = cli.snapshot()
    cli.run(*command, 3)
    assert cli.snapshot() == alone

    for number in (50, 99):
        circuit.constraints[number][2].append((len(circuit.values), 1))
    cli.write("circuit.r1cs", circuit.r1cs())
    cli.refuses(*command, 3, status=BAD_FILE, saying="constraint 50 uses wire")
