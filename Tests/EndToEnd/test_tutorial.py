"""Follows docs/tutorial.md as it is written, and every link of the manual."""

import email
import email.policy
import os
import re
import subprocess
from urllib.parse import urlsplit

import pytest
from harness import BINARY, PATIENCE, ROOT, ms

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RESET = "2027-02-01T00:00:00Z"


def steps():
    """Each shell block, with the output that is shown straight after it, if any."""
    page = (ROOT / "docs/tutorial.md").read_text()
    found = re.findall(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", page, re.DOTALL)
    blocks = len(found) + sum(bool(shown) for _, shown in found)
    assert page.count("```") == 2 * blocks, "a block is neither run nor compared"
    return found


def test_the_tutorial_ends_in_a_mail_and_a_reset(bare, tmp_path_factory):
    programs = tmp_path_factory.mktemp("bin")
    (programs / "pacer").symlink_to(BINARY)
    env = {name: value for name, value in bare.env.items() if not name.startswith("PACER")}
    env["PATH"] = f"{programs}{os.pathsep}{env['PATH']}"
    options = {"cwd": bare.folder, "env": env, "timeout": PATIENCE}
    for script, shown in steps():
        done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, **options)
        assert (done.returncode, done.stderr) == (0, ""), script
        if shown:
            assert done.stdout == shown

    bare("tick")
    [reset] = bare.events("quota.reset", member="layla")
    assert (reset["due_at"], reset["data"]["messages"]) == (RESET, 16)
    quota = bare.sql("SELECT messages_remaining, started_at FROM pacer_view_quotas")
    assert quota == [(20, ms(RESET))]
    [file] = (bare.folder / "pacer.db-mail").iterdir()
    mail = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
    assert mail["To"].addresses[0].addr_spec == "layla@example.com"
    assert mail["Subject"] == "You have used 16 of your 20 coach messages"
    for part in ["plain", "html"]:
        assert "1 February 2027 at 03:00" in mail.get_body([part]).get_content()


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors(page):
    """The names that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    parts = urlsplit(link)
    if parts.scheme:
        return True
    target = page.parent / parts.path if parts.path else page
    return target.exists() and (not parts.fragment or parts.fragment in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    links = re.findall(r"\]\(([^)]+)\)", prose(page))
    assert [link for link in links if not resolves(link, page)] == []


def test_the_readme_links_to_every_page():
    readme, *pages = PAGES
    assert [page.name for page in pages if f"(docs/{page.name})" not in prose(readme)] == []
