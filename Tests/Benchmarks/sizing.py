"""What a member adds to the store each year, and what a backup and a restore cost."""

import contextlib
from datetime import date, timedelta

from delivery import SECRET, fast_receiver
from measuring import judge, show, timed
from stores import MILLION, member_list, sandbox, with_history

ACTIVE = 50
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
    pacer.tick(f"{day}T18:00:00Z")


def active_members():
    """Each has a coach, and logs three meals and two chats a day and three workouts a week."""
    with sandbox(str(FIRST_DAY)) as pacer, fast_receiver(pacer.folder) as url:
        pacer.configure(f"[Email]\nProvider=webhook\nBaseURL={url}\nSigningSecret={SECRET}\n")
        pacer("pause", "backup")
        timed(pacer, "members", "import", member_list(pacer, ACTIVE, plans=True))
        pacer.add_members("id,email,role", "coach,coach@example.com,coach")
        with contextlib.closing(pacer.connect()) as app:
            app.execute("UPDATE pacer_members SET coach = ?1 WHERE key < ?1", [ACTIVE + 1])
            before = size(pacer)
            for number in range(365):
                live_a_day(pacer, app, FIRST_DAY + timedelta(number))
        assert pacer.value("SELECT count(*) FROM pacer_view_inbox") == 0
        judge("a year of an active member", (size(pacer) - before) / ACTIVE / 1000, "kB", below=250)
        for table, total in pacer.sql(
            """SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name)
            GROUP BY 1 ORDER BY 2 DESC LIMIT 5"""
        ):
            show(f"of which {table}", total / ACTIVE / 1000, "kB")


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
