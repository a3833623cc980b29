"""Files as editors and other systems save them, and names as people choose them."""

import json
import re
import shutil

import pytest

import schemes
from program import BAD_FILE, TINY, Cli
from schemes import SCHEMES, SEED

BOM = b"\xef\xbb\xbf"
STYLES = {
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "BOM": lambda text: BOM + text,
    "blank lines": lambda text: b"\n" * 9 + text.replace(b"\n", b"\n \t\n\n"),
    "no final newline": lambda text: text.rstrip(b"\n"),
}
ODD = 'Müller\'s "été" 証明 100%'


def in_all_styles(text):
    return BOM + b"\r\n" + text.rstrip(b"\n").replace(b"\n", b"\r\n \t\r\n")


def in_hex(text, number=rb'(?<=")\d+(?=")'):
    return re.sub(number, lambda match: b"0X%X" % int(match[0]), text)


def reads_alike(cli, files, lines, **styles):
    """The commands print the same, but for sizes, in these styles and in all at once."""

    def results():
        return [re.sub(rb"\nbytes: \d+", b"", cli.run(*line).stdout) for line in lines]

    clean = {name: cli.read(name) for name in files}
    expected = results()
    assert all(expected)
    for style, restyle in (styles | {"all": in_all_styles}).items():
        for name, text in clean.items():
            cli.write(name, restyle(text))
        assert results() == expected, style


@pytest.mark.parametrize("scheme", SCHEMES)
def test_json_in_any_style(cli, tmp_path_factory, scheme):
    schemes.prepare(cli, scheme, tmp_path_factory)
    form = "native" if scheme == "swirl" else "json"
    cli.run("export", form, "witness.proof", "-o", "proof", "--public", "public")
    cli.run("export", form, "c.vk", "-o", "key")
    files = ["public"] if scheme == "swirl" else ["public", "proof", "key"]
    for name in files:
        cli.write(name, json.dumps(cli.read_json(name), indent=1).encode() + b"\n")
    key = "c.vk" if scheme in ("boojum", "swirl") else "key"
    lines = [("verify", key, "proof", "public"), ("dump", "public"), ("dump", "proof")]
    if key == "key":
        lines += [("dump", "key")]
    if scheme.startswith("zksync") or scheme == "boojum":
        lines += [("export", "bincode", "proof"), ("export", "bincode", "key")]
    if scheme in ("plonk", "fflonk", "zksync-fflonk"):
        lines += [("export", "calldata", "proof", "public")]
    reads_alike(cli, files, lines, hex=in_hex, **(STYLES if scheme == "plonk" else {}))


def test_calldata_and_reports_in_any_style(tiny):
    tiny.run("export", "calldata", "witness.proof", "-o", "calldata", "--report", "report")
    reads_alike(tiny, ["report"], [("dump", "report")])
    spread = {"upper": bytes.upper, "spread": lambda text: re.sub(rb"([][,])", rb"\1\r\n ", text)}
    reads_alike(tiny, ["calldata"], [("dump", "calldata")], **spread)


@pytest.mark.parametrize(
    "line",
    [
        "ntt --field bn254 values",
        "ntt --field goldilocks values",
        "ntt --field babybear values",
        "msm points values",
        "commit --srs srs values",
        "commit --merkle boojum --cap 1 values",
        "commit --merkle swirl values",
        "dump values",
        "dump points",
    ],
)
def test_vectors_in_any_style_and_by_any_name(cli, line):
    names = {name: f"{ODD} {name}.txt" for name in ("values", "points", "srs")}
    cli.write(names["values"], b"10\n255\n0\n48879\n")
    cli.write(names["points"], b"1 2\n0 0\n1 2\n1 2\n")
    cli.write(names["srs"], (TINY / "ceremony.ptau").read_bytes())
    words = [names.get(word, word) for word in line.split()]
    files = [names["values"], names["points"]]
    reads_alike(cli, files, [words], hex=lambda text: in_hex(text, rb"\d+"))


def test_a_list_in_any_style(cli, tmp_path_factory):
    schemes.copies(schemes.prepare(cli, "plonk", tmp_path_factory), 3)
    line = ("prove", "c.setup", "--batch", "list")
    reads_alike(cli, ["list"], [(*line, "--shard", "0/2")], **STYLES)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_names_with_spaces_and_accents(cli, tmp_path_factory, scheme):
    plain = schemes.prepare(Cli(tmp_path_factory.mktemp("plain")), scheme, tmp_path_factory)
    files, options = schemes.sources(scheme)
    odd = {name: cli.write(f"{ODD}/{ODD} {name}.in", data) for name, data in files.items()}
    setup, key = (f"{ODD}/{ODD} circuit.{ending}" for ending in ("setup", "vk"))
    cli.run("setup", odd["circuit"], *(odd.get(word, word) for word in options))
    assert (cli.read(setup), cli.read(key)) == (plain.read("c.setup"), plain.read("c.vk"))
    listed = cli.write(f"{ODD}.list", in_all_styles(odd["witness"].encode()))
    batch = ("--batch", listed, "--out-dir", f"à/{ODD}", "--report", f"{ODD}.json", *SEED)
    (result,) = map(json.loads, cli.run("prove", setup, *batch).lines)
    proof = f"à/{ODD}/{ODD} witness.proof"
    assert result == {"witness": odd["witness"], "status": 0, "proof": proof}
    assert cli.read(proof) == plain.read("witness.proof")
    assert cli.accepts(key, proof)
    assert cli.describe(setup) == plain.describe("c.setup")
    form = "native" if scheme == "swirl" else "json"
    cli.run("export", form, proof, "-o", f"{ODD}.out")
    assert cli.read(f"{ODD}.out") == plain.run("export", form, "witness.proof").stdout


def test_a_name_in_another_encoding_keeps_results_valid_json(tiny):
    latin = "caf\udce9"
    line = ("prove", "circuit.setup", "--batch", "-", "--out-dir", latin)
    assert json.loads(tiny.run(*line, stdin=b"witness.wtns").stdout)["status"] == 0
    assert tiny.accepts("circuit.vk", f"{latin}/witness.proof")


@pytest.mark.parametrize(
    "bad",
    [b"\xc0\xaf", b"\xed\xa0\x80", b"\xe2\x82", b"a\0b", b"a" * 5000],
    ids=lambda bad: repr(bad[:4]),
)
def test_a_list_is_followed_up_to_its_first_bad_line(tiny, bad):
    shutil.copy(tiny.folder / "witness.wtns", tiny.folder / "🙂.wtns")
    tiny.write("list", "🙂.wtns\n".encode() + bad + b"\nwitness.wtns\n")
    result = tiny.run("prove", "circuit.setup", "--batch", "list", status=BAD_FILE)
    assert [json.loads(line)["proof"] for line in result.lines] == ["🙂.proof"]
    assert "is not UTF-8" in result.stderr
