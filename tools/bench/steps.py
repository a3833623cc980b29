"""The command lines that `commands` times in a workload's folder, in order."""

from typing import NamedTuple

from workloads import Workload

BATCH = [f"witness-{i}" for i in range(4)]
FIXED = {"plonk": "qm", "fflonk": "qm", "zksync-plonk": "s1", "zksync-fflonk": "s1"}
FIXED |= {"boojum": "sigma0"}
PROVED = dict.fromkeys(FIXED, "z") | {"boojum": "z.0", "swirl": "air0.common0"}
ENCODINGS = {
    "plonk": ["calldata", "json"],
    "fflonk": ["calldata", "json"],
    "zksync-plonk": ["calldata", "json", "native", "bincode"],
    "zksync-fflonk": ["calldata", "json", "bincode"],
    "boojum": ["json", "bincode"],
    "swirl": ["native"],
}


class Step(NamedTuple):
    name: str
    line: str
    grows: bool = True  # whether the job grows with the rows


def _setups(scheme: str) -> list[Step]:
    hints = "" if scheme in ("plonk", "fflonk", "swirl") else "--hints hints"
    line = f"setup circuit --scheme {scheme} {hints} -o setup --vk key"
    if scheme in ("boojum", "swirl"):
        return [Step("setup", line)]
    return [
        Step("setup, test SRS", f"{line} --insecure-test-srs"),
        Step("setup", f"{line} --srs ptau"),
    ]


def _circuit(workload: Workload, publics: bool) -> list[Step]:
    """The proof's size is that of its public inputs, if there are many `publics`."""
    scheme = workload.scheme
    first = [Step("prove, first run", "prove setup witness -o proof")]
    return [
        Step("dump circuit", f"dump circuit --scheme {scheme}"),
        *_setups(scheme),
        *(first if scheme in ("boojum", "swirl") else []),
        Step("prove", "prove setup witness -o proof"),
        Step("verify", "verify key proof", publics),
        Step("dump proof", "dump proof", publics),
        *(Step(f"export {to}", f"export {to} proof -o {to}", publics) for to in ENCODINGS[scheme]),
    ]


def _uses(scheme: str) -> list[Step]:
    steps = [
        Step("prove, zstd", "prove setup witness.zst -o proof"),
        Step(f"prove, {len(BATCH)} witnesses", f"prove setup {' '.join(BATCH)}"),
        Step("verify by the setup", "verify setup proof", False),
        Step("export the setup's key", f"export {ENCODINGS[scheme][-1]} setup", False),
        Step("dump setup", "dump setup"),
        Step("dump --list", "dump setup witness --list"),
        Step("dump --poly of a proof", f"dump setup witness --poly {PROVED[scheme]}"),
    ]
    if scheme in FIXED:
        line = f"dump setup --poly {FIXED[scheme]}"
        steps += [Step("dump --range", f"{line} --form coset --range 1:9")]
    if "json" in ENCODINGS[scheme]:
        steps += [
            Step("prove, JSON", "prove setup witness -o proof.json --public public.json"),
            Step("verify JSON", "verify key proof.json public.json", False),
        ]
    if scheme in ("plonk", "fflonk"):
        steps += [
            Step("export zkey", "export zkey setup -o zkey"),
            Step("setup from a zkey", "setup zkey -o setup --vk key"),
            Step("verify by the zkey", "verify zkey proof", False),
        ]
    return steps


def _vectors(log_n: int) -> list[Step]:
    steps = [Step("devices", "devices", False)]
    for field in ("bn254", "goldilocks", "babybear"):
        line = f"ntt --field {field} {field}"
        steps += [
            Step(f"ntt {field}", f"{line} -o out"),
            Step(f"ntt {field}, to text", f"{line} -o out.txt"),
            Step(f"ntt {field}, from text", f"ntt --field {field} out.txt -o out"),
            Step(f"ntt {field}, columns of 4", f"{line} --columns {2**log_n // 4} -o out"),
        ]
    return [
        *steps,
        Step("ntt bn254, zstd", "ntt --field bn254 bn254.zst -o out"),
        Step("ntt bn254 --lde 4", "ntt --field bn254 bn254 --lde 4 --coset 5 -o out"),
        Step("dump vector", "dump bn254 --field bn254"),
        Step("msm", "msm points bn254"),
        Step("msm, text", "msm points.txt bn254"),
        Step("commit --values", "commit --srs points --values bn254 bn254"),
        Step("commit boojum", "commit --merkle boojum --columns 16 goldilocks"),
        Step("commit boojum-bn254", "commit --merkle boojum-bn254 --columns 16 goldilocks"),
        Step("commit swirl", "commit --merkle swirl --columns 16 babybear"),
        Step("commit swirl-bn254", "commit --merkle swirl-bn254 --columns 16 babybear"),
    ]


def of(name: str, workload: Workload, log_n: int) -> list[Step]:
    if not workload.scheme:
        return _vectors(log_n)
    steps = _circuit(workload, name.endswith("publics"))
    return steps if workload.odd else steps + _uses(workload.scheme)
