"""What a mail holds, as Python's own parsers read it back."""

import json
import re
from html.parser import HTMLParser

import pytest
from harness import ROOT
from mail_server import MailServer, queue, use

NAME = 'Lay "la" \\ <script>alert(1)</script> https://evil.example'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, wanted):
        return [attributes for tag, attributes in self.tags if tag == wanted]

    @property
    def links(self):
        return [anchor["href"] for anchor in self.all("a")]


@pytest.fixture
def server(pacer):
    with MailServer() as server:
        use(pacer, server)
        yield server


def receive(pacer, server):
    pacer("tick")
    [mail] = server.messages
    assert mail.get_content_type() == "multipart/alternative"
    assert not any(part.defects for part in mail.walk())
    content = server.deliveries[0].content
    assert content.isascii() and max(map(len, content.split(b"\r\n"))) <= 998
    plain, html = (part.get_content().replace("\r\n", "\n") for part in mail.iter_parts())
    return mail, plain, Page(html)


@pytest.mark.parametrize(
    "body",
    [
        "One\n.\n..\nTwo",
        "x" * 5000,
        "One\n--=_pacer_part\nContent-Type: text/html\n\n<b>Two</b>",
        "مرحبًا <\u0338b> &amp; https://example.com/a",
    ],
    ids=["lone dot", "long line", "boundary", "markup"],
)
def test_the_apps_words_arrive_as_they_were_written(pacer, server, body):
    subject = "طلبك في الطريق إليك، وسيصل غدًا قبل الظهر 💪"
    queue(pacer, subject=subject, body=body)
    mail, plain, page = receive(pacer, server)
    assert (mail["Subject"], plain) == (subject, body + "\n")
    assert all(line in page.text for line in body.splitlines())
    assert page.links == page.all("b") == []


def test_a_name_stays_text_and_security_mail_has_only_its_own_link(pacer, server):
    cell = (NAME + "\r\nBcc: x@example.com").replace('"', '""')
    pacer.add_members("id,email,name,locale", f'a,a@example.com,"{cell}",ar', options=["--invite"])
    mail, plain, page = receive(pacer, server)
    [recipient] = mail["To"].addresses
    assert recipient.addr_spec == "a@example.com"
    # Python puts a space between the encoded words of a long name.
    assert recipient.display_name.replace(" ", "").startswith(NAME.replace(" ", ""))
    assert mail["Bcc"] is mail["List-Unsubscribe"] is mail["List-Unsubscribe-Post"] is None
    assert NAME in plain and NAME in page.text and page.all("script") == []
    [link] = page.links
    assert "token=" in link and link in plain and link in page.text
    assert page.all("html") == [{"lang": "ar", "dir": "rtl"}]


@pytest.mark.parametrize(
    ("locale", "footer"), [("en", "Unsubscribe"), ("ar", "أوقف"), ("tr", "kapatın")]
)
def test_a_notice_offers_one_click_unsubscribing(pacer, server, locale, footer):
    pacer.env["PACER_EMAIL_BRAND"] = "Nile & <Sons>"
    pacer.add_members("id,email,locale,time_zone", f"a,a@example.com,{locale},UTC")
    queue(pacer, member="a", kind="order-status")
    mail, plain, page = receive(pacer, server)
    [link] = page.links
    assert mail["List-Unsubscribe"] == f"<{link}>"
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert link in plain and footer in plain and footer in page.text
    assert "Nile & <Sons>" in page.text


def test_only_what_the_text_file_calls_a_link_becomes_one(pacer):
    body = "See https://a.example/help. Or https://a.example/{id} {note} {good:link} {bad:link}"
    text = pacer.write("texts/order.message", f"[en]\nSubject: S\n\n{body}\n")
    good = 'https://b.example/?a=1&b="2"'
    values = {"id": 7, "note": "https://c.example", "good": good, "bad": "javascript:alert(1)"}
    options = ["--jobs", text.parent, "--values", json.dumps(values)]
    page = Page(pacer("outbox", "preview", "order", "--html", *options).stdout)
    assert page.links == ["https://a.example/help", good]


def test_spaces_at_the_ends_of_lines_change_nothing(pacer):
    def preview(text):
        folder = pacer.write("texts/order.message", text).parent
        return pacer("outbox", "preview", "order", "--html", "--jobs", folder).stdout

    text = "[en]\nSubject: S\nButton: Track it\n\nHello,\n\n{link}\n"
    assert ">Track it</a>" in preview(text)
    assert preview(text.replace("\n", " \t\r\n")) == preview(text)


def test_every_kind_has_every_language_and_a_short_form(pacer):
    kinds = [entry["kind"] for entry in pacer.json("outbox", "kinds")]
    assert kinds == sorted(path.stem for path in ROOT.glob("Sources/**/Files/**/*.message"))
    for kind in set(kinds) - {"custom"}:
        texts = {
            locale: pacer.json("outbox", "preview", kind, "--locale", locale)
            for locale in ("en", "ar", "tr")
        }
        for locale, text in texts.items():
            assert text["locale"] == locale, f"{kind} has no [{locale}]"
            assert len(text["short"]) <= 160, f"{kind} needs a Short: in [{locale}]"
        # As in cron's mail, that body is the output and nothing else.
        bodies = 1 if kind == "job-output" else 3
        assert len({text["body"] for text in texts.values()}) == bodies, f"{kind} is not translated"
        assert re.search("[ء-ي]", texts["ar"]["subject"]), f"{kind} has no Arabic subject"


def test_the_manuals_example_works(pacer):
    manual = (ROOT / "docs/message-texts.md").read_text()
    text = pacer.write("texts/order.message", re.search(r"```ini\n(#.*?)```", manual, re.S)[1])
    preview = pacer.json("outbox", "preview", "order", "--jobs", text.parent)
    assert preview["short"] == "3 items ship on 10 January 2027."
