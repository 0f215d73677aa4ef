import re
from contextlib import closing

from harness import ROOT, until
from prometheus_client.parser import text_string_to_metric_families


def test_the_clock_stops_at_each_deadline_unless_it_jumps(site):
    site.join("layla")
    site.travel("2027-03-15T00:00:00Z")
    site.advance("90d", jump=True)
    assert [(e["due_at"][:10], e["at"][:10]) for e in site.pacer.events("quota.reset")] == [
        ("2027-02-01", "2027-02-01"),
        ("2027-03-01", "2027-03-01"),
        ("2027-04-01", "2027-06-13"),
    ]


def test_a_member_without_a_password_is_invited_once_and_the_inbox_has_the_link(site):
    body, key = {"email": "Layla@Example.com"}, {"Idempotency-Key": "k"}
    answers = [site.service.post("/v1/members", body, expect=201, headers=key) for _ in range(2)]
    assert answers[0].json == answers[1].json
    assert site.service.post("/v1/members", body, expect=409)["code"] == "email_taken"
    [welcome] = site.sent()
    assert welcome["to"] == "layla@example.com" and welcome["link"] in welcome["body"]


def test_readiness_fails_while_the_scheduler_is_stuck(site):
    site.join("layla")
    site.anyone.get("/readyz")
    with closing(site.pacer.connect()) as app:
        app.executescript("BEGIN; ALTER TABLE pacer_quotas RENAME TO hidden; COMMIT")
        until(lambda: site.anyone.get("/readyz", expect=None).status == 503)
        site.anyone.get("/healthz")
        app.execute("ALTER TABLE hidden RENAME TO pacer_quotas")
    until(lambda: site.anyone.get("/readyz", expect=None).status == 200)


def test_metrics_parse_and_match_the_docs(site):
    site.join("layla")
    site.advance("22d", jump=True)
    site.pacer("pause", "quota-reset")
    site.advance("30d")
    answer = site.anyone.get("/metrics")
    assert answer.headers["Content-Type"] == "text/plain; version=0.0.4"
    samples = [s for family in text_string_to_metric_families(answer.text) for s in family.samples]

    def value(name, **labels):
        [found] = [
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        ]
        return found

    assert value("pacer_overdue_rows", job="quota-reset") == 1
    assert value("pacer_lateness_seconds_sum", job="quota-reset") == 12 * 3600
    assert value("pacer_runs_total", job="quota-reset") == 1
    assert value("pacer_request_seconds_bucket", route="/v1/members", le="+Inf") == 1
    documented = set(re.findall(r"pacer_[a-z_]*[a-z]\b", (ROOT / "docs/monitoring.md").read_text()))
    assert documented == set(re.findall(r"# TYPE (\w+)", answer.text))
