"""Reading and writing vectors, raw and as text."""

import pytest

from formats import zstd
from program import BAD_FILE
from vectors import BABYBEAR, FIELDS, GOLDILOCKS, text

each_field = pytest.mark.parametrize("field", FIELDS, ids=str)
VALUES = [10, 255, 0, 48879]


def copy(field, name, count=4):
    """The command whose result is its input: a transform of size one for each value."""
    return ["ntt", "--field", field, "--columns", count, name]


@pytest.mark.parametrize(
    "content",
    [
        b"10\n255\n0\n48879",
        b"10\r\n255\r\n0\r\n48879\r\n",
        b"10\r255\r0\r48879\r",
        b"\xef\xbb\xbf10\n255\n0\n48879\n",
        b"\n10\n\n \t\n255\n0\n48879\n\n\n",
        b" 10 \n\t255\t\n000\n0048879\n",
        b"0xa\n0XFF\n0x0\n0x" + b"0" * 60 + b"bEEF\n",
    ],
)
def test_text_as_people_save_it(cli, content):
    assert cli.run(*copy(GOLDILOCKS, cli.write("in.TXT", content))).stdout == text(VALUES)
    assert cli.run(*copy(GOLDILOCKS, "-"), stdin=content).stdout == text(VALUES)


def test_compressed_and_piped_input(cli):
    raw = BABYBEAR.raw(VALUES)
    for name, content in {"in.txt.zst": zstd(text(VALUES)), "in.zst": zstd(raw), "in": raw}.items():
        assert cli.run(*copy(BABYBEAR, cli.write(name, content))).stdout == text(VALUES)
        assert cli.run(*copy(BABYBEAR, "-"), "-o", "-", stdin=content).stdout == raw


@each_field
def test_text_of_many_pieces(cli, field):
    values = field.random(1000) * 150
    cli.write("in.txt", text(values).replace(b"\n", b"\r\n"))
    cli.run(*copy(field, "in.txt", len(values)), "-o", "out.bin", "--threads", 3)
    assert cli.read("out.bin") == field.raw(values)
    assert cli.run(*copy(field, "out.bin", len(values)), "--threads", 3).stdout == text(values)


@each_field
@pytest.mark.parametrize("excess", [0, 1])
def test_the_first_value_beyond_the_modulus_is_named(cli, field, excess):
    values = [field.modulus - 1] * 2**16
    values[40000] = values[60000] = field.modulus + excess
    cli.write("in.txt", b"\r\n" + text(values).replace(b"\n", b"\r\n"))
    saying = "in.txt: line 40002: the value is not below the modulus"
    cli.refuses(*copy(field, "in.txt"), status=BAD_FILE, saying=saying)
    saying = rf"in.bin: value 40000 \(byte {40000 * field.size}\) is not below the modulus"
    cli.refuses(
        *copy(field, cli.write("in.bin", field.raw(values))), status=BAD_FILE, saying=saying
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"-1", "'-1' is not a whole number"),
        (b"1.5", "'1.5' is not"),
        (b"1,000", "'1,000' is not"),
        (b"1E+18", r"'1E\+18' is not"),
        (b"0x", "'0x' is not"),
        (b"beef", "'beef' is not"),
        (b"1\x002", "'1' is not"),
        (b"7" * 5000, r"'7{40}\.\.\.' is not"),
        (b"1 000", "a line holds one value"),
        (b"%d" % (2**64 + 1), "the value is not below the modulus"),
        (b"%d" % (2**256 + 1), "the value is not below the modulus"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_line_is_named(cli, line, message):
    cli.write("in.txt", b"1\n\n" + line + b"\n2\n3\n")
    cli.refuses(*copy(GOLDILOCKS, "in.txt"), status=BAD_FILE, saying=f"in.txt: line 3: {message}")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.txt", "1\n2\n".encode("utf-16"), "UTF-16"),
        ("in.txt", b'["1", "2"]', "JSON"),
        ("in.bin", bytes(20), r"ends inside value 2 \(byte 20\)"),
        ("in.csv", b"1\n2\n3\n4\n", "looks like text"),
        ("in.csv", b"coefficient\n100\n", "looks like text"),
    ],
)
def test_other_kinds_of_file_are_named(cli, name, content, message):
    line = copy(GOLDILOCKS, cli.write(name, content), 1)
    cli.refuses(*line, status=BAD_FILE, saying=f"{name}: .*{message}")


def test_the_format_can_be_given(cli):
    content = b"1\n2\n3\n4\n"
    cli.write("in.csv", content)
    assert cli.run(*copy(GOLDILOCKS, "in.csv"), "--input-format", "text").stdout == content
    lines = cli.run(*copy(GOLDILOCKS, "in.csv", 1), "--input-format", "raw").lines
    assert lines == [str(GOLDILOCKS.at(content, 0))]
