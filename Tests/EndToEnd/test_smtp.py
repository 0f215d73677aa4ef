"""The conversation with a mail server: TLS, signing in, and whose fault a refusal is."""

import socket
import ssl
import subprocess
import threading

import pytest
from aiosmtpd.smtp import AuthResult
from harness import PATIENCE
from mail_server import MailServer, queue, use

PASSWORD = "correct horse # battery"
MODES = ["starttls", "tls"]

# aiosmtpd warns about its own internals, and does not count implicit TLS as TLS.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")

    def make(name, *options):
        command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split()
        files = ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run([*command, *files, *options], cwd=folder, check=True, capture_output=True)

    make("ca")
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key"]
    make("good", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    make("wrong-name", *signed, "-addext", "subjectAltName=DNS:other.example")
    make("untrusted", "-addext", "subjectAltName=IP:127.0.0.1")
    return folder


@pytest.fixture
def secure_server(pacer, certificates):
    def authenticate(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"coach", PASSWORD.encode()), handled=False)

    def make(mode, certificate="good"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*(certificates / f"{certificate}.{end}" for end in ("pem", "key")))
        tls = {"tls_context" if mode == "starttls" else "ssl_context": context}
        server = MailServer(
            authenticator=authenticate, auth_required=True, auth_require_tls=False, **tls
        )
        use(pacer, server)
        pacer.env |= {
            "PACER_EMAIL_SECURITY": mode,
            "PACER_EMAIL_USERNAME": "coach",
            "PACER_EMAIL_CA_FILE": str(certificates / "ca.pem"),
            "PACER_EMAIL_PASSWORD_FILE": str(pacer.write("password", PASSWORD + "\n")),
        }
        return server

    return make


def outcomes(pacer):
    return [outcome for (outcome,) in pacer.sql("SELECT outcome FROM pacer_outbox_attempts")]


def answers(pacer):
    return [answer for (answer,) in pacer.sql("SELECT answer FROM pacer_outbox_attempts")]


@pytest.mark.parametrize("mode", MODES)
def test_messages_share_one_encrypted_and_signed_in_connection(pacer, secure_server, mode):
    pacer.env["PACER_EMAIL_CONCURRENCY"] = "1"
    with secure_server(mode) as server:
        for number in range(5):
            queue(pacer, subject=f"Order {number}")
        pacer("tick")
    assert [delivery.is_encrypted for delivery in server.deliveries] == [True] * 5
    assert len({delivery.client_port for delivery in server.deliveries}) == 1


def test_the_password_can_be_a_systemd_credential(pacer, secure_server):
    with secure_server("starttls") as server:
        del pacer.env["PACER_EMAIL_PASSWORD_FILE"]
        credential = pacer.write("credentials/email-password", PASSWORD)
        pacer.env["CREDENTIALS_DIRECTORY"] = str(credential.parent)
        queue(pacer)
        pacer("tick")
    assert len(server.messages) == 1


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("certificate", ["untrusted", "wrong-name"])
def test_a_bad_certificate_is_refused(pacer, secure_server, mode, certificate):
    with secure_server(mode, certificate) as server:
        assert "certificate" in pacer("outbox", "test", "a@example.com", status=1).stderr
    assert server.senders == []


@pytest.mark.parametrize("mode", MODES)
def test_nothing_is_sent_in_clear_to_a_server_without_tls(pacer, mode):
    with MailServer() as server:
        use(pacer, server)
        pacer.env["PACER_EMAIL_SECURITY"] = mode
        queue(pacer)
        pacer("tick")
    assert (server.senders, outcomes(pacer)) == ([], ["down"])


def test_wrong_credentials_pause_the_channel_and_use_no_attempts(pacer, secure_server):
    with secure_server("starttls") as server:
        pacer.write("password", "mistaken")
        pacer.env["PACER_EMAIL_CONCURRENCY"] = "1"
        pacer.add_members("id,email", "a,a@example.com", "b,b@example.com", options=["--invite"])
        pacer.sql("UPDATE pacer_outbox SET maximum_attempts = 2")
        log = "".join(pacer.tick(f"2027-01-10T{hour}:00:00Z").stderr for hour in range(12, 19))
        # One probe in each tick, though two messages wait.
        assert outcomes(pacer) == ["down"] * 7
        assert answers(pacer)[0].startswith("535") and "mistaken" not in log
        pacer.write("password", PASSWORD)
        pacer.tick("2027-01-10T20:00:00Z")
    assert len(server.messages) == 2


@pytest.mark.parametrize(
    ("command", "answer", "outcome"),
    [
        ("RCPT", "550 5.1.1 <spam@example.com>: Recipient address rejected", "undeliverable"),
        ("RCPT", "550 No such user here", "undeliverable"),
        ("RCPT", "550 5.7.1 Rejected as spam", "permanent"),
        ("RCPT", "550 5.1.1 Blocked by policy", "permanent"),
        ("RCPT", "550 Mailbox unavailable", "permanent"),
        ("RCPT", "552 5.2.2 Mailbox full", "permanent"),
        ("RCPT", "550 5.1.0 <coach@example.com>: Sender address rejected: User unknown", "down"),
        ("RCPT", "450 4.1.1 User unknown, try later", "retry"),
        ("MAIL", "550 5.1.1 No such user", "down"),
        ("DATA", "550 5.1.1 No such user", "permanent"),
    ],
)
def test_only_a_missing_mailbox_is_suppressed(pacer, command, answer, outcome):
    with MailServer() as server:
        server.sender_refusal = answer if command == "MAIL" else None
        server.recipient_refusal = answer if command == "RCPT" else None
        server.refusals = [answer]
        use(pacer, server)
        queue(pacer)
        pacer("tick")
    assert outcomes(pacer) == [outcome]
    suppressed = pacer.sql("SELECT address FROM pacer_suppressions")
    assert suppressed == ([("a@example.com",)] if outcome == "undeliverable" else [])


def test_a_refusal_in_the_greeting_is_an_outage(pacer):
    def refuse():
        with listener.accept()[0] as connection:
            connection.sendall(b"554 5.7.1 No service for you\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        threading.Thread(target=refuse, daemon=True).start()
        pacer.env["PACER_EMAIL_URL"] = f"smtp://127.0.0.1:{listener.getsockname()[1]}"
        queue(pacer)
        pacer("tick")
    assert outcomes(pacer) == ["down"]
    assert answers(pacer) == ["554 5.7.1 No service for you"]
