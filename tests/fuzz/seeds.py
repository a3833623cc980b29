"""The fuzzer's first bundles, from testdata: `seeds.py FOLDER` fills a folder for each target."""

import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import crs
import formats
import vectors
from assembly import FIXTURES, SRS, sample
from container import Container, checksum
from exported import stored
from program import ROOT, TINY, Cli

Files = dict[str, bytes]
FFLONK = ROOT / "testdata/fflonk"
LINES = [
    "prove a b -qo c --devices 0,1 --memory-limit 1.5GiB --threads=4 --insecure-seed 7 --shard 1/3",
    "ntt --devices cpu,cpu --input-format text -- -x",
    "ntt --field bn254 values.txt --inverse --coset 0x5 --generator 7 -o out.txt",
    "ntt --field bn254 values --lde 4 --lde-index 1 --input-order bit-reversed -o out",
    "ntt --field goldilocks values --columns 2 --lde 2 --coefficients --output-order natural",
    "ntt --field babybear values.txt.zst --columns 4 --input-format text",
    "msm points values",
    "msm points.txt values.txt -o out",
    *(f"msm {name} values.txt" for name in ("ptau", "key", "compact", "joined", "plonk")),
    "commit --srs t0 --values --generator 7 values.txt values",
    "commit --merkle boojum --lde 2 --cap 2 --columns 2 --values values.txt",
    "commit --merkle boojum-bn254 --cap 1 values values -o out",
    "commit --merkle swirl --lde 2 --l-skip 1 --n-stack 4 --k-whir 2 values values.txt",
    "commit --merkle swirl-bn254 --columns 2 values.txt",
    "dump points --field bn254",
    "dump values --field babybear",
    "dump points.txt",
    "dump values.txt.zst --field goldilocks",
    "dump plonk --poly qm --form coset --coset 7 --range 1:5",
    "dump plonk plonk.witness --poly z --form coefficients --insecure-seed 1",
    "dump boojum-plain --poly sigma1 --range :4",
    "dump swirl-preprocessed-1 swirl-preprocessed-1.witness --list",
]


def circuits() -> Iterator[tuple[str, Files]]:
    """Small ones of every scheme, with what it takes to prove them."""
    tiny = {"witness": (TINY / "witness.wtns").read_bytes()}
    r1cs = tiny | {"circuit": (TINY / "circuit.r1cs").read_bytes()}
    yield "plonk", r1cs | {"srs": (TINY / "ceremony.ptau").read_bytes()}
    yield "fflonk", r1cs | {"fflonk": b"", "srs": crs.compact(170)}
    yield "plonk-ignition", r1cs | {"srs": b"".join(crs.transcripts(2, 11))}
    for name, folder in [("plonk-zkey", TINY), ("fflonk-zkey", FFLONK)]:
        yield name, tiny | {"circuit": (folder / "circuit.zkey").read_bytes()}
    parts = ("circuit", "hints", "witness")
    for name, points in [("plain", 64), ("blinded", 64), ("fflonk-plain", 9 * 64)]:
        files = {part: (FIXTURES / name / f"circuit.{part}").read_bytes() for part in parts}
        key = SRS.read_bytes()
        srs = points.to_bytes(8, "big") + key[8 : 8 + 64 * points] + key[-264:]
        yield f"zksync-{name}", files | {"srs": srs}
    rows = sample()
    made = [rows.circuit(), rows.hints().tied_to(rows.circuit()), rows.witness()]
    yield "zksync-uncounted", dict(zip(parts, map(bytes, made), strict=True)) | {"srs": crs.key(16)}
    for name in ["plain", "lookup", "id-variable", "private", "bn254-work"]:
        files = {part: stored("boojum", name, part) for part in parts}
        if name in ("lookup", "private"):
            files["witness"] = stored("boojum", name, "witnessvec")
        yield f"boojum-{name}", files
    for name in [
        "fib-5",
        "cached",
        "parts",
        "preprocessed-1",
        "fold-1",
        "degree-2",
        "bn254-random",
    ]:
        yield (
            f"swirl-{name}",
            {part: stored("swirl", name, part) for part in ("circuit", "witness")},
        )


@contextmanager
def folder_of(files: Files) -> Iterator[Cli]:
    with tempfile.TemporaryDirectory() as folder:
        cli = Cli(Path(folder))
        for name, data in files.items():
            cli.write(name, data)
        yield cli


def batch(files: Files) -> Files:
    """One to resume, whose only proof is made."""
    files = files | {"list": b"\xef\xbb\xbfwitness\r\n\nnone \xc3\xa9\n", "secret": b"5a" * 32}
    with folder_of(files) as cli:
        cli.run("prove", "setup", "witness", "--resume", "secret")
        return files | {"witness.proof": cli.read("witness.proof")}


def proved(files: Files) -> Files:
    """With the setup, key and proof that gpuprove makes."""
    with folder_of(files) as cli:
        options = [word for n in ("hints", "srs") if n in files for word in (f"--{n}", n)]
        options += ["--scheme", "fflonk"] * ("fflonk" in files)
        cli.run("setup", "circuit", *options, "-o", "setup", "--vk", "key")
        cli.run("prove", "setup", "witness", "-o", "proof", "--insecure-seed", 1)
        return {name: cli.read(name) for name in [*files, "setup", "key", "proof"]}


def upstream_proofs(keys: Files) -> Iterator[tuple[str, Files]]:
    """Keys and proofs in the other provers' encodings."""
    public = {"public": (TINY / "public.json").read_bytes()}
    for name, folder in [("plonk", TINY), ("fflonk", FFLONK)]:
        yield name, public | {n: (folder / f"{n}.json").read_bytes() for n in ("key", "proof")}
    for name in ["blinded", "plain", "fflonk-plain"]:
        for proof in sorted((FIXTURES / name).glob("proof.*")):
            key = proof.with_stem("key").read_bytes()
            yield f"zksync-{name}-{proof.name}", {"key": key, "proof": proof.read_bytes()}
    for name, form in [("private", "json"), ("lookup", "bin")]:
        proof_data = stored("boojum", name, f"proof.{form}")
        yield f"boojum-{name}", {"key": keys[f"boojum-{name}"], "proof": proof_data}
    for name in ["fib-5", "parts"]:
        yield (
            f"swirl-{name}",
            {"key": keys[f"swirl-{name}"], "proof": stored("swirl", name, "proof.bin")},
        )


def commands(setups: Files) -> Iterator[Files]:
    """Each line with the files that it names, and an entry of the kernel cache."""
    text, points = b"\xef\xbb\xbf1\r\n\n 0x2F\t\n3\n4", crs.powers(4)
    first, second = crs.transcripts(2, 2)
    files = setups | {
        "values": vectors.BN254.raw(range(4)),
        "values.txt": text,
        "values.txt.zst": formats.zstd(text),
        "points": vectors.raw_points(points),
        "points.txt": vectors.text(map(vectors.point_line, points)),
        "ptau": formats.ptau(2),
        "key": crs.key(4),
        "compact": crs.compact(4),
        "joined": first + second,
        "t0": first,
    }
    for line in LINES:
        named = {word: files[word] for word in line.split() if word in files}
        yield {"arguments": line.encode()} | named | ({"t1": second} if "t0" in named else {})
    yield {"kernel": b"codekey" + checksum(b"code").to_bytes(8, "little")}


def other_files() -> Iterator[Files]:
    yield {"file": (FIXTURES / "blinded/calldata.txt").read_bytes()}
    yield {"file": json.dumps({"seconds": 0.5, "stages": [{"name": "read"}]}).encode()}
    yield from ({"file": stored("boojum", "lookup", f"vk.{form}")} for form in ("json", "bin"))


def bundles() -> Iterator[tuple[str, str, Files]]:
    """The target, name and files of each."""
    keys, setups, everything = {}, {}, set()
    for name, files in circuits():
        made = proved(files)
        keys[name] = made["key"]
        setups |= {name: made["setup"], f"{name}.witness": made["witness"]}
        everything |= {*made.values()}
        yield "prove", name, files
        if "zkey" not in name and "ignition" not in name:
            yield "prove", f"{name}-setup", {n: made[n] for n in ("setup", "witness")}
            yield "verify", name, {n: made[n] for n in ("key", "proof")}
        if "zkey" in name:
            yield "verify", name, {"key": files["circuit"], "proof": made["proof"]}
            yield "prove", f"{name}-export", {"setup": made["setup"], "export": b""}
        if name == "swirl-fib-5":
            yield "prove", "batch", batch({n: made[n] for n in ("setup", "witness")})
    for name, files in upstream_proofs(keys):
        everything |= {*files.values()}
        yield "verify", f"upstream-{name}", files
    singles = [{"file": data} for data in sorted(everything) if 0 < len(data) < 24_000]
    for number, files in enumerate([*other_files(), *singles]):
        yield "read", str(number), files
    for number, files in enumerate(commands(setups)):
        yield "command", str(number), files


def write_seeds(folder: Path) -> None:
    for target, name, files in bundles():
        (folder / target).mkdir(parents=True, exist_ok=True)
        (folder / target / f"seed-{name}").write_bytes(bytes(Container("bundle", target, files)))


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
