"""Completion, by pressing Tab in real shells, and the man page."""

import os
import pty
import re
import select
import subprocess

import pytest
from harness import BINARY, PATIENCE

SHELLS = {
    "bash": ("bash --norc -i", "source <(pacer completion bash)"),
    "zsh": ("zsh -f -i", "autoload compinit; compinit -uD; source <(pacer completion zsh)"),
    "zsh, installed": ("zsh -f -i", "fpath=($PWD $fpath); autoload compinit; compinit -uD"),
}
COMPLETIONS = {
    "stat": "status",
    "--db x.db members imp": "--db x.db members import",
    "help tic": "help tick",
    "tick --qui": "tick --quiet",
    "run quota-re": "run quota-reset",
    "--jobs mine run zeb": "--jobs mine run zebra",
    "run --jobs=mine zeb": "run --jobs=mine zebra",
    "runs --job=quota-re": "runs --job=quota-reset",
    "members import peo": "members import people.csv",
    "completion z": "completion zsh",
}


def read_until(terminal, pattern):
    seen = ""
    while not (match := re.search(pattern, seen)):
        assert select.select([terminal], [], [], PATIENCE)[0], seen
        seen += os.read(terminal, 4096).decode(errors="replace")
    return match


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_jobs_and_files(bare, shell):
    bare.write("mine/zebra.job", "[Job]\nCommand=/bin/true\n")
    bare.write("people.csv", "")
    bare.write("_pacer", bare("completion", "zsh").stdout)
    (bare.folder / "pacer").symlink_to(BINARY)
    env = bare.env | {"PATH": f"{bare.folder}:/usr/bin:/bin", "HOME": str(bare.folder)}
    env |= {"TERM": "dumb", "PS1": "ready> ", "EDITOR": "", "VISUAL": ""}
    command, setup = SHELLS[shell]
    terminal, device = pty.openpty()
    streams = {"stdin": device, "stdout": device, "stderr": device}
    process = subprocess.Popen(
        ["setsid", "--ctty", *command.split()], cwd=bare.folder, env=env, **streams
    )
    try:
        read_until(terminal, "ready> ")
        os.write(terminal, f'{setup}; show() {{ echo "got" "[$*]"; }}; show\n'.encode())
        read_until(terminal, r"(?s)got \[\].*ready> ")
        for typed, completed in COMPLETIONS.items():
            # Ctrl-A goes back to the start of the line, to print it instead of running it.
            os.write(terminal, f"pacer {typed}\t\x01show \n".encode())
            assert read_until(terminal, r"(?s)got \[pacer (.*)\]\r.*ready> ")[1] == completed
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(device)


def test_the_man_page_is_clean_and_holds_every_command_and_example(bare):
    page = bare.write("pacer.1", bare("manual").stdout)
    env = os.environ | {"MANWIDTH": "200", "LC_ALL": "C.UTF-8"}
    shown = subprocess.run(
        ["man", "--warnings=w", "-l", page], capture_output=True, text=True, env=env, check=True
    )
    assert shown.stderr == ""
    commands = bare("completion", "bash", "").stdout.split()
    assert {"serve", "members", "check"} <= set(commands)
    assert [name for name in commands if f"\n   pacer {name}" not in shown.stdout] == []
    for example in bare("next", "--help").stdout.split("Examples:\n")[1].splitlines():
        assert example in shown.stdout
