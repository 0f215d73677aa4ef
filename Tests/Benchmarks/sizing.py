"""What a member adds to the store each year, and what a backup and a restore cost."""

import contextlib
from datetime import date, timedelta

from measuring import show, timed
from stores import MILLION, member_list, sandbox, with_history

ACTIVE = 300
FIRST_DAY = date(2027, 1, 4)
WEEK = [
    *[("activity", "workout", day) for day in (0, 2, 4)],
    *[("usage", "message", day) for day in (1, 3, 5)],
]


def size(pacer):
    return pacer.value("PRAGMA page_count") * pacer.value("PRAGMA page_size")


def live_a_week(pacer, monday):
    with contextlib.closing(pacer.connect()) as app, app:
        app.execute("BEGIN IMMEDIATE")
        for inbox, kind, day in sorted(WEEK, key=lambda deed: deed[2]):
            app.execute(
                f"""INSERT INTO pacer_inbox_{inbox} (member, kind, at, idempotency_key)
                SELECT member, ?, ?, hex(randomblob(16)) FROM pacer_view_members""",
                (kind, f"{monday + timedelta(day)}T12:00:00Z"),
            )
    # Retention waits for a day after a gap in the clock.
    for day in (6, 7):
        timed(pacer, "tick", "--now", f"{monday + timedelta(day)}T06:00:00Z")


def active_members():
    with sandbox(str(FIRST_DAY)) as pacer:
        empty = size(pacer)
        timed(pacer, "members", "import", member_list(pacer, ACTIVE, plans=True))
        for week in range(3 * 52):
            live_a_week(pacer, FIRST_DAY + timedelta(weeks=week))
            if week % 52 == 51:
                each = (size(pacer) - empty) / ACTIVE / 1000
                show(f"an active member after year {week // 52 + 1}", each, "kB")
        assert pacer.value("SELECT count(*) FROM pacer_view_inbox") == 0


def quiet_members(count):
    with with_history(count) as pacer:
        show(f"{count:,} quiet members after a year", size(pacer) / 1e6, "MB")
        key = pacer.write("backup.key", "A" * 43 + "=\n")
        key.chmod(0o600)
        pacer.configure(f"[Backup]\nKeyFile={key}\n")
        copy = pacer.folder / "copy.db.enc"
        for command in ("backup", "restore"):
            run = timed(pacer, command, copy)
            show(f"an encrypted {command}", run.seconds, "s", f"in {run.mebibytes:.0f} MiB")
        show("that backup", copy.stat().st_size / 1e6, "MB")


def main():
    quiet_members(MILLION // 10)
    active_members()
