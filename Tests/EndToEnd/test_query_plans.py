"""The `site` fixture makes the same check of all that its daemon runs, in every test of the API."""

from query_plans import recording, scans, statements


def test_no_job_scans_a_table(bare, statement_library):
    log = bare.folder / "statements"
    bare("demo", "--db", bare.db, env=bare.env | recording(statement_library, log))
    bare.env |= recording(statement_library, log)
    for now in ("2027-03-01", "2030-06-01", "2030-06-02"):
        bare.tick(now)
    bare("status")
    assert len(statements(log)) > 200
    assert scans(bare, statements(log)) == []


def test_a_scan_is_noticed(pacer):
    query = "SELECT rowid FROM pacer_quotas WHERE ends_at <= ? ORDER BY ends_at LIMIT 1"
    assert scans(pacer, [query]) == []
    pacer.sql("DROP INDEX pacer_quotas_due")
    assert scans(pacer, [query]) == [f"SCAN pacer_quotas IN {query}"]
