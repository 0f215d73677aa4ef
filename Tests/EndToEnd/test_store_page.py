"""Holds docs/store.md to its word."""

import contextlib
import re
import types

import pytest
from harness import ROOT, code_blocks, until

PAGE = (ROOT / "docs/store.md").read_text()
BY_MEMBER = ["members", "quotas", "lockouts", "nutrition", "plans", "rating_prompts", "events"]


def public_columns(pacer, prefix):
    names = pacer.sql("SELECT name FROM sqlite_schema WHERE name GLOB ?", prefix + "*")
    columns = "SELECT name FROM pragma_table_info(?)"
    return {
        name.removeprefix(prefix): [c for (c,) in pacer.sql(columns, name)] for (name,) in names
    }


def test_the_page_lists_every_view_with_its_columns(pacer):
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \| .* \|$", PAGE, re.MULTILINE)
    listed = {view: re.findall(r"\w+", columns) for view, columns in rows}
    assert listed == public_columns(pacer, "pacer_view_")


def test_the_page_lists_every_inbox_with_its_columns(pacer):
    listed = {}
    for inbox, section in re.findall(r"### pacer_inbox_(\w+)(.*?)(?=\n#)", PAGE, re.DOTALL):
        cells = " ".join(re.findall(r"^\| (.*?) \|", section, re.MULTILINE))
        listed[inbox] = {"entry", *re.findall(r"`(\w+)`", cells)}
    assert listed == {k: set(v) for k, v in public_columns(pacer, "pacer_inbox_").items()}


@pytest.mark.parametrize(
    "query",
    [f"{view} WHERE member = 'a'" for view in BY_MEMBER]
    + ["events WHERE id > 5 ORDER BY id", "tasks WHERE job = 'j' AND unique_key = 'k'"],
)
def test_a_look_up_scans_and_sorts_nothing(pacer, query):
    steps = [row[3] for row in pacer.sql(f"EXPLAIN QUERY PLAN SELECT * FROM pacer_view_{query}")]
    assert not [step for step in steps if re.search("SCAN|TEMP|AUTOMATIC", step)]


def test_the_example_backend_loses_nothing_during_a_storm_of_resets(pacer):
    backend = types.ModuleType("backend")
    exec(code_blocks("store.md", "python")[0], backend.__dict__)
    pacer.add_members(
        "id,email,quota_anchor", *(f"m{n},m{n}@example.com,utc" for n in range(10_000))
    )
    pacer.serve()
    february = 1_801_440_000_000
    overdue = f"SELECT count(*) FROM pacer_view_quotas WHERE resets_at <= {february}"
    sent, during_storm = 0, 0
    with contextlib.closing(backend.connect(pacer.db)) as db:
        # The clock moves from here, so that the first write cannot miss the storm.
        db.execute("UPDATE pacer_meta SET value = ? WHERE key = 'fake_now'", (february,))

        def write_until_calm():
            nonlocal sent, during_storm
            backend.sign_up(db, f"new{sent}", f"new{sent}@example.com", february)
            assert backend.may_send(db, f"new{sent}", february)
            backend.send(db, f"new{sent}", "hello", february)
            backend.send(db, f"m{9999 - sent}", "hello", february - 1)
            sent += 1
            is_calm = db.execute(overdue).fetchall() == [(0,)]
            during_storm += not is_calm
            return is_calm

        until(write_until_calm, "the resets")
    until(lambda: not pacer.sql("SELECT 1 FROM pacer_view_inbox"), "the inbox")
    assert during_storm > 0
    assert pacer.value("SELECT count(*) FROM chat") == 2 * sent
    assert pacer.value("SELECT sum(messages_used) FROM pacer_view_quotas") == sent
    assert pacer.value("SELECT sum(messages) FROM pacer_quota_history") == sent
    assert pacer.value("SELECT count(*) FROM pacer_events WHERE type = 'quota.reset'") == 10_000
