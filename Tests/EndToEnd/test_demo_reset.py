"""A demo store goes back to its seed, and no other store does."""

import shutil

import pytest
from api_client import Site
from harness import until

PEOPLE = "SELECT * FROM pacer_view_members JOIN pacer_view_quotas USING (member)"


@pytest.fixture
def demo(bare):
    bare("demo", "--db", bare.db)
    return bare


def test_a_reset_on_request_works_with_and_without_a_daemon(demo):
    seeded, events = demo.sql(PEOPLE), demo.events()
    demo("members", "delete", "layla")
    demo.tick("2027-06-01T00:00:00Z")
    demo("run", "demo-reset")
    assert (demo.sql(PEOPLE), demo.events()) == (seeded, events)

    site = Site(demo)
    site.join("visitor")
    site.advance("20d")
    site.admin.post("/v1/admin/demo/reset", expect=202)
    until(lambda: demo.sql(PEOPLE) == seeded)
    assert site.admin.get("/v1/admin/clock")["now"] == "2027-02-08T09:00:00Z"
    site.join("visitor", invite=True)
    assert site.sent()[-1]["to"] == "visitor@example.com"


def test_an_idle_daemon_resets_its_demo(demo):
    seeded = demo.sql(PEOPLE)
    demo("members", "delete", "layla")
    demo.env["PACER_DEMO_RESET_AFTER"] = "1s"
    demo.serve()
    until(lambda: demo.sql(PEOPLE) == seeded)


def test_no_other_store_is_reset(site):
    site.join("layla")
    site.pacer("demo", "--db", "demo.db")
    shutil.copy(site.pacer.folder / "demo.db-seed", site.pacer.folder / "pacer.db-seed")
    before = site.pacer.sql(PEOPLE)
    assert "not a demo store" in site.pacer("run", "demo-reset", status=1).stderr
    assert site.admin.post("/v1/admin/demo/reset", expect=404)["code"] == "not_demo"
    assert site.pacer.sql(PEOPLE) == before
