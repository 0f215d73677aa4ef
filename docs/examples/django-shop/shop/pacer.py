"""All that the shop asks of Pacer."""

import json
import urllib.request
from datetime import UTC, datetime

from django.conf import settings
from django.db import connection


def sql(statement, *values):
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchone()


def now():
    """The real time, or a sandbox's."""
    return datetime.fromtimestamp(sql("SELECT now FROM pacer_view_clock")[0] / 1000, UTC)


def has_messages_left(user):
    spent = (
        "SELECT 1 FROM pacer_view_quotas, pacer_view_clock"
        " WHERE member = %s AND messages_remaining = 0 AND resets_at > now"
    )
    return not sql(spent, str(user.pk))


def count_message(user):
    insert = "INSERT INTO pacer_inbox_usage (member, kind, at) VALUES (%s, 'message', %s)"
    sql(insert, user.pk, now().isoformat())


def cancel_task(job, key):
    insert = "INSERT INTO pacer_inbox_tasks (job, unique_key, action) VALUES (%s, %s, 'cancel')"
    sql(insert, job, key)


def call(path, **body):
    """Never inside a transaction, whose lock Pacer would have to wait for."""
    data = json.dumps(body).encode() if body else None
    headers = {"Authorization": f"Bearer {settings.PACER_KEY}"}
    request = urllib.request.Request(settings.PACER_URL + path, data, headers)
    with urllib.request.urlopen(request) as response:
        return json.load(response)
