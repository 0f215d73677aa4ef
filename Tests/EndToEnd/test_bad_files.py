"""A bad job, text or plan file stops only itself."""

import pytest
from api_client import Site
from harness import until

FEBRUARY = "2027-02-01T00:00:00Z"
BAD = {
    "typo.job": "[Job]\nSchedule=61 * * * *\nCommand=true\n",
    "typo.job.txt": "[Job]\nCommand=true\n",
    "bad name.job": "[Job]\nCommand=true\n",
    "quota-reset.job": "[Job]\nEnabeld=no\n",
    "welcome.message": "[en]\nSubject: {\n\nHello\n",
    "mine.plan": "nonsense\n",
    "mine.exercises": "nonsense\n",
}


@pytest.fixture
def studio(pacer):
    pacer.add_job("good", "Schedule=@daily", "Command=touch ran")
    pacer.add_members("id,email,gender,goal,location", "a,a@example.com,female,stay_fit,home")
    pacer("tick")
    return pacer


@pytest.mark.parametrize("name", BAD)
def test_tick_does_the_rest_and_exits_2(studio, name):
    studio.write(f"jobs/{name}", BAD[name])
    assert name in studio("tick", "--now", FEBRUARY, status=2).stderr
    assert len(studio.events("quota.reset")) == len(studio.events("plan.refreshed")) == 1
    assert (studio.folder / "ran").exists()
    assert name in studio.problems()
    assert name in studio("doctor", status=1).stdout
    assert name in studio("check", status=2).stderr


def test_the_daemon_starts_without_a_bad_file_and_takes_it_up_once_mended(studio):
    studio.add_job("typo", "Schedule=61 * * * *", "Command=touch typo-ran", "After=good")
    site = Site(studio)
    assert any("set aside" in line and "typo.job:2" in line for line in site.daemon.log)
    assert "pacer_set_aside_files 1" in site.anyone.get("/metrics").text
    studio.insert("tasks", job="typo")
    site.travel("2027-01-11T00:00:00Z")
    assert "typo has 2 runs waiting, but is set aside" in studio.problems()
    assert 'pacer_stuck{reason="bad_file"} 2' in site.anyone.get("/metrics").text
    assert "typo.job:2" in studio("run", "typo", status=2).stderr
    site.daemon.reload("keeping the old configuration")

    studio.add_job("typo", "Command=touch typo-ran")
    assert "then reload it" in studio.problems()
    site.daemon.reload()
    until(lambda: [run["state"] for run in studio.json("runs", "typo")] == ["succeeded"] * 2)
    assert "pacer_set_aside_files 0" in site.anyone.get("/metrics").text


def test_messages_wait_for_their_own_text_and_no_other(studio):
    studio.write("jobs/welcome.message", BAD["welcome.message"])
    studio.write("jobs/order.message", BAD["welcome.message"])
    studio("members", "invite", "a")
    studio.insert("messages", member="a", kind="order")
    studio.insert("messages", member="a", subject="Hi", body="Hi")
    studio("tick", status=2)
    found = {message["kind"]: message["state"] for message in studio.json("outbox")}
    assert found == {"welcome": "waiting", "order": "waiting", "custom": "sent"}
    assert "1 message held until welcome.message is mended" in studio.problems()
    assert "held until" in studio("explain", "a").stdout
    (studio.folder / "jobs/welcome.message").unlink()
    studio.write("jobs/order.message", "[en]\nSubject: Order\n\nOn its way\n")
    studio("tick")
    assert {message["state"] for message in studio.json("outbox")} == {"sent"}


@pytest.mark.parametrize("name", ["account-purge.job", "account-purge.job.txt"])
def test_a_built_in_job_with_a_bad_override_does_nothing_irreversible(studio, name):
    studio("members", "delete", "a")
    override = studio.write(f"jobs/{name}", "[Job]\nEnabeld=no\n")
    for day in (18, 19, 20):
        studio("tick", "--now", f"2027-01-{day}", status=2)
    assert studio.events("account.purged") == []
    assert "account-purge has work waiting, but is set aside" in studio.problems()
    override.unlink()
    studio("tick")
    assert len(studio.events("account.purged")) == 1


@pytest.mark.parametrize("mistake", ["LockFor=soon", "no equals sign", "[Email]\nURL=smtp://x"])
def test_status_pause_and_backup_need_only_the_store(studio, mistake):
    del studio.env["PACER_DB"]
    studio.db.rename(studio.folder / "app.db")
    studio.configure(f"[Store]\nPath=app.db\n[Accounts]\n{mistake}\n")
    studio.env |= {"PACER_JOBS": "nowhere"}
    assert "pacer.conf" in studio.problems()
    assert studio.json("pause", "good")["paused"]
    assert not studio.json("resume", "good")["paused"]
    assert studio.json("runs", "good") == []
    studio("backup", "copy.db")
    studio("tick", status=2)


def test_job_files_that_the_daemon_has_not_read_are_a_finding(pacer):
    pacer.add_job("old", "Command=/bin/true")
    daemon = pacer.serve()
    assert pacer.problems() == ""
    for job in ["new", "old"]:
        pacer.add_job(job, "Command=/bin/true", "Schedule=@daily")
        assert "other job files" in pacer.problems()
        daemon.reload()
        assert pacer.problems() == ""
