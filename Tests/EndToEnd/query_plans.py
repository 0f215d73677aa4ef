"""Asks SQLite how it would run each statement that a real pacer compiled."""

import contextlib
import re
import sqlite3

from harness import ROOT

FOLDER = ROOT / "Tests/EndToEnd"
ALLOWED = [
    re.compile(line)
    for line in (FOLDER / "allowed_scans.txt").read_text().splitlines()
    if line and not line.startswith("#")
]
_seen = set()


def recording(library, log):
    return {"LD_PRELOAD": str(library), "STATEMENT_LOG": str(log)}


def statements(log):
    return {" ".join(text.split()) for text in log.read_text().split("\0")[:-1]}


def scans(pacer, texts):
    """Each step that reads a whole table or index, or builds an index, with its statement."""
    found = []
    with contextlib.closing(pacer.connect()) as db:
        for function in ("pacer_period_start", "pacer_period_end"):
            db.create_function(function, 5, max)
        for text in texts:
            # The tables of a dry run are only in its copy of the store.
            if not re.match("SELECT|WITH|INSERT|REPLACE|UPDATE|DELETE", text) or "_watch" in text:
                continue
            bare = re.sub("'[^']*'", "", text)
            blanks = len({*re.findall(r"\?\d+|:\w+", bare)}) or bare.count("?")
            try:
                steps = db.execute(f"EXPLAIN QUERY PLAN {text}", [None] * blanks).fetchall()
            except sqlite3.OperationalError as error:
                # An import stages its rows in a database of its own.
                assert "no such table" in str(error) and "table: pacer_" not in str(error), text
                continue
            found += [
                f"{step} IN {text}"
                for *_, step in steps
                if re.match(r"SCAN (?!CONSTANT|\()|.*AUTOMATIC|SEARCH \w+$", step)
            ]
    return [scan for scan in found if not any(allowed.search(scan) for allowed in ALLOWED)]


def check_new_statements(pacer, log):
    new = statements(log) - _seen
    _seen.update(new)
    found = scans(pacer, new)
    assert found == [], found
