"""Benchmarks gpuprove. run, snarkjs and tile need `tools/conformance.sh circom compile` first."""

import argparse
import itertools
import json
import os
import sys
import tempfile
from pathlib import Path

import chart
import inputs
import results
import spans
import survey
import versus_snarkjs
import workloads
from programs import BenchError, Gpuprove

ROOT = Path(__file__).resolve().parents[2]
SNARKJS = ROOT / "tools/conformance/node_modules/.bin/snarkjs"
WARM_PROOFS = 10


def note(message: object) -> None:
    print(f"bench: {message}", file=sys.stderr)


def on_devices(args: argparse.Namespace) -> Gpuprove:
    limit = ["--memory-limit", args.memory_limit] if args.memory_limit else []
    return Gpuprove(args.gpuprove, ["--devices", args.devices, *limit])


def command_run(args: argparse.Namespace) -> int:
    gpuprove = on_devices(args)
    measured: results.Results = {}
    failed = False
    for kind, power in itertools.product(args.kinds, args.sizes):
        name = f"{kind} 2^{power}"
        note(name)
        try:
            with tempfile.TemporaryDirectory(dir=args.work) as folder:
                files = inputs.make(gpuprove, args.circuits, args.scheme, kind, power, Path(folder))
                circuit = [str(files.r1cs), "--scheme", args.scheme, "--insecure-test-srs"]
                measured[name] = {
                    "scheme": args.scheme,
                    "gates": files.gates,
                    **spans.measure(gpuprove, circuit, files.wtns, args.repeats, args.warm_proofs),
                }
        except inputs.TileTooLargeError as error:
            note(f"skipped: {error}")
        except BenchError as error:
            note(error)
            failed = True
        # Saved after each case, so that an interrupted run keeps the earlier ones.
        if args.json:
            results.save(measured, args.json)
    if measured:
        print(results.table(measured))
    return int(failed or not measured)


def command_exported(args: argparse.Namespace) -> int:
    measured: results.Results = {}
    for source in args.folders:
        note(source)
        hints, segment = source / "circuit.hints", source / "circuit-0.witness"
        circuit = [source / "circuit.circuit", *(["--hints", hints] if hints.exists() else [])]
        circuit += ["--srs", args.srs] if args.srs else []
        circuit += ["--insecure-test-srs"] if args.insecure_test_srs else []
        with tempfile.TemporaryDirectory(dir=args.work) as folder:
            witness = Path(folder, "circuit.witness")
            witness.symlink_to((segment if segment.exists() else source / witness.name).resolve())
            measured[str(source)] = spans.measure(
                on_devices(args), circuit, witness, args.repeats, args.warm_proofs, args.alone
            )
        if args.json:
            results.save(measured, args.json)
    print(results.table(measured))
    return 0


def command_commands(args: argparse.Namespace) -> int:
    gpuprove = Gpuprove(args.gpuprove.resolve(), on_devices(args).options)
    tiny = ROOT / "testdata/tiny/circuit.r1cs"
    measured: survey.Survey = {}
    failed = False
    with tempfile.TemporaryDirectory(dir=args.work) as folder:
        work = Path(args.inputs or folder).resolve()
        os.environ["XDG_CACHE_HOME"] = str(work)
        survey.prepare(args.workloads, args.sizes, work)
        for name, size in itertools.product(args.workloads, args.sizes):
            note(f"{name} at {size}")
            try:
                timed = survey.measure(gpuprove, name, size, work, args.skip, args.repeats, tiny)
                for label, log_n, figures in timed:
                    measured.setdefault(label, {})[log_n] = figures
            except BenchError as error:
                note(error)
                failed = True
            if args.json:
                results.save(measured, args.json)
    print(results.table(survey.columns(measured)))
    return int(failed)


def command_snarkjs(args: argparse.Namespace) -> int:
    gpuprove = Gpuprove(args.gpuprove, ["--devices", "cpu"])
    with tempfile.TemporaryDirectory(dir=args.work) as folder:
        measured = versus_snarkjs.measure(
            gpuprove, SNARKJS, args.circuits, args.scheme, args.ptau, args.repeats, Path(folder)
        )
    if args.json:
        results.save(measured, args.json)
    print(results.table(measured))
    return 0


def command_tile(args: argparse.Namespace) -> int:
    args.folder.mkdir(parents=True, exist_ok=True)
    files = inputs.make(
        Gpuprove(args.gpuprove), args.circuits, args.scheme, args.kind, args.size, args.folder
    )
    print(files.r1cs, files.wtns, sep="\n")
    return 0


def command_chart(args: argparse.Namespace) -> int:
    measured: results.Results = json.loads(args.json.read_text())
    missing = set(args.cases) - set(measured)
    if missing:
        raise BenchError(f"{args.json} has no case {missing.pop()!r}")
    print(chart.draw({case: measured[case] for case in args.cases or measured}, args.peer))
    return 0


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    option = common.add_argument
    program = os.environ.get("GPUPROVE", ROOT / "build/gpuprove")
    option("--gpuprove", type=Path, default=program, help="the program, also from $GPUPROVE")
    option("--circuits", type=Path, default=ROOT / "build/conformance/circuits", help="the tiles")
    option("--scheme", choices=inputs.SCHEMES, default="plonk", help="the proof system")

    timed = argparse.ArgumentParser(add_help=False, parents=[common])
    option = timed.add_argument
    option("--json", type=Path, metavar="FILE", help="also save the figures here")
    option("--work", type=Path, metavar="DIR", help="where the temporary files go")

    placed = argparse.ArgumentParser(add_help=False, parents=[timed])
    option = placed.add_argument
    option("--devices", default=os.environ.get("GPUPROVE_DEVICES", "auto"), help="as for gpuprove")
    option("--memory-limit", metavar="SIZE", help="as for gpuprove")

    proved = argparse.ArgumentParser(add_help=False, parents=[placed])
    option = proved.add_argument
    option("--repeats", type=count, default=3, help="cold proofs; 0 for none")
    option("--warm-proofs", type=count, default=WARM_PROOFS, help="proofs in the batch; 0 for none")

    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, parent: argparse.ArgumentParser, text: str) -> argparse.ArgumentParser:
        style = argparse.ArgumentDefaultsHelpFormatter
        return commands.add_parser(
            name, parents=[parent], help=text, description=text, formatter_class=style
        )

    option = command("run", proved, "time setup, cold proofs and warm proofs").add_argument
    option("--sizes", type=positive, nargs="+", default=[18, 20], help="log2 of each domain")
    option("--kinds", choices=inputs.KINDS, nargs="+", default=[*inputs.KINDS], help="the circuits")

    option = command("exported", proved, "the same for circuits from an exporter").add_argument
    option("folders", type=Path, nargs="+", help="each with an exporter's files, named circuit")
    option("--alone", type=count, default=0, metavar="N", help="also time N proofs, one at a time")
    option("--srs", type=Path, metavar="FILE", help="as for gpuprove")
    option("--insecure-test-srs", action="store_true", help="as for gpuprove")

    names = [*workloads.WORKLOADS]
    option = command("commands", placed, "time every command, and flag its growth").add_argument
    option("--sizes", type=positive, nargs="+", default=[10, 18, 21], help="log2 of PLONK's rows")
    option("--workloads", choices=names, nargs="+", default=names, metavar="NAME", help="inputs")
    option("--skip", metavar="REGEX", help="steps to leave out, such as 'zkey|plonk: dump'")
    option("--repeats", type=positive, default=1, help="runs of each step; the fastest counts")
    option("--inputs", type=Path, metavar="DIR", help="keep the inputs and the kernel cache here")

    option = command("snarkjs", timed, "time snarkjs beside gpuprove on the CPU").add_argument
    option("ptau", type=Path, help="a prepared .ptau of power 16, or 19 for fflonk")
    option("--repeats", type=positive, default=3, help="runs of each command")

    option = command("tile", common, "only write a tiled circuit and its witness").add_argument
    option("kind", choices=inputs.KINDS)
    option("size", type=positive, help="log2 of the domain")
    option("folder", type=Path)

    plain = argparse.ArgumentParser(add_help=False)
    option = command("chart", plain, "draw the warm times of run --json as SVG").add_argument
    option("json", type=Path)
    option("--cases", nargs="+", default=[], help="such as 'dense 2^20'; all if none is named")
    option("--peer", nargs=3, action="append", default=[], metavar=("NAME", "CASE", "MS"))
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    commands = {
        "run": command_run,
        "exported": command_exported,
        "commands": command_commands,
        "snarkjs": command_snarkjs,
        "tile": command_tile,
        "chart": command_chart,
    }
    try:
        return commands[args.command](args)
    except (BenchError, OSError) as error:
        note(error)
        return 1


if __name__ == "__main__":
    sys.exit(main())
