"""A demo store with a row in every table, and the values that are written over them."""

import contextlib
import os
import shutil
import subprocess

from harness import BINARY, PATIENCE, Pacer

LEAST, MOST = -(2**63), 2**63 - 1
YEAR_300000 = 9_404_918_380_800_000
HOUR = 3_600_000

# As SQL, since the driver would refuse to bind some of them.
NOT_UTF8 = "CAST(x'ff41c3' AS TEXT)"
WITH_NUL = "CAST(x'410042' AS TEXT)"
LONG_TEXT = "printf('%.*c', 300000, '9')"

# Words that tables which the demo leaves empty need, if their rows are to be read at all.
PLAUSIBLE = {
    "accounts.password_hash": "$2b$04$" + "." * 53,
    "attempts.kind": "sign_in",
    "lockouts.method": "password",
    "sign_ins.method": "password",
    "identities.provider": "apple",
    "ages.birth_date": "2009-02-20",
    "outbox_outages.route": "email",
    "plan_slots.slot": "plank",
    "usage_receipts.kind": "message",
    "usage_receipts.receipt": "{}",
    "coach_plans.plan": "{}",
}


def survive(pacer, *words, **options):
    """Runs a command that may fail, but must neither die by a signal nor hang."""
    options = {"cwd": pacer.folder, "env": pacer.env, "timeout": PATIENCE} | options
    words = [word if isinstance(word, bytes) else str(word) for word in words]
    done = subprocess.run([BINARY, *words], capture_output=True, **options)
    told = done.stderr.decode(errors="replace")
    assert done.returncode in (0, 1, 2), f"{[word[:60] for word in words]}: {told[:3000]}"
    return done


def columns(pacer, inboxes=False):
    """(table, column, type, whether it is a key) for the inbox tables, or for all the others."""
    return pacer.sql(
        "SELECT t.name, c.name, c.type, c.pk AND c.name IN ('key', 'id', 'entry') OR c.name IN"
        ' (SELECT "from" FROM pragma_foreign_key_list(t.name))'
        " FROM sqlite_schema t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND t.name GLOB 'pacer_*' AND (t.name GLOB 'pacer_inbox_*') = ?",
        inboxes,
    )


def is_time(column):
    return column == "at" or column.endswith(("_at", "_until", "_through"))


def now(pacer):
    return pacer.value("SELECT value FROM pacer_meta WHERE key = 'fake_now'")


def make(folder):
    pacer = Pacer(folder)
    pacer("demo", "--db", pacer.db)
    pacer.add_job("task", "SQL=SELECT 1", "Retries=2")
    pacer("tasks", "add", "task", "--in", "1h")
    pacer("meters", "add", "photos", "--period", "day", "--anchor", "local", "--limit", 5)
    pacer.insert("usage", member="layla", kind="photos")
    pacer("members", "grant", "layla", "messages", 5, "--for", "2d")
    pacer("members", "preferences", "layla", "--add-push-token", "ExponentPushToken[a]")
    pacer("members", "invite", "layla")
    fill_empty_tables(pacer)
    # Left waiting, so that they are applied to the damaged rows.
    for kind in ("workout", "meal", "chat"):
        pacer.sql("INSERT INTO pacer_inbox_activity (member, kind) VALUES ('layla', ?)", kind)
    pacer.sql("INSERT INTO pacer_inbox_usage (member, kind) VALUES ('layla', 'message')")
    pacer.sql("INSERT INTO pacer_inbox_members (member, intake) VALUES ('layla', '{\"days\": 4}')")
    return pacer


def fill_empty_tables(pacer):
    member, soon = (
        pacer.value("SELECT key FROM pacer_members WHERE id = 'layla'"),
        now(pacer) + HOUR,
    )
    rows = {}
    for table, column, type, _ in columns(pacer):
        number = member if column == "member" else soon if is_time(column) else 1
        text = PLAUSIBLE.get(f"{table.removeprefix('pacer_')}.{column}", "a")
        rows.setdefault(table, []).append({"TEXT": text, "BLOB": bytes(32)}.get(type, number))
    del rows["pacer_arrivals"]
    for table, row in rows.items():
        if not pacer.value(f"SELECT count(*) FROM {table}"):
            pacer.sql(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)


def copy(original, pacer):
    source, target = original.connect(), pacer.connect()
    with contextlib.closing(source), contextlib.closing(target):
        source.backup(target)
    shutil.copy(f"{original.db}.key", f"{pacer.db}.key")
    pacer.env["PACER_JOBS"] = os.fspath(original.folder / "jobs")
    return pacer


def overwrite(pacer, places, value):
    """Returns how many values changed. Those that a constraint protects stay as they are."""
    with contextlib.closing(pacer.connect()) as db, db:
        db.execute("BEGIN")
        for table, column in places:
            change = f"COLUMN = {value}".replace("COLUMN", f'"{column}"')
            db.execute(f"UPDATE OR IGNORE {table} SET {change}")
        return db.total_changes
