"""Members who follow a table of a million users, beside the app that owns it."""

import contextlib
import statistics
import time

from measuring import beside, judge, judge_waits, show
from stores import MILLION, sandbox

USERS = "CREATE TABLE users (id INTEGER PRIMARY KEY, email, name, timezone, date_joined)"
FILL = """WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n LIMIT ?)
    INSERT INTO users SELECT id, 'm' || id || '@example.com', 'Member ' || id, 'Africa/Cairo',
    datetime(1767225600 + id, 'unixepoch') FROM n"""


def rebuild(app):
    """As a migration does, with a new name in every tenth row."""
    app.executescript(f"""BEGIN; {USERS.replace("users", "new_users")};
        INSERT INTO new_users SELECT * FROM users; DROP TABLE users;
        ALTER TABLE new_users RENAME TO users;
        UPDATE users SET name = 'Renamed' WHERE id % 10 = 0; COMMIT;
        PRAGMA wal_checkpoint(TRUNCATE)""")


def commit_time(app, pacer):
    """Pacer empties the inbox now and then, outside of what is timed."""
    times = []
    for n in range(5000):
        if n % 200 == 0:
            pacer("tick")
        began = time.perf_counter()
        app.execute("UPDATE users SET name = ? WHERE id = ?", [began, 1 + n * 7919 % MILLION])
        times.append(time.perf_counter() - began)
    return 1e6 * statistics.median(times)


def tick_beside(app, pacer, name):
    run, answers = beside(app, pacer, "tick")
    show(name, MILLION / run.seconds, "/s")
    judge(f"{name}, memory", run.mebibytes, "MiB", below=64)
    judge_waits(answers, p99=10)


def main():
    with sandbox() as pacer, contextlib.closing(pacer.connect()) as app:
        app.executescript(f"PRAGMA synchronous = FULL; {USERS}; CREATE TABLE chat (body TEXT)")
        app.execute(FILL, [MILLION])
        show("the app's commit", commit_time(app, pacer), "µs")
        pacer.configure("[Members]\nTable=users\n")
        tick_beside(app, pacer, "first load")
        rebuild(app)
        tick_beside(app, pacer, "reconciling")
        renamed = pacer.value("SELECT count(*) FROM pacer_view_members WHERE name = 'Renamed'")
        assert renamed == MILLION // 10
        show("the app's commit, with the triggers", commit_time(app, pacer), "µs")
