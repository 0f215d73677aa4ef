"""Every other deadline job and inbox, with one row due for each member."""

import contextlib
import os
import shutil

from measuring import judge, show, timed
from resets import faster_peer
from stores import MILLION, member_list, sandbox, workplace

# isort: split
from harness import ms

MEMBERS = MILLION // 10
# A Monday's noon, within the first plans' two weeks.
DUE = "2027-01-18T12:00:00Z"
VALUES = {"due": ms(DUE), "hour": 3_600_000, "day": 86_400_000}
EACH = "FROM pacer_members NOT INDEXED"
COACHED = f"{EACH} WHERE key > 1"


def booking(state, column):
    return f"""INSERT INTO pacer_bookings
        (member, coach, slot, state, requested_at, starts_at, ends_at, is_ahead, {column})
        SELECT key, 1, key, '{state}', :due - :day, :due + :hour, :due + 2 * :hour, 0, :due
        {COACHED}"""


def nutrition(column):
    return f"""INSERT INTO pacer_nutrition (member, generated_at, expires_at, {column})
        SELECT key, :due - 6 * :day, :due + :day, :due {EACH}"""


def reports(inbox, **columns):
    return f"""INSERT INTO pacer_inbox_{inbox} ({", ".join(columns)})
        SELECT {", ".join(columns.values())} {COACHED}"""


def activity(kind, **columns):
    key = "hex(randomblob(16))"
    return reports("activity", member="id", kind=f"'{kind}'", idempotency_key=key, **columns)


# Each has four nutrients, packed as Pacer does it.
A_WEEK_OF_MEALS = f"""WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 21)
    INSERT INTO pacer_activity_log (member, kind, id, at, data)
    SELECT key, 'meal', i, :due - i * 8 * :hour,
      x'81e807e532b16de920' {EACH} CROSS JOIN n"""

# Each job, what its rows are, and the statements that make them due.
CASES = [
    ("booking-close", "", booking("approved", "completes_at")),
    ("booking-expiry", "", booking("pending", "expires_at")),
    ("booking-reminder", "", booking("approved", "reminds_at")),
    (
        "coach-slots",
        "a day for a coach",
        "UPDATE pacer_members SET role = 'coach' WHERE key % 50 = 0",
        """INSERT INTO pacer_availability (member, hours, slot_minutes, capacity, extends_at)
        SELECT key, 'mon-sun 09:00-13:00', 30, 1, :due - :day FROM pacer_members
        WHERE key % 50 = 0""",
    ),
    (
        "coming-of-age",
        "",
        "UPDATE pacer_members SET status = 'inactive'",
        f"INSERT INTO pacer_ages SELECT key, '2011-01-18', NULL, 'g' || email, :due {EACH}",
    ),
    (
        "lockout-expiry",
        "",
        f"INSERT INTO pacer_lockouts SELECT key, 'password', key, :due - :hour, :due {EACH}",
    ),
    ("nutrition-lock", "", nutrition("locks_at")),
    ("nutrition-notice", "", nutrition("warns_at")),
    (
        "nutrition-publish",
        "",
        f"""INSERT INTO pacer_nutrition_plans
        (member, starts_at, publish_at, basis, calories, protein, carbs, fat)
        SELECT key, :due, :due, 'coach', 2000, 150, 200, 67 {EACH}""",
    ),
    (
        "override-expiry",
        "",
        f"""INSERT INTO pacer_overrides (member, kind, amount, granted_at, expires_at)
        SELECT key, 'messages', 10, :due - :day, :due {EACH}""",
    ),
    (
        "plan-generation",
        "",
        "DELETE FROM pacer_plans",
        "DELETE FROM pacer_plan_rhythms",
        f"INSERT INTO pacer_plan_requests SELECT key, :due {EACH}",
    ),
    (
        "plan-refresh",
        "",
        "UPDATE pacer_plan_rhythms SET refresh_on = '2027-01-18', refresh_at = :due",
    ),
    (
        "quota-reset",
        "an added meter",
        f"""INSERT INTO pacer_meter_periods (member, meter, starts_at, ends_at, resets_at, used)
        SELECT key, 'photos', :due - :day, :due, :due, 3 {EACH}""",
    ),
    (
        "rating-prompt",
        "",
        f"INSERT INTO pacer_chats SELECT key, 1, :due - :hour / 2, :due {COACHED}",
    ),
    (
        "reminders",
        "",
        f"""INSERT INTO pacer_reminders SELECT key, 'meal', '15:00 daily', '2027-01-18', '15:00',
        :due {EACH}""",
    ),
    (
        "session-expiry",
        "",
        f"""INSERT INTO pacer_sessions
        (member, digest, must_change_password, signed_in_at, last_active_at, expires_at)
        SELECT key, randomblob(32), 0, :due - :day, :due - :day, :due {EACH}""",
    ),
    (
        "streaks",
        "",
        f"INSERT INTO pacer_streaks SELECT key, 'meal', 3, 1, '2027-01-17', :due {EACH}",
        f"INSERT INTO pacer_streak_days SELECT key, 'meal', '2027-01-16', 1 {EACH}",
    ),
    (
        "subscription-renewal",
        "",
        "UPDATE pacer_members SET tier = 'premium'",
        f"""INSERT INTO pacer_subscriptions
        (member, cycle, starts_at, renews_at, renews_on, renews_time, renews_zone, renews_day)
        SELECT key, 'monthly', :due - 31 * :day, :due, '2027-01-18', '12:00', 'UTC', 18 {EACH}""",
    ),
    (
        "token-cleanup",
        "",
        f"""INSERT INTO pacer_tokens (member, purpose, digest, created_at, ends_at)
        SELECT key, 'reset', randomblob(32), :due - :hour, :due {EACH}""",
    ),
    (
        "weekly-summary",
        "21 meals",
        A_WEEK_OF_MEALS,
        f"INSERT INTO pacer_summaries SELECT key, :due - :hour, '2027-01-18', :due {EACH}",
    ),
    ("inbox", "a chat", activity("chat", coach="(SELECT id FROM pacer_members WHERE key = 1)")),
    ("inbox", "a first meal", activity("meal", calories="640", protein_g="32.5")),
    ("inbox", "a first workout", activity("workout")),
    ("inbox", "a new member", reports("members", member="'n' || id", email="'n' || email")),
    ("inbox", "a message", reports("messages", member="id", subject="'News'", body="'Hello'")),
    ("inbox", "a task", reports("tasks", job="'task'", payload="json_object('n', key)")),
    ("inbox", "usage", reports("usage", member="id", kind="'message'", idempotency_key="email")),
]


@contextlib.contextmanager
def members_with_plans():
    with sandbox() as pacer:
        timed(pacer, "members", "import", member_list(pacer, MEMBERS, plans=True))
        pacer.sql("UPDATE pacer_members SET role = 'coach' WHERE key = 1")
        timed(pacer, "tick")
        yield pacer


def rate(original, job, statements):
    with workplace() as pacer:
        for suffix in ("", ".key"):
            shutil.copy(f"{original.db}{suffix}", f"{pacer.db}{suffix}")
        pacer.add_job("task", "SQL=SELECT 1")
        with contextlib.closing(pacer.connect()) as db:
            rows = [db.execute(statement, VALUES).rowcount for statement in statements][-1]
        # The coaches' first four weeks are made beforehand.
        if job == "coach-slots":
            timed(pacer, "run", job, "--now", "2027-01-17T12:00:00Z")
        os.sync()
        run = timed(pacer, "run", job, "--now", DUE, "--json")
        assert [work["items"] for work in run.json["jobs"] if work["job"] == job] == [rows]
        assert not pacer.sql("SELECT reason FROM pacer_set_aside")
        assert not pacer.sql("SELECT reason FROM pacer_view_inbox")
        assert run.mebibytes < 64
        return rows / run.seconds


def main():
    peer = faster_peer()
    with members_with_plans() as original:
        for job, rows, *statements in CASES:
            name, measured = f"{job}, {rows}".removesuffix(", "), rate(original, job, statements)
            show(name, measured, "/s")
            judge(f"{name}, times the peer", measured / peer, "x", at_least=10)
