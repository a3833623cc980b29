"""Small files that ask for much are refused within a few seconds and little memory."""

import json
import resource

import pytest

import boojum
import formats
import swirl
from assembly import FIXTURES
from exported import pack, stored
from formats import u32, zstd
from program import BAD_FILE, DEVICE, TINY

MIB = 1 << 20
BLOCK = 128 << 10
KEY = TINY / "key.json"
COLUMN, ADD, MUL = 1, 2, 4


def refuses(cli, *command, saying, status=BAD_FILE, memory=256 * MIB, **options):
    """Past either limit the run would end with another status."""

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    command += ("--threads", 1, "--devices", "cpu")
    cli.refuses(*command, status=status, saying=saying, preexec_fn=limit, **options)


def repeated(byte, size):
    """A zstd frame that does not state its size, of blocks that each repeat one byte."""
    block, last = ((BLOCK << 3 | 2 | end).to_bytes(3, "little") + byte for end in (0, 1))
    return b"\x28\xb5\x2f\xfd\x00\x38" + block * (size // BLOCK - 1) + last


def u64(*values):
    return pack("Q", values)


def test_memory_that_is_refused_is_not_called_free(cli):
    command = ("ntt", "--field", "bn254", "--lde", 1 << 24, cli.write("in.txt", b"1"), "-o", "out")
    refuses(cli, *command, status=DEVICE, saying="are needed, but the system refuses")


def test_a_zstd_bomb(cli):
    """Its 1 MiB may expand to 1.3 GB, which is more than the run has."""
    cli.write("bomb", repeated(b"\0", 32 << 30))
    refuses(cli, "dump", "bomb", saying=r"bomb: expands to more than 13\d{8} ", memory=700 * MIB)


def test_a_file_that_only_starts_like_a_bomb_is_read(cli):
    skipped = u32(0x184D2A50, MIB) + bytes(MIB)
    cli.write("zeros", repeated(b"\0", 288 * MIB) + skipped + zstd(u64(1, 2, 3, 4)))
    lines = cli.run("dump", "zeros", "--field", "bn254").lines
    assert lines[-1] == f"length: {9 * MIB + 1}"


@pytest.mark.parametrize("files", [["bomb"], [TINY / "proof.json", "bomb"]])
def test_a_proof_and_its_inputs_expand_less(cli, files):
    cli.write("bomb", repeated(b" ", 200 * MIB))
    saying = f"bomb: expands to more than {128 * MIB} bytes\n"
    refuses(cli, "verify", KEY, *files, saying=saying, memory=400 * MIB)


def test_a_proof_without_an_end(cli):
    saying = f"has more than {128 * MIB} bytes"
    refuses(cli, "verify", KEY, "/dev/zero", saying=saying, memory=400 * MIB)


@pytest.mark.parametrize(
    ("start", "part", "saying"),
    [
        (b"", b"[", "nested more than 256 deep"),
        (b"", b'{"":', "nested more than 256 deep"),
        (b"[", b"0,", "more than 4194304 JSON values"),
        (b'["\\"[",', b"[],", "more than 4194304 JSON values"),
    ],
)
def test_deep_or_long_json(cli, start, part, saying):
    refuses(cli, "verify", KEY, cli.write("p", zstd(start + part * 8 * MIB)), saying=saying)


def test_json_at_the_limits_is_read(cli):
    proof = json.loads((TINY / "proof.json").read_text())
    proof |= {"deep": json.loads("[" * 255 + "]" * 255), "text": '\\"[{,' * 300}
    assert cli.accepts(KEY, cli.write_json("p", proof), TINY / "public.json")


def test_a_zksync_proof_of_a_million_inputs(cli):
    proof = (FIXTURES / "plain/proof.bincode").read_bytes()
    cli.write("p", zstd(proof[:8] + u64(MIB) + bytes(32 * MIB) + proof[48:]))
    refuses(cli, "dump", "p", saying=f"ZKsync .* more than {16 * MIB} bytes")


@pytest.mark.parametrize(
    ("count", "saying"), [(3 * MIB, "1024 public inputs"), (5 * MIB, f"{32 * MIB} bytes")]
)
def test_a_boojum_proof_of_millions_of_inputs(cli, count, saying):
    proof = stored("boojum", "private", "proof.bin")
    cli.write("p", zstd(proof[:29] + u64(count) + bytes(8 * count) + proof[37:]))
    refuses(cli, "dump", "p", saying="has more than " + saying)


def test_a_swirl_proof_of_millions_of_inputs(cli):
    start = stored("swirl", "fib-5", "proof.bin")[:53]
    cli.write("p", zstd(start + u32(8 * MIB) + bytes(32 * MIB)))
    refuses(cli, "dump", "p", saying=f"more than {MIB} public values")


HUGE = 2**32 - 1


@pytest.mark.parametrize(
    ("name", "section", "offset"),
    [
        ("circuit.r1cs", 1, 0),
        ("circuit.r1cs", 1, 36),
        ("circuit.r1cs", 1, 60),
        ("circuit.r1cs", 2, 0),
        ("witness.wtns", 1, 36),
        ("ceremony.ptau", 1, 36),
        *(("circuit.zkey", 2, offset) for offset in range(72, 92, 4)),
    ],
)
@pytest.mark.parametrize("count", [2**28, HUGE])
def test_a_huge_count_in_a_file_of_circoms(cli, name, section, offset, count):
    cli.write(name, formats.patched((TINY / name).read_bytes(), section, offset, u32(count)))
    refuses(cli, "dump", name, saying=name)


def chain(length):
    """Nodes that each add column 0 to the one before."""
    return u32(COLUMN, 0, 0) + b"".join(u32(ADD, i, 0) for i in range(length - 1))


def write_boojum(cli, nodes, gates):
    """A circuit whose gates each have these terms."""
    fixture = boojum.Fixture("plain")
    listed = [{"name": "gate", "repetitions": 1, "terms": len(terms)} for terms in gates]
    circuit = fixture.circuit.described(gates=listed)
    circuit = circuit.changed("nodes", nodes).changed("terms", b"".join(u32(*t) for t in gates))
    return fixture.write_circuit(cli, circuit)


def test_a_huge_count_of_values_in_hints(cli):
    fixture = boojum.Fixture("plain")
    fixture.write(cli).write("c.hints", bytes(fixture.hints.described(values=2**31 - 1)))
    refuses(cli, *boojum.SETUP, status=DEVICE, saying="not enough memory")


def test_too_many_nodes_of_boojum(cli):
    write_boojum(cli, u32(COLUMN, 0, 0) * (MIB + 1), [[0]])
    refuses(cli, *boojum.SETUP, saying=f"more than {MIB} nodes")


def test_gates_that_share_one_long_expression(cli):
    write_boojum(cli, chain(2**16), [[2**16 - 1]] * 256)
    refuses(cli, *boojum.SETUP, saying=f"more than {MIB} nodes, counted gate by gate")


def write_swirl(cli, sections, airs=1, **members):
    fixture = swirl.Fixture("fib-5")
    circuit = fixture.circuit.described(airs=[fixture.airs[0] | members] * airs, limits=[])
    for name, content in sections.items():
        circuit = circuit.changed(name, content)
    fixture.write(cli).write("c.circuit", bytes(circuit))
    return cli


def test_a_huge_blowup_of_swirl(cli):
    fixture = swirl.Fixture("preprocessed-1")
    circuit = fixture.circuit.described(n_stack=1, k_whir=1, log_blowup=24)
    cli.write("c.circuit", bytes(circuit))
    refuses(cli, *swirl.SETUP, saying="log_blowup is 24, but must be from 1 to 10")


def test_too_many_public_values_of_swirl(cli):
    write_swirl(cli, {}, 17, public_values=2**16)
    refuses(cli, *swirl.SETUP, saying="the number of all public values is 1114112")


def test_too_long_messages_of_swirl(cli):
    write_swirl(cli, {"interactions": u32(0, 0, 2**16) * 65}, interactions=65)
    refuses(cli, *swirl.SETUP, saying=f"more than {4 * MIB} nodes in all")


def products(length, count):
    """A chain, then its end times each of its first nodes; and those products' indices."""
    nodes = chain(length) + b"".join(u32(MUL, length - 1, i) for i in range(count))
    return nodes, range(length, length + count)


TOO_MUCH = {"status": DEVICE, "saying": "share too much", "memory": 700 * MIB}


def test_terms_of_boojum_that_share_one_long_expression(cli):
    nodes, terms = products(2**16, 2**16)
    write_boojum(cli, nodes, [terms]).run(*boojum.SETUP)
    refuses(cli, *boojum.PROVE, **TOO_MUCH)


@pytest.mark.parametrize("kind", ["terms", "interactions"])
def test_parts_of_swirl_that_share_one_long_expression(cli, kind):
    nodes, ends = products(2**16, 2**16)
    sections = {"nodes": nodes, "terms": u32(*ends)}
    if kind == "interactions":
        sections |= {"terms": b"", "interactions": u32(0, 0, 1) * len(ends), "messages": u32(*ends)}
    counts = {"nodes": 2**17, "terms": 0, kind: len(ends)}
    write_swirl(cli, sections, degree=2, **counts).run(*swirl.SETUP)
    refuses(cli, *swirl.PROVE, **TOO_MUCH)
