from datetime import datetime, timedelta

from harness import START, until
from mail_server import MailServer, use


def parse(instant):
    return datetime.fromisoformat(instant.replace("Z", "+00:00"))


def invite(pacer):
    pacer.add_members("id,email,name", "a,a@example.com,Layla", options=["--invite"])


def test_a_server_that_is_down_then_busy_gets_the_message_once_at_the_backoff_times(pacer):
    server = MailServer()
    server.refusals = ["451 Try again later"]
    use(pacer, server)
    invite(pacer)
    pacer("tick")
    times = [parse(START)]
    with server:
        for attempts in (1, 2):
            retry = parse(pacer.json("status")["outbox"]["next_attempt_at"])
            pacer.tick((retry - timedelta(milliseconds=1)).isoformat())
            assert pacer.value("SELECT count(*) FROM pacer_outbox_attempts") == attempts
            assert server.messages == []
            pacer.tick(retry.isoformat())
            times.append(retry)
        pacer.tick("2027-01-12T00:00:00Z")

    [message] = server.messages
    assert message["To"].addresses[0].addr_spec == "a@example.com"
    assert 10 <= (times[1] - times[0]).total_seconds() < 12.5
    assert 20 <= (times[2] - times[1]).total_seconds() < 25
    assert [parse(event["at"]) for event in pacer.events("message.sent")] == [times[2]]


def test_the_daemon_mails_what_another_process_queues(pacer):
    with MailServer() as server:
        use(pacer, server)
        pacer.serve()
        invite(pacer)
        [message] = until(lambda: server.messages)
    assert "Layla" in message.get_body(("plain",)).get_content()


def test_without_a_provider_mail_goes_to_a_folder_and_status_says_so(pacer):
    invite(pacer)
    pacer("tick")
    [mail] = pacer.folder.glob("*/*.eml")
    assert str(mail.parent) in pacer("status").stdout
