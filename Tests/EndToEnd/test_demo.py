import re
import shlex

CORE_JOBS = {
    "quota-reset",
    "lockout-expiry",
    "token-cleanup",
    "nutrition-lock",
    "plan-refresh",
    "rating-prompt",
    "outbox",
}


def test_every_core_job_acts_and_the_suggested_commands_work(bare):
    timeline = bare("demo").stdout
    assert set(re.findall(r"^  \d\d:\d\d:\d\d  ([a-z-]+) ", timeline, re.MULTILINE)) >= CORE_JOBS
    assert timeline.index("451") < timeline.index("on attempt 2")
    assert "account-purge" in timeline
    # The runs of the first week are older than retention allows.
    kept = {run["job"] for run in bare.json("runs", "--db", "demo.db", "--limit", 999)}
    assert kept >= CORE_JOBS - {"lockout-expiry", "token-cleanup"}
    suggestions = timeline.split("Try:")[1].strip().splitlines()
    assert suggestions
    for suggestion in suggestions:
        assert bare(*shlex.split(suggestion)[1:]).stdout
    assert bare("demo").stdout == timeline


def test_the_demo_never_replaces_another_store(pacer):
    before = pacer.dump()
    assert "not a demo store" in pacer("demo", "--db", pacer.db, status=2).stderr
    assert pacer.dump() == before
