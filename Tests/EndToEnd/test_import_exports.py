"""Member lists as other products write them."""

import pytest
from api_client import bcrypt
from test_import import listed, refusal

HASH = bcrypt("a long password")
SARA = ["sara@example.com", "Sara Ali", "+966501234567"]
EXPORTS = {
    "google contacts": [
        "First Name,Last Name,E-mail 1 - Label,E-mail 1 - Value,Phone 1 - Label,Phone 1 - Value",
        "Sara,Ali,* Home,sara@example.com ::: s@example.org,Mobile,+966 50 123 4567",
    ],
    "outlook": [
        "First Name,Last Name,E-mail Address,Home Phone,Mobile Phone,Primary Phone,Location,Gender",
        "Sara,Ali,sara@example.com,,+966501234567,,Head office,Unspecified",
    ],
    "shopify": [
        "Customer ID,First Name,Last Name,Email,Default Address Phone,Phone,Total Spent",
        "'7001,Sara,Ali,sara@example.com,'+966501234567,,0.00",
    ],
    "stripe": [
        "id,Description,Email,Name,Phone,Created (UTC),Plan,Status",
        "cus_1,,sara@example.com,Sara Ali,+966501234567,2026-02-01 09:30,price_1,active",
    ],
    "supabase": [
        "id,aud,role,email,encrypted_password,phone,full_name,created_at",
        f"a1,authenticated,authenticated,sara@example.com,{HASH},966501234567,Sara Ali,"
        "2026-02-01 09:30:00.123456+00",
    ],
    "mailchimp": [
        "Email Address,First Name,Last Name,Phone Number,MEMBER_RATING,TIMEZONE,CC",
        "sara@example.com,Sara,Ali,0501234567,2,asia/riyadh,sa",
    ],
    "wordpress": [
        "ID,billing_email,user_pass,user_email,user_registered,display_name,billing_phone,role",
        "7,co@a.example,$P$Bx,sara@example.com,2026-02-01 09:30:00,Sara Ali,0501234567,subscriber",
    ],
    "django": [
        "id,password,last_login,username,first_name,last_name,email,date_joined,mobile",
        "7,!Xk3,,sara,Sara,Ali,sara@example.com,2026-02-01 09:30:00.123456,501234567",
    ],
    "a crm": [
        "Contact Name,Primary Email,Phone,Mobile,Activity,Coach,Goal",
        "Sara Ali,sara@example.com,,+966501234567,Called twice,Captain Omar,Run a 10k",
    ],
    "auth0": [
        "user_id,email,email_verified,name,nickname,phone_number,created_at",
        "'auth0|65e5,'sara@example.com,true,'Sara Ali,'sara,'+966501234567,2026-02-01T09:30Z",
    ],
    "turkish": ["ADI;SOYADI;E-POSTA ADRESİ;Cep Telefonu", "Sara;Ali;sara@example.com;0501234567"],
    "arabic": [
        "الاسم الاول,اسم العائلة,البريد الالكتروني,رقم الموبايل",
        "Sara,Ali,sara@example.com,٠٥٠١٢٣٤٥٦٧",
    ],
}


def imported(pacer, *lines, options=(), encoding="utf-8"):
    (pacer.folder / "list.csv").write_bytes("\r\n".join(lines).encode(encoding))
    return pacer("members", "import", "list.csv", *options)


@pytest.mark.parametrize("product", EXPORTS)
def test_an_export_is_read_as_it_is(pacer, product):
    imported(pacer, *EXPORTS[product], options=["--country", "SA"])
    assert listed(pacer, "email", "name", "phone", "role", "coach") == [[*SARA, "member", None]]


def test_what_is_passed_over_or_merged_is_named(pacer):
    warnings = imported(pacer, *EXPORTS["a crm"]).stderr
    assert "taking phone from 'Mobile', or else 'Phone'" in warnings
    assert all(f"ignoring '{title}'" in warnings for title in ("Activity", "Coach", "Goal"))
    warnings = imported(pacer, "email,password", "a@example.com,hunter2-in-clear").stderr
    assert "ignoring 'password'" in warnings and "hunter2" not in warnings


def test_ids_hashes_and_times_of_exports(pacer):
    imported(pacer, *EXPORTS["shopify"])
    assert listed(pacer, "id") == [["7001"]]
    row = f"b@example.com,{HASH},Asia/Riyadh,2026-02-01 09:30"
    imported(pacer, "email,encrypted_password,timezone,Created (UTC)", row)
    member = pacer.json("members", "show", "b@example.com")
    assert (member["account"]["has_password"], member["joined_at"]) == (
        True,
        "2026-02-01T09:30:00Z",
    )


@pytest.mark.parametrize(
    "rows", [["Sara,a@example.com,Mobile,+966501234567"], ["Sara,,Mobile,", "Omar,o@example.com,,"]]
)
def test_a_row_is_never_taken_for_the_header(pacer, rows):
    message = refusal(pacer, "Who,Where to write,Label,Number", *rows)
    assert "no header with known column names" in message and "--column email=HEADER" in message


def test_a_list_without_rows_is_no_success(pacer):
    assert "has no rows" in refusal(pacer, "email,name", ",", "N/A,-")


def test_options_name_the_rest_and_a_dry_run_shows_the_mapping(pacer):
    lines = ["Who,Kin,Where to write,Tier", "Sara,Ali,sara@example.com,Gold"]
    named = ["--column", "email=Where to write", "--column=name=who", "--column", "name=Kin"]
    assert "unknown tier 'Gold'" in refusal(pacer, *lines, options=named)
    assert "Did you mean 'Tier'?" in refusal(pacer, *lines, options=[*named, "--ignore", "Teir"])
    named += ["--ignore", "tier"]
    shown = imported(pacer, *lines, options=[*named, "--dry-run"]).stdout.splitlines()
    assert [line.split()[-1] for line in shown[1:5]] == ["name", "name", "email", "-"]
    assert imported(pacer, *lines, options=named).stderr == ""
    assert listed(pacer, "email", "name") == [SARA[:2]]


def test_a_column_that_is_ours_stays_strict(pacer):
    rows = ["a@example.com,home", "b@example.com,gym", "c@example.com,Cairo"]
    assert "bad.csv:4: location" in refusal(pacer, "email,location", *rows)
    assert "Did you mean 'coach'?" in refusal(pacer, "email,role", "a@example.com,cocah")
    assert "injuries" in refusal(pacer, "email,injuries", "a@example.com,hip")
    chosen = ["--column", "role=role"]
    assert "unknown role" in refusal(pacer, "email,role", "a@example.com,user", options=chosen)


def test_a_language_that_pacer_lacks_is_a_warning(pacer):
    done = imported(
        pacer, "email,locale", "a@example.com,fr", "b@example.com,de", "c@example.com,ar"
    )
    assert "list.csv:2: Pacer lacks the language of 2 rows, such as 'fr'" in done.stderr
    assert listed(pacer, "locale") == [["en"], ["en"], ["ar"]]


def test_a_local_number_takes_the_country_of_the_members_zone(pacer):
    numbers = {
        "Asia/Riyadh,0501234567": "+966501234567",
        "Africa/Cairo,1001234567": "+201001234567",
        "Europe/Istanbul,0 (532) 123 45 67": "+905321234567",
        "Europe/Berlin,0151 2345678": "+491512345678",
        "Europe/Rome,06 1234 5678": "+390612345678",
        "America/Jamaica,876-555-0100": "+18765550100",
    }
    imported(pacer, "id,timezone,phone", *(f"{id},{row}" for id, row in enumerate(numbers)))
    assert listed(pacer, "phone") == [[number] for number in numbers.values()]
    imported(pacer, "id,phone", "0,0559876543")
    assert listed(pacer, "phone")[0] == ["+966559876543"]
    assert "not a number of the country +966" in refusal(pacer, "id,phone", "0,01001234567")
    for country, foreign in [("US", "07911123456"), ("EG", "05321234567")]:
        assert "not a number of" in refusal(pacer, "phone", foreign, options=["--country", country])
    imported(pacer, "id,phone", "0,14155550123", "1,966501234567", options=["--country", "SA"])
    assert listed(pacer, "phone")[:2] == [["+14155550123"], ["+966501234567"]]
    assert "--country" in refusal(pacer, "phone", "0501234567")


@pytest.mark.parametrize("page, name", [("1256", "ليلى حسن"), ("1254", "Işıl Öztürk")])
def test_a_windows_code_page_is_read_when_it_is_named(pacer, page, name):
    lines = ["email,name", f"a@example.com,{name}"]
    (pacer.folder / "list.csv").write_bytes("\n".join(lines).encode(f"cp{page}"))
    assert f"windows-{page}" in pacer("members", "import", "list.csv", status=2).stderr
    pacer("members", "import", "list.csv", "--encoding", f"Windows-{page}")
    assert listed(pacer, "name") == [[name]]
    assert "is UTF-8" in refusal(pacer, *lines, options=["--encoding", page])


def test_dates_and_numbers_in_local_forms(pacer):
    dates = {
        "15 Şubat 2026": "02-15T00:00",
        "3 AĞU 2026": "08-03T00:00",
        "1 Mayis 2026": "05-01T00:00",
        "١٥ فبراير ٢٠٢٦ م": "02-15T00:00",
        "2 تشرين الثاني 2026": "11-02T00:00",
        "15/02/2026 09:30 م": "02-15T21:30",
        "15/02/2026 12:05 ص": "02-15T00:05",
        "15.02.2026 ÖS 9:30": "02-15T21:30",
        "1771113600": "02-15T00:00",
    }
    rows = [f"{n}@example.com,{date},7.50E+01" for n, date in enumerate(dates)]
    assert imported(pacer, "email,joined,weight", *rows).stderr == ""
    assert listed(pacer, "joined_at") == [[f"2026-{time}:00Z"] for time in dates.values()]
    assert pacer.sql("SELECT DISTINCT weight_kg FROM pacer_intakes") == [(75,)]
    for hijri in ("15/06/1446", "1446-06-15", "15 رمضان 1446 هـ"):
        assert "is a Hijri date" in refusal(pacer, "email,joined", f"h@example.com,{hijri}")


def test_a_renewal_on_a_months_last_day_keeps_the_day_of_joining(pacer):
    joined = {"2026-11-15": "03-28", "2026-12-30": "03-30", "2026-12-31": "03-31"}
    rows = [f"{day}@example.com,premium,{day},2027-02-28" for day in joined]
    lines = ["email,tier,joined,renews", *rows]
    pacer.add_members(*lines)
    assert pacer.add_members(*lines)["unchanged"] == 3
    pacer.tick("2027-02-28T00:00:00Z")
    assert pacer.add_members(*lines)["unchanged"] == 3
    query = "SELECT strftime('%m-%d', renews_at / 1000, 'unixepoch') FROM pacer_view_members"
    assert pacer.sql(f"{query} ORDER BY email") == [(day,) for day in joined.values()]


def test_a_title_gives_the_unit_or_the_zone_of_its_values(pacer):
    lines = [
        "email,timezone,Weight (lbs),height_inches,Created At (UTC+0)",
        "a@example.com,Asia/Riyadh,150,65,2026-03-04 22:00",
        "b@example.com,Asia/Riyadh,70 kg,5'5,2026/03/04 10:00:00 PM GMT+2",
    ]
    assert imported(pacer, *lines).stderr == ""
    sizes = pacer.sql("SELECT weight_kg, height_cm FROM pacer_intakes ORDER BY weight_kg")
    assert sizes == [(68, 165.1), (70, 165.1)]
    assert listed(pacer, "joined_at") == [["2026-03-04T22:00:00Z"], ["2026-03-04T20:00:00Z"]]
    assert "'65' is not a height" in refusal(pacer, "email,height,weight", "a@example.com,65,150")


def test_a_column_that_marks_accounts_as_closed_is_warned_of(pacer):
    lines = ["email,is_active,blocked,deleted_at", "a@example.com,0,false,2026-01-01"]
    warnings = imported(pacer, *lines).stderr
    closing = [title for title in lines[0].split(",") if f"'{title}' marks" in warnings]
    assert closing == ["is_active", "deleted_at"]
