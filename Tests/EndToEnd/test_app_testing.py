"""What an app's own tests and staging servers use, and the examples that use it."""

import contextlib
import shutil
import subprocess
import sys
import time

import pytest
from api_client import PASSWORD, Site
from harness import BINARY, ROOT, START, code_blocks, is_running, ms, until

EXAMPLES = ROOT / "docs/examples"
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]


def run(pacer, folder, *command):
    env = {
        name: value for name, value in pacer.env.items() if not name.startswith(("PACER", "PYTEST"))
    }
    options = {"cwd": folder, "env": env | {"PACER": BINARY}, "timeout": 180}
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_django_shop_passes_its_own_tests(bare):
    shop = shutil.copytree(EXAMPLES, bare.folder / "examples") / "django-shop"
    assert "6 passed" in run(bare, shop, *PYTEST, "--basetemp", bare.folder / "temp")
    run(bare, shop, sys.executable, "manage.py", "makemigrations", "--check")
    run(bare, shop, sys.executable, "manage.py", "migrate")
    assert "Django manages this file" in run(bare, shop, BINARY, "init")
    assert "All is well" in run(bare, shop, BINARY, "check")


def test_the_pytest_fixture_runs_the_pages_test_twice_over(bare):
    shutil.copy(EXAMPLES / "testing/pacer_fixture.py", bare.folder)
    bare.write("conftest.py", 'pytest_plugins = ["pacer_fixture"]')
    for name in ("test_one.py", "test_two.py"):
        bare.write(name, code_blocks("testing-your-app.md", "python")[0])
    assert "2 passed" in run(bare, bare.folder, *PYTEST, "--basetemp", bare.folder / "temp")


def test_the_node_fixture_runs_the_pages_test_twice_over(bare):
    shutil.copy(EXAMPLES / "testing/pacer-fixture.mjs", bare.folder)
    (page,) = code_blocks("testing-your-app.md", "js")
    body = page[page.index("  it(") : page.rindex("});")]
    bare.write("quota.test.mjs", page.replace(body, body * 2))
    report = run(bare, bare.folder, "node", "--test", "--test-reporter=tap", "quota.test.mjs")
    assert report.count(" - resets") == 2


def test_a_reset_puts_back_tables_clock_messages_and_runs_under_open_connections(pacer):
    pacer.sql("CREATE TABLE carts (id INTEGER PRIMARY KEY, updated_at)")
    pacer.add_job("cart", "Table=carts", "Due=updated_at + 1h")
    pacer.add_job("slow", "Command=echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 600")
    site = Site(pacer)
    assert "no snapshot" in site.admin.post("/v1/admin/reset", expect=400)["detail"]
    site.admin.post("/v1/admin/snapshot")
    before = pacer.dump()
    with contextlib.closing(pacer.connect()) as app:
        for _ in range(2):
            site.service.post("/v1/members", {"email": "a@example.com"})
            app.execute("INSERT INTO carts SELECT 1, now FROM pacer_view_clock")
            app.execute("CREATE TABLE later (id)")
            site.advance("1h")
            assert (len(site.sent()), len(pacer.events("cart.due"))) == (1, 1)
            site.admin.post("/v1/admin/tasks", {"job": "slow"})
            pid = pacer.folder / "pid"
            until(pid.exists)
            assert site.admin.post("/v1/admin/reset")["now"] == START
            assert not is_running(int(pid.read_text()))
            pid.unlink()
            assert (site.sent(), list(app.iterdump())) == ([], before)
    assert list((pacer.folder / "pacer.db-mail").iterdir()) == []
    assert "POST /v1/admin/reset" in pacer("sandbox", "reset", status=1).stderr


def test_a_snapshot_by_command_and_never_of_a_live_store(pacer):
    pacer("sandbox", "snapshot")
    pacer.add_members("email", "a@example.com")
    pacer.tick("2027-03-01T00:00:00Z")
    assert (pacer.json("sandbox", "reset")["now"], pacer.json("members", "list")) == (START, [])
    pacer("init", "--db", "live.db")
    shutil.copy(pacer.folder / "pacer.db-snapshot", pacer.folder / "live.db-snapshot")
    assert "is a live store" in pacer("sandbox", "reset", "--db", "live.db", status=2).stderr


def test_the_clock_view_has_the_real_time_on_a_live_store(bare):
    bare("init")
    before = time.time() * 1000 - 2
    ((now, is_sandbox),) = bare.sql("SELECT * FROM pacer_view_clock")
    assert before <= now <= time.time() * 1000 + 2 and not is_sandbox


@pytest.fixture
def live(bare):
    """A live store under its daemon, with something personal in many tables."""
    bare("init")
    bare.sql(
        "CREATE TABLE users (id INTEGER PRIMARY KEY, email UNIQUE, name, phone, api_token, age,"
        " username, birth_date)"
    )
    bare.sql("CREATE TABLE orders (buyer, tel, item)")
    bare.sql(
        "CREATE TRIGGER log AFTER UPDATE ON users BEGIN "
        "INSERT INTO orders VALUES (old.name, 0, 0); END"
    )
    bare.sql(
        "INSERT INTO users VALUES (1, 'Zuleika@example.com', 'Zuleika', "
        "'+201009998887', 'Zuleika1', 77, 'zuleika2', '1950-06-07')"
    )
    bare.sql("INSERT INTO orders VALUES ('zuleika@example.com', '+201009998887', 'mat')")
    bare.configure("[Members]\nTable=users\n")
    site = Site(bare)
    site.join("zuleika-coach@example.com", email="zuleika-coach@example.com", role="coach")
    intake = {"gender": "female", "goal": "stay_fit", "location": "home", "injuries": "knee"}
    site.join("m", name="Zuleika Two", tier="premium", coach="zuleika-coach@example.com", **intake)
    site.sign_in("m").post("/v1/members/me/push-tokens", {"token": "ExponentPushToken[Zuleika]"})
    later = {
        "member": "m",
        "subject": "Zuleika",
        "body": "Zuleika",
        "send_at": "2030-01-01T00:00:00Z",
    }
    site.service.post("/v1/messages", later)
    site.service.post("/v1/members/1/usage", {"kind": "message"})
    site.service.patch("/v1/members/m", {"email": "zuleika-two@example.com"})
    return site


def test_a_staging_copy_has_the_data_and_none_of_the_credentials(live):
    pacer = live.pacer
    made = pacer.json("sandbox", pacer.db, "staging.db")
    assert "already exists" in pacer("sandbox", pacer.db, "staging.db", status=2).stderr
    live.service.get("/v1/members/m")
    pacer.env["PACER_DB"] = pacer.db = str(pacer.folder / "staging.db")
    assert pacer.sql("SELECT * FROM pacer_view_clock") == [(ms(made["now"]), 1)]
    assert pacer.json("outbox", "--state", "waiting") == []
    staging = Site(pacer)
    staging.anyone.using(live.service.token).get("/v1/members/m", expect=401)
    assert staging.tries("zuleika-two@example.com") == 200
    staging.advance("40d")
    assert pacer.problems() == ""


def test_an_anonymised_copy_holds_no_trace_and_still_works(live):
    pacer = live.pacer
    assert "orders, users" in pacer("sandbox", pacer.db, "staging.db", "--anonymise").stdout
    content = b"".join(path.read_bytes() for path in pacer.folder.glob("staging.db*")).lower()
    assert [
        word for word in (b"zuleika", b"201009998887", b"$2b$", b"1950-06-07") if word in content
    ] == []
    assert pacer.value("SELECT name FROM users") == "Zuleika"
    pacer.env["PACER_DB"] = pacer.db = str(pacer.folder / "staging.db")
    members = pacer.sql("SELECT * FROM pacer_view_members")
    staging = Site(pacer)
    staging.advance("0")
    assert pacer.sql("SELECT * FROM pacer_view_members") == members
    user = staging.service.get("/v1/members/1")
    assert pacer.sql("SELECT * FROM orders") == [(user["email"], user["phone"], "mat")]
    assert user["quota"]["messages"]["used"] == 1
    assert staging.tries(staging.service.get("/v1/members/m")["email"], PASSWORD) == 401
    staging.advance("40d")
    assert pacer.json("verify")["ok"] and pacer.problems() == ""
