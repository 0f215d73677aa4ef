import os
import pty
import re

import pytest

CLEAN = """\
id,email,phone,name,timezone,locale,tier,joined
1,layla@example.com,+201001234567,ليلى حسن,Africa/Cairo,ar,smart_premium,2026-01-31
2,isil@example.com,+905321234567,Işıl Öztürk,Europe/Istanbul,tr,freemium,2026-02-01
"""
MEMBERS = [
    ["1", "layla@example.com", "+201001234567", "ليلى حسن", "Africa/Cairo", "ar"]
    + ["smart_premium", "2026-01-30T22:00:00Z"],
    ["2", "isil@example.com", "+905321234567", "Işıl Öztürk", "Europe/Istanbul", "tr"]
    + ["freemium", "2026-01-31T21:00:00Z"],
]
TYPED = """\
Join Date;Full name;Member ID; E-mail ;MOBILE;Time Zone;Language;Tier
31.01.2026;ليلى حسن;1; Layla@Example.com;+20 100 123 4567;africa/cairo;ar-EG;Smart Premium
01.02.2026;Işıl  Öztürk;2;isil@example.com;0090 (532) 123-4567;EUROPE/ISTANBUL;Turkish;Freemium
"""
FORMS = {
    "clean": CLEAN.encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "title and gaps": ("Members\nPhone:,+20 2 1234\n\n" + CLEAN.replace("\n", "\n,,\n")).encode(),
    "trailing commas": CLEAN.replace("\n", ",,\n").encode(),
    "repeated header": CLEAN.replace("\n2,", f"\n{CLEAN.splitlines()[0]}\n2,").encode(),
    "kept as text": re.sub(r"(\+\d+)", r'="\1"', CLEAN).encode(),
    "as typed": TYPED.encode(),
}
HASH = "$2b$04$" + "a" * 21 + "e" + "b" * 30 + "e"


def counts(created=0, updated=0, unchanged=0):
    return {"created": created, "updated": updated, "unchanged": unchanged}


def listed(pacer, *fields):
    return [[member[field] for field in fields] for member in pacer.json("members", "list")]


def refusal(pacer, *lines, options=()):
    before = pacer.dump()
    pacer.write("bad.csv", "\n".join(lines))
    done = pacer("members", "import", "bad.csv", *options, status=2)
    assert pacer.dump() == before
    return done.stderr


@pytest.mark.parametrize("form", FORMS)
def test_a_list_reads_the_same_however_it_was_saved(pacer, form):
    (pacer.folder / "list.csv").write_bytes(FORMS[form])
    done = pacer("members", "import", "list.csv")
    assert (done.stdout, done.stderr) == ("2 created, 0 updated, 0 unchanged.\n", "")
    fields = "id email phone name timezone locale tier joined_at"
    assert listed(pacer, *fields.split()) == MEMBERS


def test_importing_twice_changes_nothing(pacer):
    lines = [
        "id,email,phone,tier,anchor,anchor day,renews,role,coach,password_hash,sex,goal,location",
        f",a@example.com,,premium,local,31.0,2027-03-01,,c,{HASH},F,Weight loss,Gym",
        ",,+966501234567",
        "c,c@example.com,,,,,,coach",
    ]
    assert pacer.add_members(*lines, options=["--invite"]) == counts(created=3)
    pacer("tick")
    before = pacer.dump()
    assert pacer.add_members(*lines, options=["--invite"]) == counts(unchanged=3)
    assert pacer.dump() == before


def test_each_column_alone_counts_as_an_update(pacer):
    pacer.add_members("id,email,role", "1,a@example.com,", "c,c@example.com,coach")
    changes = (
        "email=b@example.com phone=+201001234567 name=Sara timezone=Asia/Riyadh locale=tr "
        "tier=premium quota_anchor=local anchor_day=3 joined=2020-01-01 renews=2027-05-01 "
        f"role=admin coach=c password_hash={HASH} weight=80"
    )
    for column, value in (change.split("=") for change in changes.split()):
        assert pacer.add_members(f"id,{column}", f"1,{value}") == counts(updated=1), column
        assert pacer.add_members(f"id,{column}", f"1,{value}") == counts(unchanged=1), column


def test_blank_cells_leave_a_field_and_a_phone_finds_its_member(pacer):
    pacer.add_members(*CLEAN.splitlines())
    result = pacer.add_members("id,phone,name,locale,tier", "NULL,+905321234567,N/A,-,premium")
    assert result == counts(updated=1)
    assert listed(pacer, "id", "name", "locale", "tier")[1] == ["2", "Işıl Öztürk", "tr", "premium"]


def test_every_bad_row_is_named(pacer):
    pacer.add_members("id,email,phone", "a,a@example.com,", "b,,+201001234567")
    faults = {
        "1,one@example.com": None,
        "1,two@example.com": "id: '1' is also on line 2",
        "3,ONE@example.com": "email: 'one@example.com' is also on line 2",
        "4,a@example.com": "email: 'a@example.com' belongs to the member 'a'",
        ",a@example.com,+201001234567": "phone: '+201001234567' belongs to the member 'b'",
        "6": "a new member needs an email or a phone",
        "7,seven@example.com,,,,extra": "the row has more cells",
        "8,,2.01001E+11": "phone: a spreadsheet has rounded this",
        "9,,201001234568": "phone: '201001234568' has no +, which a spreadsheet drops",
        "10,ten@example.com,,premum": "tier: unknown tier 'premum'. Did you mean 'premium'?",
        "11,eleven@example.com,,,a": "coach: no coach has the id 'a'",
        "12,twelve@example.com,,,nobody": "coach: no coach has the id 'nobody'",
        "1.2E+15,long@example.com": "id: a spreadsheet has rounded this",
        "b": None,
        ",,+201001234567": "phone: '+201001234567' is also on line 6",
    }
    message = refusal(pacer, "id,email,phone,tier,coach", *faults)
    assert "13 bad rows, so nothing was imported" in message
    assert "bad.csv:16: id: 'b' is also on line 15" in message
    for line, fault in enumerate(faults.values(), start=2):
        assert f"bad.csv:{line}: {fault}" in message if fault else f":{line}:" not in message


def test_bad_rows_past_fifty_are_counted(pacer):
    good = [f"m{n}@example.com" for n in range(1500)]
    message = refusal(pacer, "email", *good, *["nonsense"] * 70)
    assert re.findall(r"bad.csv:(\d+):", message) == [str(n) for n in range(1502, 1552)]
    assert "and 20 more bad rows" in message


@pytest.mark.parametrize(
    "lines, cause",
    [
        (["email,E-mail Address"], "bad.csv:1: the columns 'email' and 'E-mail Address' both mean"),
        (["email,tier,Tier"], "bad.csv:1: the columns 'tier' and 'Tier' both mean"),
        (["name,tier", "Sara,premium"], "bad.csv:1: the header has no id, email or phone"),
        (["email,name", "a@example.com", 'b@example.com,"Open'], "bad.csv:3: a quote opens"),
        (["id,email", "12.0,a@example.com"], "bad.csv:2: id: '12.0' looks like the id 12 saved as"),
        (["id,email,joined", "1,a@example.com", "Total,,"], "bad.csv:3: a new member needs"),
        ([], "bad.csv is empty"),
    ],
)
def test_a_broken_file_is_refused(pacer, lines, cause):
    assert cause in refusal(pacer, *lines)


def test_unknown_columns_are_named_and_split_names_are_joined(pacer):
    pacer.write("list.csv", "Surname,email,teir,First name,Notes\nAli,a@example.com,premium,Sara,x")
    warnings = pacer("members", "import", "list.csv").stderr
    assert "'teir'. Did you mean 'tier'?" in warnings and "'Notes'" in warnings
    assert listed(pacer, "name", "tier") == [["Sara Ali", "freemium"]]


def dated(*dates):
    return ["email;timezone;joined"] + [f"{n}@x.org;Asia/Riyadh;{d}" for n, d in enumerate(dates)]


def test_dates_are_read_as_written(pacer):
    midnight = ["2026/02/01", "1 Feb 2026", "February 1, 2026", "01-Feb-26", "٠١/٠٢/٢٠٢٦"]
    dates = dict.fromkeys(midnight, "2026-01-31T21:00:00Z") | {
        "2026-02-01T09:30:00.250+02:00": "2026-02-01T07:30:00.250Z",
        "2026-02-01 09:30": "2026-02-01T06:30:00Z",
        "1/2/2026 12:05 AM": "2026-01-31T21:05:00Z",
        "13.02.2026 9:30:00 pm": "2026-02-13T18:30:00Z",
    }
    pacer.add_members(*dated(*dates))
    assert listed(pacer, "joined_at") == [[instant] for instant in dates.values()]


@pytest.mark.parametrize(
    "dates, options",
    [(["01/02/2026", "01/31/2026"], []), (["1/2/26"], ["--date-order", "mdy"])],
)
def test_the_column_or_an_option_puts_the_month_first(pacer, dates, options):
    pacer.add_members(*dated(*dates), options=options)
    assert listed(pacer, "joined_at")[0] == ["2026-01-01T21:00:00Z"]


@pytest.mark.parametrize(
    "dates, cause",
    [
        (["01/02/2026"], "Add --date-order dmy or --date-order mdy"),
        (["31/01/2026", "01/31/2026"], "the other way round from '31/01/2026' on line 2"),
        (["26/01/31"], "two-digit year"),
        (["30/02/2026"], "there is no date"),
        (["46053"], "is a number, not a date"),
        (["2026-01-31 13:00 PM"], "is not a date"),
    ],
)
def test_a_doubtful_date_is_refused(pacer, dates, cause):
    assert cause in refusal(pacer, *dated(*dates))


def test_coaches_may_come_later_and_coach_each_other(pacer):
    rows = ["m,m@example.com,,a", "a,a@example.com,coach,b", "b,b@example.com,admin,a"]
    assert pacer.add_members("id,email,role,coach", *rows) == counts(created=3)
    assert dict(listed(pacer, "id", "coach")) == {"m": "a", "a": "b", "b": "a"}
    assert "no coach has the id 'a'" in refusal(pacer, "id,role,coach", "m,,a", "a,member")


def test_a_dry_run_only_counts(pacer):
    pacer.add_members(*CLEAN.splitlines())
    before = pacer.dump()
    lines = ["id,email,locale", "1,,ar", "2,,en", "3,c@example.com"]
    columns = [{"header": name, "field": name} for name in lines[0].split(",")]
    assert pacer.add_members(*lines, options=["--dry-run"]) == counts(1, 1, 1) | {
        "columns": columns
    }
    assert pacer.dump() == before


def test_only_invite_sends_mail(pacer):
    pacer.add_members("id,email,gender,goal,location", "1,a@example.com,male,stay fit,home")
    assert pacer.value("SELECT count(*) FROM pacer_outbox") == 0
    pacer.add_members("id,email", "1,a@example.com", "2,b@example.com", options=["--invite"])
    assert pacer.value("SELECT count(*) FROM pacer_outbox") == 1
    assert [event["member"] for event in pacer.events("account.invited")] == ["2"]


def test_a_pipe_is_imported_over_many_batches(pacer):
    text = "email\n" + "".join(f"m{n}@example.com\n" for n in range(5000))
    assert pacer.json("members", "import", "-", input=text) == counts(created=5000)
    assert pacer.value("SELECT count(*) FROM pacer_members") == 5000


def test_a_terminal_shows_progress(pacer):
    screen, terminal = pty.openpty()
    pacer.write("list.csv", CLEAN)
    pacer("members", "import", "list.csv", preexec_fn=lambda: os.dup2(terminal, 2))
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"Saved 2 of 2 rows" in shown.read(4096)
