"""ZKsync's SRS files, which must serve as a .ptau with the same secret does."""

import struct

import pytest

import crs
from bn254 import G2, Q, multiply
from formats import g2_bytes, ptau, zstd
from program import BAD_FILE, ROOT, USAGE
from vectors import BN254, commitment, text

# The circuit of testdata/tiny needs 14 points, so three of these four transcripts.
TRANSCRIPTS = list(crs.transcripts(4, 5))
KEY, COMPACT = crs.key(21), crs.compact(21)
BELLMANS = ROOT / "testdata/zksync/srs.key"


def numbered(pattern, files):
    return {pattern % number: data for number, data in enumerate(files)}


# The first file of each is the one to name.
CEREMONIES = {
    "key": {"a.key": KEY},
    "compact": {"a.key": COMPACT},
    "compressed": {"a.key.zst": zstd(KEY)},
    "transcripts": numbered("2019/transcript%02d.dat", TRANSCRIPTS),
    "compressed transcripts": numbered("transcript%02d.dat.zst", map(zstd, TRANSCRIPTS)),
    "more than ten transcripts": numbered("bn254-%d", crs.transcripts(20, 1)),
    "joined transcripts": {"all.dat": b"".join(TRANSCRIPTS)},
}


def write(cli, files):
    for name, data in files.items():
        cli.write(name, data)
    return next(iter(files))


def setup_from(cli, ceremony):
    result = cli.run("setup", "circuit.r1cs", "--srs", ceremony, "-o", "new.setup")
    assert "insecure" not in result.stderr
    return cli.read("new.setup")


@pytest.mark.parametrize("kind", CEREMONIES)
def test_each_kind_gives_the_setup_that_a_ptau_does(tiny, kind):
    expected = setup_from(tiny, tiny.write("a.ptau", ptau(3)))
    assert setup_from(tiny, write(tiny, CEREMONIES[kind])) == expected


@pytest.mark.parametrize("kind", ["key", "compact", "transcripts"])
@pytest.mark.parametrize("count", [0, 1, 6, 7, 21])
def test_commitments_and_sums(cli, kind, count):
    f = BN254.random(count)
    files = write(cli, CEREMONIES[kind]), cli.write("f.txt", text(f))
    assert cli.run("commit", "--srs", *files).lines == [commitment(f)]
    assert cli.run("msm", *files).lines == [commitment(f)]


def test_a_key_that_bellman_wrote(cli):
    f = BN254.random(1154)
    lines = cli.run("commit", "--srs", BELLMANS, cli.write("f.txt", text(f))).lines
    assert lines == [commitment(f, 42)]


def test_bellmans_test_srs_is_announced(tiny):
    assert "insecure test SRS" in tiny.run("setup", "circuit.r1cs", "--srs", BELLMANS).stderr
    assert tiny.describe("circuit.vk")["test SRS"] == "yes"


def test_transcripts_from_standard_input(cli):
    f = BN254.random(12)
    arguments = "commit", "--srs", "-", cli.write("f.txt", text(f))
    assert cli.run(*arguments, stdin=b"".join(TRANSCRIPTS)).lines == [commitment(f)]


@pytest.mark.parametrize(
    ("data", "head", "tail"), [(KEY, 8, 264), (COMPACT, 4, 256)], ids=["key", "compact"]
)
def test_only_the_needed_part_of_a_far_larger_file_is_read(tiny, data, head, tail):
    """The rest of this 64 GiB file is a hole."""
    with (tiny.folder / "large.key").open("wb") as file:
        file.write((2**30).to_bytes(head, "big") + data[head:-tail])
        file.seek(head + 64 * 2**30)
        file.write(data[-tail:])
    assert setup_from(tiny, "large.key") == setup_from(tiny, tiny.write("small.key", data))


def test_only_the_needed_transcripts_are_opened(tiny):
    setup_from(tiny, write(tiny, numbered("t%d.dat", [*TRANSCRIPTS[:3], b"not yet here"])))


@pytest.mark.parametrize(
    ("kind", "name"),
    [("key", "bellman key"), ("compact", "compact CRS"), ("transcripts", "Ignition transcript")],
)
def test_each_kind_is_described_and_kept(tiny, kind, name):
    path = write(tiny, CEREMONIES[kind])
    assert {"kind": name, "G1 points": "21"}.items() <= tiny.describe(path).items()
    line = "setup", "circuit.r1cs", "--insecure-test-srs", "--vk", path
    tiny.refuses(*line, status=USAGE, saying="is already")
    line = "commit", "--srs", path, tiny.write("f.txt", b"1\n" * 22)
    tiny.refuses(*line, status=BAD_FILE, saying="has 22 values, but .* has 21 points")


def patch(data, offset, new):
    return data[:offset] + new + data[offset + len(new) :]


def with_transcript(number, data):
    return numbered("t%d", [*TRANSCRIPTS[:number], data, *TRANSCRIPTS[number + 1 :]])


X_PLUS_Q = crs.big_endian(crs.powers(2)[1][0].real + Q)
FAULTS = {
    "too few points": ({"a": crs.key(13)}, "a: has 13 points, .* needs 14"),
    "a key cut short": ({"a": KEY[:-1]}, "a: .*cut short of its 21 points"),
    "a compact CRS cut short": ({"a": COMPACT[:500]}, "a: .*cut short of its 21 points"),
    "a huge count": ({"a": patch(KEY, 4, b"\xff" * 4)}, "a: .*cut short"),
    "a byte too many": ({"a": COMPACT + b"\n"}, "a: .*just two G2 points"),
    "three G2 points": ({"a": patch(KEY, len(KEY) - 257, b"\3")}, "a: .*just two G2 points"),
    "another G2 generator": (
        {"a": patch(COMPACT, len(COMPACT) - 256, g2_bytes(multiply(G2, 2)))},
        "a: .*G2 point is not the generator",
    ),
    "a G2 point off the curve": ({"a": KEY[:-32] + bytes(32)}, "a: .*G2 point is not on the curve"),
    "a coordinate plus q": ({"a": patch(KEY, 72, X_PLUS_Q)}, "a: SRS point 1 is not on the curve"),
    "a point at infinity": ({"a": patch(KEY, 72, b"\x40" + bytes(63))}, "a: .*powers of one"),
    "Lagrange form": ({"a": patch(KEY, 8, KEY[72:136])}, "a: .*in monomial form"),
    "no contribution": ({"a": crs.key(14, tau=1)}, "a: .*no contribution"),
    "a later transcript": ({"t1": TRANSCRIPTS[1]}, "t1: .*transcript 1 where transcript 0"),
    "a missing transcript": (numbered("t%d", TRANSCRIPTS[:2]), "t2: No such.*transcripts 0 to 2"),
    "a name without a number": ({"first": TRANSCRIPTS[0]}, "first: has no number in its name"),
    "a misplaced transcript": (with_transcript(1, TRANSCRIPTS[2]), "t1: .*2 where transcript 1"),
    "a page for a transcript": (with_transcript(1, b"<html>"), "t1: does not hold .*transcript 1"),
    "a transcript cut short": (with_transcript(2, TRANSCRIPTS[2][:-1]), "t2: .*cut short"),
    "a transcript of another ceremony": (
        with_transcript(1, patch(TRANSCRIPTS[1], 8, struct.pack(">I", 25))),
        "t1: .*another ceremony",
    ),
    "a damaged transcript": (
        with_transcript(1, patch(TRANSCRIPTS[1], 28, b"\1\2")),
        "t1: SRS point 6 is not on the curve",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_file_is_refused_with_its_cause(tiny, fault):
    files, saying = FAULTS[fault]
    line = "setup", "circuit.r1cs", "--srs", write(tiny, files)
    tiny.refuses(*line, status=BAD_FILE, saying=saying)
