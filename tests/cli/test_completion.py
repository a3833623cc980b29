"""Bash completion, by pressing Tab in a real shell."""

import os
import pty
import re
import select
import shlex
import subprocess

import pytest

from program import PROGRAM, ROOT, TIMEOUT

# Control-T prints the line as it stands, and clears it.
STARTUP = r"""
PS1= HISTFILE=
source {script}
bind -x '"\C-t": printf "<%s>\n" "$READLINE_LINE"; READLINE_LINE='
bind '"\C-a": insert-completions'
echo ready
"""


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    """Types a line and a key, Tab by default, and returns the words that then follow gpuprove."""
    folder, home = tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("home")
    (folder / "my circuit.r1cs").touch()
    (folder / "proofs.txt").touch()
    (folder / "proofs").mkdir()
    (home / "gpuprove").symlink_to(PROGRAM)
    script = shlex.quote(str(ROOT / "completion/gpuprove.bash"))
    (home / "startup").write_text(STARTUP.format(script=script))
    settings = {"PATH": f"{home}:{os.environ['PATH']}", "TERM": "dumb", "INPUTRC": os.devnull}
    terminal, other_end = pty.openpty()
    shell = subprocess.Popen(
        ["bash", "--rcfile", home / "startup", "-i"],
        cwd=folder,
        env=os.environ | settings,
        stdin=other_end,
        stdout=other_end,
        stderr=other_end,
        start_new_session=True,
    )

    def wait_for(pattern):
        screen = ""
        while not (found := re.search(pattern, screen)):
            assert select.select([terminal], [], [], TIMEOUT)[0], screen
            screen += os.read(terminal, 4096).decode()
        return found

    def type_line(line, key="\t"):
        os.write(terminal, f"gpuprove {line}{key}\x14".encode())
        return shlex.split(wait_for(r"<gpuprove (.*)>\r?\n")[1])

    wait_for("ready")
    yield type_line
    shell.kill()
    shell.wait()
    os.close(terminal)
    os.close(other_end)


@pytest.mark.parametrize(
    ("line", "completed"),
    [
        ("ver", "verify"),
        ("-q se", "-q setup"),
        ("--threads 2 se", "--threads 2 setup"),
        ("setup my", "setup 'my circuit.r1cs'"),
        ("setup --insecure-t", "setup --insecure-test-srs"),
        ("setup --insecure-test-srs my", "setup --insecure-test-srs 'my circuit.r1cs'"),
        ("verify --insecure-t", "verify --insecure-t"),
        ("setup -o my", "setup -o 'my circuit.r1cs'"),
        ("prove --out-dir pro", "prove --out-dir proofs/"),
        ("prove --threads my", "prove --threads my"),
        ("prove --shard my", "prove --shard my"),
        ("prove --devices c", "prove --devices cpu"),
        ("ntt --field=go", "ntt --field=goldilocks"),
        ("export ca", "export calldata"),
        ("export json my", "export json 'my circuit.r1cs'"),
    ],
)
def test_tab(typed, line, completed):
    assert typed(line) == shlex.split(completed)


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        ("setup --scheme ", "fflonk plonk"),
        ("commit --merkle ", "boojum boojum-bn254 swirl swirl-bn254"),
        ("dump --form ", "coefficients coset values"),
        ("ntt --field ", "babybear bn254 goldilocks"),
        ("ntt --input-order ", "bit-reversed natural"),
        ("ntt --input-format ", "raw text"),
    ],
)
def test_all_the_choices(typed, line, choices):
    assert typed(line, "\x01") == (line + choices).split()


def test_the_formats_are_those_of_export(typed, cli):
    usage = cli.run("export", "--help").lines[0].split("export")[1]
    assert set(typed("export ", "\x01")[1:]) == set(re.findall(r"(?<![-\w])[a-z]+", usage))
