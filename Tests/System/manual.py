"""Takes commands and settings from docs/operations.md, so that the page is what gets tested."""

import re

from harness import ROOT, code_blocks

PAGE = "operations.md"


def block(language, fragment, page=PAGE):
    (found,) = [text for text in code_blocks(page, language) if fragment in text]
    return found


def command(fragment):
    """The one line of a shell block, or code in a table or sentence, that has these words."""
    lines = [line for text in code_blocks(PAGE, "sh") for line in text.splitlines()]
    prose = re.sub(r"(?s)```.*?```", "", (ROOT / "docs" / PAGE).read_text())
    spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose)]
    (found,) = {re.sub(r"\s+#.*", "", text) for text in lines + spans if fragment in text}
    return found


def install(machine, package="/opt/packages/new"):
    return machine(f"cd {package}; {command('apt install ./')}")


def create_store(machine):
    steps = block("sh", "pacer init").replace("APP_USER", "app")
    machine(f"export SUDO_EDITOR=true\n{steps}")


def start_daemon(machine):
    machine(way("The daemon"))


def way(name):
    """The command in that row of the table of ways to run."""
    return re.search(rf"(?m)^\| {name} \| `(.*?)`", (ROOT / "docs" / PAGE).read_text())[1]
