"""A small circuit of each scheme, with its witness, c.setup, c.vk and witness.proof."""

import shutil

import assembly
from exported import stored
from program import TINY, Cli

SCHEMES = ["plonk", "fflonk", "zksync-plonk", "zksync-fflonk", "boojum", "swirl"]
SEED = ("--insecure-seed", 1)


def sources(scheme):
    """The input files by name, and the options that set them up."""
    if scheme in ("plonk", "fflonk"):
        files = {"circuit": TINY / "circuit.r1cs", "witness": TINY / "witness.wtns"}
        options = ("--scheme", scheme, "--insecure-test-srs")
        return {name: path.read_bytes() for name, path in files.items()}, options
    if scheme == "swirl":
        return {name: stored("swirl", "mixture-0", name) for name in ("circuit", "witness")}, ()
    names, options = ("circuit", "hints", "witness"), ("--hints", "hints")
    if scheme == "boojum":
        return {name: stored("boojum", "lookup", name) for name in names}, options
    folder = assembly.FIXTURES / ("lookup" if scheme == "zksync-plonk" else "fflonk-inputs")
    files = {name: (folder / f"circuit.{name}").read_bytes() for name in names}
    return files | {"srs": assembly.SRS.read_bytes()}, (*options, "--srs", "srs")


def set_up_line(scheme):
    return ("setup", "circuit", *sources(scheme)[1], "-o", "c.setup")


def prepare(cli, scheme, tmp_path_factory):
    """Fills the folder. The work is done once a session."""
    kept = tmp_path_factory.getbasetemp() / f"scheme-{scheme}"
    if not kept.exists():
        first = Cli(tmp_path_factory.mktemp(scheme))
        for name, data in sources(scheme)[0].items():
            first.write(name, data)
        first.run(*set_up_line(scheme))
        first.run("prove", "c.setup", "witness", *SEED)
        first.folder.rename(kept)
    shutil.copytree(kept, cli.folder, dirs_exist_ok=True)
    return cli


def copies(cli, count):
    """Writes the witnesses w0, w1 and so on, and their list."""
    names = [cli.write(f"w{i}", cli.read("witness")) for i in range(count)]
    cli.write("list", "".join(f"{name}\n" for name in names).encode())
    return names
