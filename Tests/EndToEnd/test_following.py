"""Members who follow the app's own table of users."""

import contextlib

import pytest
from api_client import PASSWORD, Site, bcrypt
from harness import START, ms, until

COLUMNS = "id INTEGER PRIMARY KEY, mail, phone, name, tz, locale, tier, role, coach, password_hash"
SETTINGS = "[Members]\nTable=users\nColumns=email=mail, timezone=tz\n"
TRIGGERS = "SELECT count(*) FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'users'"


class Users:
    def __init__(self, pacer):
        self.pacer = pacer
        pacer.sql(f"CREATE TABLE users ({COLUMNS})")
        pacer.configure(SETTINGS)
        pacer("tick")

    def add(self, id, **columns):
        row = {"id": id, "mail": f"u{id}@example.com"} | columns
        marks = ", ".join("?" * len(row))
        self.pacer.sql(f"INSERT INTO users ({', '.join(row)}) VALUES ({marks})", *row.values())

    def fill(self, count):
        numbers = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
        self.pacer.sql(
            f"{numbers} INSERT INTO users (id, mail) SELECT i, i || '@example.com' FROM n", count
        )

    def set(self, id, **columns):
        names = ", ".join(f"{name} = ?" for name in columns)
        self.pacer.sql(f"UPDATE users SET {names} WHERE id = ?", *columns.values(), id)

    def delete(self, id):
        self.pacer.sql("DELETE FROM users WHERE id = ?", id)

    def rebuild(self, keeping="1"):
        """As a migration does, which drops the triggers."""
        with contextlib.closing(self.pacer.connect()) as db:
            db.executescript(
                f"""BEGIN IMMEDIATE; CREATE TABLE new ({COLUMNS});
                INSERT INTO new SELECT * FROM users WHERE {keeping};
                DROP TABLE users; ALTER TABLE new RENAME TO users; COMMIT"""
            )

    def members(self, columns="email", status="active"):
        self.pacer("tick")
        query = f"SELECT member, {columns} FROM pacer_view_members WHERE status = ?"
        rows = self.pacer.sql(query, status)
        return {id: rest[0] if len(rest) == 1 else tuple(rest) for id, *rest in rows}


@pytest.fixture
def users(pacer):
    yield Users(pacer)
    pacer("tick")
    assert pacer.json("verify")["ok"]


def test_inserts_edits_cleared_fields_and_deletions_are_followed_without_mail(pacer, users):
    columns = "email, phone, name, timezone, locale, tier"
    users.add(1, phone="0501234567", name="Layla", tz="Asia/Riyadh", locale="ar")
    users.add(2)
    assert users.members(columns)["1"] == (
        "u1@example.com",
        "+966501234567",
        "Layla",
        "Asia/Riyadh",
        "ar",
        "freemium",
    )
    users.set(1, mail="New@Example.com", tier="premium")
    assert users.members("email, tier")["1"] == ("new@example.com", "premium")
    users.set(1, phone=None, name="", tz=None, locale=None, tier=None)
    users.delete(2)
    assert users.members(columns) == {"1": ("new@example.com", None, None, "UTC", "en", "freemium")}
    assert list(users.members(status="deleted")) == ["2"]
    assert (pacer.json("outbox"), pacer.problems()) == ([], "")


def test_a_table_that_has_rows_is_read_by_the_names_of_its_columns(pacer):
    pacer.sql(
        """CREATE TABLE auth_user (id char(32) PRIMARY KEY, password, first_name, last_name, email,
        date_joined, role, location)"""
    )
    row = ["ab12", bcrypt(PASSWORD), "Işıl", "Öz", "i@example.com", "2026-03-01 09:30:00.5"]
    pacer.sql("INSERT INTO auth_user VALUES (?, ?, ?, ?, ?, ?, 'customer', 'Izmir')", *row)
    pacer.configure("[Members]\nTable=auth_user\n")
    checked = pacer("check").stdout
    assert "id=id, name=first_name+last_name, email=email, joined=date_joined." in checked
    assert "ignoring 'role'" in checked and "ignoring 'location'" in checked
    pacer("tick")
    member = pacer.json("members", "show", "ab12")
    assert (member["name"], member["joined_at"]) == ("Işıl Öz", "2026-03-01T09:30:00.500Z")
    assert (member["account"]["has_password"], pacer.problems()) == (False, "")


def test_keys_of_bytes_are_ids_in_hexadecimal(pacer):
    pacer.sql("CREATE TABLE users (uuid BLOB PRIMARY KEY, mail, tz) WITHOUT ROWID")
    pacer.sql("INSERT INTO users VALUES (x'00ff', 'a@example.com', NULL)")
    pacer.configure(SETTINGS)
    pacer("tick")
    pacer.sql("INSERT INTO users VALUES (x'1234', 'b@example.com', NULL)")
    pacer.sql("DELETE FROM users WHERE uuid = x'00ff'")
    pacer("tick")
    found = pacer.sql("SELECT member, status FROM pacer_view_members ORDER BY 1")
    assert found == [("00ff", "deleted"), ("1234", "active")]


def test_a_bad_value_is_reported_and_the_rest_applies(pacer, users):
    users.add(1)
    users.add(2, mail="U1@example.com", name="Omar", tz="Mars/Olympus", role="admin", locale="fr")
    assert "1 row set aside" in pacer("tick", status=1).stderr
    assert users.members("email, name, timezone, role, locale")["2"] == (
        None,
        "Omar",
        "UTC",
        "member",
        "en",
    )
    (fault,) = pacer.json("members", "reconcile")["faults"]
    assert "users:2: email: 'u1@example.com' belongs to the member '1'" in fault
    assert "timezone: unknown time zone" in fault and "role: only an admin" in fault
    assert fault in pacer.problems()
    assert [event["member"] for event in pacer.events("member.language_lacking")] == ["2"]
    users.set(2, mail="omar@example.com", tz="Africa/Cairo", role=None)
    assert users.members("email, timezone")["2"] == ("omar@example.com", "Africa/Cairo")
    assert pacer.problems() == ""


def test_addresses_pass_between_users_in_any_order(pacer, users):
    users.fill(4)
    pacer("tick")
    users.set(1, mail="2@example.com")
    users.set(2, mail="1@example.com")
    users.add(5, mail="3@example.com")
    users.delete(3)
    users.delete(4)
    users.add(6, mail="4@example.com")
    wanted = {"1": "2", "2": "1", "5": "3", "6": "4"}
    assert users.members() == {id: f"{name}@example.com" for id, name in wanted.items()}
    assert pacer.problems() == ""


def test_an_id_that_is_given_out_again_is_someone_new(pacer, users):
    users.add(1)
    users.add(2)
    pacer.insert("usage", member=1, kind="message")
    pacer.insert("usage", member=2, kind="message")
    pacer("tick")
    pacer.sql("DELETE FROM users")
    users.add(1, mail="stranger@example.com")
    pacer("tick")
    users.add(2)
    assert users.members() == {"1": "stranger@example.com", "2": "u2@example.com"}
    used = "SELECT member, messages_used FROM pacer_view_quotas ORDER BY 1"
    assert pacer.sql(used) == [("1", 0), ("2", 1), ("deleted:1", 1)]
    pacer("run", "account-purge", "--now", "2027-01-17T12:00:00Z")
    assert pacer.sql(used) == [("1", 0), ("2", 1)]


def test_a_member_deleted_in_pacer_does_not_come_back_with_their_row(pacer, users):
    users.add(1)
    pacer("members", "delete", "1")
    users.set(1, name="Layla")
    assert users.members() == {}
    pacer("run", "account-purge", "--now", "2027-01-17T12:00:00Z")
    users.rebuild()
    pacer("tick", status=1)
    assert users.members() == {} and "was purged" in pacer.problems()
    users.delete(1)
    users.add(1, mail="next@example.com")
    assert (users.members(), pacer.problems()) == ({"1": "next@example.com"}, "")


def test_what_the_app_has_not_changed_is_left_alone(pacer, users):
    users.add(1, tier="premium")
    pacer("members", "edit", "1", "tier=freemium", "phone=+201001234567")
    users.set(1, name="Layla")
    users.rebuild()
    assert users.members("name, tier, phone") == {"1": ("Layla", "freemium", "+201001234567")}


def test_coaches_may_come_later_and_coach_each_other(pacer, users):
    users.rebuild()
    users.add(1, coach=2)
    users.add(2, role="coach", coach=3)
    users.add(3, role="coach", coach=2)
    assert (users.members("coach"), pacer.problems()) == ({"1": "2", "2": "3", "3": "2"}, "")


def test_usage_finds_a_user_whom_no_trigger_told_of(pacer, users):
    users.rebuild()
    users.fill(3000)
    pacer.insert("usage", member=3000, kind="message")
    assert len(users.members()) == 3000
    assert pacer.value("SELECT messages_used FROM pacer_view_quotas WHERE member = '3000'") == 1


def test_a_change_counts_from_when_the_app_made_it(pacer, users):
    users.add(1)
    pacer.tick("2027-01-11T12:00:00Z")
    users.set(1, name="Layla")
    pacer.move_clock("2027-01-12T12:00:00Z")
    users.set(1, tier="premium")
    pacer.tick("2027-01-20T12:00:00Z")
    found = pacer.sql("SELECT joined_at, renews_at FROM pacer_view_members")
    assert found == [(ms(START), ms("2027-02-12T12:00:00Z"))]


def test_a_request_finds_a_user_at_once_even_with_the_jobs_paused(pacer, users):
    site = Site(pacer)
    pacer("pause", "inbox")
    users.add(1, password_hash=bcrypt(PASSWORD))
    assert site.tries("u1@example.com") == 200
    users.set(1, password_hash="!unusable")
    site.service.get("/v1/members/1")
    assert site.tries("u1@example.com") == 401


def test_a_few_missing_rows_are_deleted_and_many_are_held(pacer, users):
    users.fill(50)
    pacer("tick")
    users.rebuild(keeping="id > 10")
    assert len(users.members()) == 40
    users.rebuild(keeping="id > 19")
    users.add(99)
    assert len(users.members()) == 41
    assert "The deletion of 9 members is held" in pacer.problems()
    assert pacer.events("members.deletions_held")[0]["data"]["missing"] == 9
    assert pacer.json("members", "reconcile", status=1)["held"] == 9
    users.add(11, mail="11@example.com")
    assert pacer.json("members", "reconcile", "--delete-missing")["changed"] == 8
    assert (len(users.members()), pacer.problems()) == (33, "")
    assert (
        "no deletions are held"
        in pacer("members", "reconcile", "--delete-missing", status=2).stderr
    )


def test_members_wait_for_a_table_or_column_that_has_gone(pacer, users):
    users.add(1)
    pacer("tick")
    pacer.sql("ALTER TABLE users RENAME COLUMN mail TO address")
    users.set(1, address="new@example.com")
    assert users.members() == {"1": "u1@example.com"}
    assert "pacer.conf:2: [Members]: unknown column 'mail'" in pacer("check", status=2).stderr
    assert "Members do not follow their table" in pacer.problems()
    pacer.configure(SETTINGS.replace("=mail", "=address"))
    assert users.members() == {"1": "new@example.com"}
    pacer.sql("DROP TABLE users")
    assert users.members() == {"1": "new@example.com"}
    assert "unknown table 'users'" in pacer.problems()
    pacer.configure("")


def test_a_command_without_the_setting_applies_changes_and_leaves_a_daemon_its_triggers(
    pacer, users
):
    daemon = pacer.serve()
    users.rebuild()
    until(lambda: pacer.value(TRIGGERS) == 3)
    pacer.configure("")
    users.add(1)
    assert (users.members(), pacer.value(TRIGGERS)) == ({"1": "u1@example.com"}, 3)
    daemon.reload()
    until(lambda: pacer.value(TRIGGERS) == 0)


@pytest.mark.slow
def test_a_first_load_that_is_killed_carries_on(pacer, users):
    users.rebuild()
    users.fill(8000)
    daemon = pacer.serve()
    until(lambda: pacer.value("SELECT count(*) FROM pacer_view_members") > 0)
    daemon.kill()
    users.delete(1)
    users.set(7999, name="Late")
    found = users.members("name")
    assert (len(found), found["7999"]) == (7999, "Late")


def test_uninstall_takes_the_triggers_away(bare):
    bare("init")
    users = Users(bare)
    bare("uninstall", "--yes")
    users.add(1)
    assert bare.sql("SELECT name FROM sqlite_schema WHERE name GLOB 'pacer*'") == []


def test_a_held_members_id_passes_nothing_to_a_newcomer(pacer, users):
    users.fill(6)
    users.set(4, password_hash=bcrypt(PASSWORD), tier="premium")
    users.set(6, mail=None)
    pacer("members", "edit", "5", "email=changed@example.com")
    pacer("tick")
    users.rebuild(keeping="id <= 3")
    pacer("tick")
    assert "is held" in pacer("verify", status=1).stdout
    users.add(4, mail="newcomer@example.com")
    users.add(5, mail="5@example.com")
    users.add(6, mail=None)
    assert users.members("email, tier")["4"] == ("newcomer@example.com", "freemium")
    assert not pacer.json("members", "show", "4")["account"]["has_password"]
    assert users.members(status="deleted") == {"deleted:4": "4@example.com"}


def test_a_deletion_outlasts_a_table_that_is_away(pacer, users):
    users.fill(5)
    pacer("tick")
    users.set(1, name="Layla")
    users.delete(2)
    pacer.sql("ALTER TABLE users RENAME TO away")
    assert (len(users.members()), pacer.json("inbox")) == (5, [])
    pacer.sql("ALTER TABLE away RENAME TO users")
    assert users.members("name") == {"1": "Layla", "3": None, "4": None, "5": None}


def test_a_column_of_addresses_is_not_lost_in_silence(pacer, users):
    users.add(1, phone="+201001234567")
    pacer("tick")
    pacer.sql("ALTER TABLE users RENAME COLUMN phone TO digits")
    users.add(2)
    assert list(users.members()) == ["1"] and "has lost the column 'phone'" in pacer.problems()
    pacer.configure(SETTINGS + "Ignore=phone\n")
    assert users.members("phone") == {"1": "+201001234567", "2": None}


def test_a_row_is_tried_again_when_another_row_mends_it(pacer, users):
    users.fill(2)
    users.add(3, mail="1@example.com")
    users.add(4, mail="2@example.com")
    users.add(5, coach=9)
    pacer("tick", status=1)
    users.set(1, mail="moved@example.com")
    users.delete(2)
    users.add(9, role="coach")
    found = users.members("email, coach")
    assert (found["3"][0], found["4"][0], found["5"][1]) == ("1@example.com", "2@example.com", "9")


def test_restoring_only_pacer_remembers_whose_row_went(pacer, users):
    users.fill(2)
    pacer("tick")
    pacer("backup", "backup.db")
    users.delete(2)
    users.add(2, mail="new@example.com")
    pacer("tick")
    assert "app's own tables" not in pacer("restore", "backup.db", "--pacer-only").stdout
    assert users.members() == {"1": "1@example.com", "2": "new@example.com"}
    assert users.members(status="deleted") == {"deleted:2": "2@example.com"}
