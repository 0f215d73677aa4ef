"""The SQL of a quota reset, with no scheduler around it."""

import sqlite3

from stores import STORM_MS

NEXT_END = STORM_MS + 28 * 86_400_000
DUE = "ends_at = :due AND member BETWEEN :first AND :last"
STATEMENTS = [
    f"""INSERT INTO pacer_quota_history (member, starts_at, ends_at, messages, calls)
    SELECT member, starts_at, ends_at, messages, calls FROM pacer_quotas WHERE {DUE}""",
    f"""INSERT INTO pacer_events (type, member, due_at, at, data)
    SELECT 'quota.reset', member, ends_at, :due,
      '{{"messages":' || messages || ',"calls":' || calls || '}}'
    FROM pacer_quotas WHERE {DUE} ORDER BY member""",
    f"""UPDATE pacer_quotas SET starts_at = ends_at, ends_at = :end, ends_zone = NULL,
      messages = 0, calls = 0, warned = 0 WHERE {DUE}""",
]


def connect(path):
    db = sqlite3.connect(path, isolation_level=None, timeout=60)
    db.executescript("PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY")
    return db


def reset(db, first, last):
    """One commit. Returns how many members it reset."""
    values = {"due": STORM_MS, "end": NEXT_END, "first": first, "last": last}
    db.execute("BEGIN IMMEDIATE")
    counts = [db.execute(statement, values).rowcount for statement in STATEMENTS]
    db.execute("COMMIT")
    return counts[-1]
