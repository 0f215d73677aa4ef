"""No value in the store, on the command line or in the settings ends or hangs a process."""

import contextlib
import re
import shlex

import hostile_store
import pytest
from hostile_store import (
    LEAST,
    LONG_TEXT,
    MOST,
    NOT_UTF8,
    WITH_NUL,
    YEAR_300000,
    columns,
    is_time,
    overwrite,
    survive,
)

# The largest count that Pacer reads from the store, and so does arithmetic on.
LARGEST_COUNT = 2**48
EITHER_END = f"iif(COLUMN % 2, {MOST}, {LEAST})"
SOUND_ROWS = {
    "members": [{"member": "layla"}, {"member": "new", "email": "new@example.com"}],
    "usage": [{"member": "layla", "kind": kind} for kind in ("message", "photos")],
    "activity": [{"member": "layla", "kind": "meal"}],
    "tasks": [{"job": "task"}],
    "messages": [{"member": "layla", "subject": "Hello", "body": "There"}],
}
DAMAGE = [
    *(("counts", value) for value in (EITHER_END, 0, LARGEST_COUNT)),
    *(("times", value) for value in (LEAST, YEAR_300000)),
    ("text", NOT_UTF8),
]
COMMANDS = """
    next '* * * * *' --count N
    next '0 0 29 2 *' --zone Pacific/Kiritimati --after T
    events --after N
    explain layla --limit N
    members plan layla N
    members grant layla messages N --until T
    members edit layla weight=N
    members subscription omar --tier premium --renews T
    tiers set premium nutrition_days=N
    tasks add task --in S
    simulate --for S
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return hostile_store.make(tmp_path_factory.mktemp("demo"))


@pytest.fixture
def demo(original, bare):
    return hostile_store.copy(original, bare)


def use(pacer):
    for command in ("status", "explain layla", "verify", "members show layla"):
        survive(pacer, *command.split())
    survive(pacer, "members", "export", "layla")
    survive(pacer, "simulate", "--for", "2h")
    survive(pacer, "tick", "--now", "2027-03-12")


def places(pacer, kind):
    def kind_of(column, type, is_key):
        if type == "TEXT":
            return "text"
        if type in ("INTEGER", "REAL"):
            return None if is_key else "times" if is_time(column) else "counts"

    return [(table, name) for table, name, *rest in columns(pacer) if kind_of(name, *rest) == kind]


def test_any_inbox_row_is_applied_or_rejected(demo):
    values = [LEAST, MOST, YEAR_300000, "1e308", "-9e999", NOT_UTF8, "x'00ff'", WITH_NUL, LONG_TEXT]
    rows = []
    for table, column, _, is_key in columns(demo, inboxes=True):
        for sound in SOUND_ROWS[table.removeprefix("pacer_inbox_")]:
            for value in [LEAST, MOST] if is_key else values:
                row = {name: f"'{text}'" for name, text in sound.items()} | {column: value}
                cells = ", ".join(map(str, row.values()))
                rows.append(f"INSERT OR IGNORE INTO {table} ({', '.join(row)}) VALUES ({cells});")
    with contextlib.closing(demo.connect()) as db:
        db.executescript("BEGIN;" + "".join(rows) + "COMMIT;")
    demo.sql("INSERT INTO pacer_inbox_members (member, email) VALUES ('last', 'last@example.com')")
    use(demo)
    assert demo.sql("SELECT DISTINCT state FROM pacer_view_inbox") == [("rejected",)]
    assert demo.json("members", "show", "last")["email"] == "last@example.com"


@pytest.mark.parametrize(("kind", "value"), DAMAGE)
def test_damaged_private_tables(demo, kind, value):
    assert overwrite(demo, places(demo, kind), value) > 100
    use(demo)


@pytest.mark.parametrize(
    "values",
    [
        {"N": MOST, "T": "9999-12-31T23:59:59.999Z", "S": "3652058d"},
        {"N": LEAST, "T": "0001-01-01", "S": f"{MOST}w"},
    ],
)
def test_extreme_arguments(demo, values):
    for command in COMMANDS.strip().splitlines():
        survive(demo, *shlex.split(re.sub(r"\b[NTS]\b", lambda m: str(values[m[0]]), command)))


def test_arguments_that_are_not_text(demo):
    for word in (b"\xff\xc3", b"9" * 100_000):
        for command in ("members show", "next"):
            assert survive(demo, *command.split(), word).returncode == 2


def test_the_clock_stops_short_of_the_calendars_end(pacer):
    pacer.add_members("id,email,timezone", "a,a@example.com,Pacific/Kiritimati")
    assert "year 9000" in pacer("tick", "--now", "9000-01-01", status=2).stderr
    pacer.sql("UPDATE pacer_meta SET value = ? WHERE key = 'fake_now'", MOST)
    pacer("tick")
    assert pacer.events("quota.reset")[-1]["at"] == "8999-12-31T23:59:59.999Z"


def test_a_renewal_date_in_the_year_1_is_not_replayed(demo):
    demo.sql("UPDATE pacer_subscriptions SET renews_on = '0001-01-01'")
    survive(demo, "tick", "--now", "2027-03-12")
    assert 0 < len(demo.events("subscription.renewed")) < 10


@pytest.mark.parametrize("value", [MOST, "3652058d"])
def test_every_setting_is_refused_or_usable(pacer, value):
    pacer.add_members("id,email", "a,a@example.com")
    lines = {
        f"[{each['section']}]\n{each['key']}={value}\n"
        for each in pacer.json("check")["known_settings"]
        # These would name other files or hosts.
        if not re.search("URL|Listen|Path|Jobs|Folder|File", each["key"])
    }
    while lines:
        ordered = sorted(lines)
        pacer.configure("".join(ordered))
        told = survive(pacer, "check").stderr.decode()
        refused = {ordered[int(n) // 2 - 1] for n in re.findall(r"(?m)^\S* +\S*conf:(\d+)", told)}
        if not refused:
            break
        lines -= refused
    assert told == ""
    assert b"quota-reset" in survive(pacer, "tick", "--now", "2027-03-12").stdout
