"""An app's table with a rule file on it."""

from datetime import UTC, datetime

from harness import ms

CARTS = """CREATE TABLE carts (id INTEGER PRIMARY KEY, user_id, state DEFAULT 'open', updated_at,
    zone, items DEFAULT 1)"""
TEXT = "[en]\nSubject: Cart {id}\n\nHello {name}, it has {items}, since {updated_at:date}.\n"
NOTE = "SQL=INSERT INTO fired VALUES (:key, :due_at)"


class Shop:
    def __init__(self, pacer):
        self.pacer = pacer
        pacer.sql(CARTS)
        pacer.sql("CREATE TABLE fired (key, due_at)")
        pacer.add_members(
            "id,email,name,timezone",
            "layla,layla@example.com,Layla,Asia/Riyadh",
            "omar,omar@example.com,Omar,Africa/Cairo",
        )
        pacer.write("jobs/cart.message", TEXT)

    def rule(self, *lines, name="cart", table="carts"):
        return self.pacer.add_job(name, f"Table={table}", *lines)

    def load(self, *lines, **options):
        self.rule(*lines, **options)
        self.pacer("tick")

    def add(self, id, updated_at=None, **columns):
        row = {"id": id, "updated_at": updated_at, **columns}
        marks = ", ".join("?" * len(row))
        self.pacer.sql(f"INSERT INTO carts ({', '.join(row)}) VALUES ({marks})", *row.values())

    def set(self, id, **columns):
        names = ", ".join(f"{name} = ?" for name in columns)
        self.pacer.sql(f"UPDATE carts SET {names} WHERE id = ?", *columns.values(), id)

    def fired(self, name="cart"):
        return fired(self.pacer, name)

    def expect(self, due, *keys):
        """Nothing fires a millisecond before `due`, and just these rows at it."""
        expect(self.pacer, "cart", due, *keys)

    def verdict(self, key):
        return self.pacer.json("explain", f"carts:{key}")["rules"][0]

    def triggers(self):
        query = "SELECT count(*) FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'carts'"
        return self.pacer.value(query)

    def messages(self):
        rows = self.pacer.json("outbox")
        return [(row["state"], row["result"]) for row in reversed(rows) if row["kind"] == "cart"]


def fired(pacer, job):
    return [(event["data"]["key"], event["due_at"]) for event in pacer.events(f"{job}.due")]


def just_before(time):
    moment = datetime.fromtimestamp((ms(time) - 1) / 1000, UTC)
    return moment.isoformat(timespec="milliseconds")


def expect(pacer, job, due, *keys):
    before = fired(pacer, job)
    pacer.tick(just_before(due))
    assert fired(pacer, job) == before
    pacer.tick(due)
    assert sorted(fired(pacer, job)[len(before) :]) == [(key, due) for key in keys]
