"""What a member adds to the store each year, and what a backup and a restore cost."""

import contextlib
from datetime import date, timedelta

from measuring import judge, show, timed
from stores import MILLION, member_list, sandbox, with_history

ACTIVE = 100
FIRST_DAY = date(2027, 1, 4)
UUID = """lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2)) || '-'
    || hex(randomblob(2)) || '-' || hex(randomblob(6)))"""
MEAL = {
    "kind": "'meal'",
    "calories": "300 + abs(random() % 600)",
    **{column: "(50 + abs(random() % 700)) / 10.0" for column in ("protein_g", "carbs_g", "fat_g")},
}
CHAT = [("usage", {"kind": "'message'"}), ("activity", {"kind": "'chat'"})]
# By the hour in UTC.
DAY = {
    5: [("activity", MEAL)],
    8: CHAT,
    10: [("activity", MEAL)],
    14: CHAT,
    17: [("activity", MEAL)],
}
WORKOUT = {15: [("activity", {"kind": "'workout'"})]}


def size(pacer):
    return pacer.value("PRAGMA page_count") * pacer.value("PRAGMA page_size")


def live_a_day(pacer, app, day):
    deeds = DAY | (WORKOUT if day.weekday() in (0, 2, 4) else {})
    with app:
        app.execute("BEGIN IMMEDIATE")
        for hour, reports in sorted(deeds.items()):
            for inbox, columns in reports:
                app.execute(
                    f"""INSERT INTO pacer_inbox_{inbox}
                    (member, at, idempotency_key, {", ".join(columns)})
                    SELECT member, ?, {UUID}, {", ".join(columns.values())}
                    FROM pacer_view_members WHERE role = 'member'""",
                    [f"{day}T{hour:02}:00:00Z"],
                )
    timed(pacer, "tick", "--now", f"{day}T18:00:00Z")


def active_members(years=2):
    """Each has a coach, and logs three meals and two chats a day and three workouts a week."""
    with sandbox(str(FIRST_DAY)) as pacer, contextlib.closing(pacer.connect()) as app:
        empty = size(pacer)
        timed(pacer, "members", "import", member_list(pacer, ACTIVE, plans=True))
        pacer.add_members("id,email,role", "coach,coach@example.com,coach")
        app.execute("UPDATE pacer_members SET coach = ?1 WHERE key < ?1", [ACTIVE + 1])
        for number in range(1, years * 365 + 1):
            live_a_day(pacer, app, FIRST_DAY + timedelta(number - 1))
            if number % 365 == 0:
                each = (size(pacer) - empty) / ACTIVE / 1000
                name = f"an active member after year {number // 365}"
                judge(name, each, "kB", below=250 * number // 365)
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
