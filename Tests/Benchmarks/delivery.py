"""A reset mail behind a backlog, and webhooks to a fast receiver."""

import base64
import contextlib
import subprocess
import time
from pathlib import Path

from measuring import judge, mebibytes
from stores import sandbox

# isort: split
from api_client import Site
from harness import until
from mail_server import MailServer

MEMBER = "layla@example.com"
NOTICES = 100_000
EVENTS = 1_000_000
WEBHOOKS = 30_000
SECRET = "whsec_" + base64.b64encode(bytes(32)).decode()
NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"


class WatchfulMailServer(MailServer):
    """Notes when the member gets a mail."""

    arrived_at = None

    async def handle_DATA(self, server, session, envelope):
        if envelope.rcpt_tos == [MEMBER]:
            self.arrived_at = time.perf_counter()
        self.messages.append(None)
        return "250 OK"


@contextlib.contextmanager
def fast_receiver(folder):
    program = folder / "receiver"
    source = Path(__file__).with_name("receiver.c")
    subprocess.run(["clang", "-O2", "-pthread", "-o", program, source], check=True)
    with subprocess.Popen([program], stdout=subprocess.PIPE) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.kill()


def mail_behind_a_backlog():
    with sandbox() as pacer, WatchfulMailServer() as server:
        pacer.configure(f"[Email]\nURL={server.url}\n")
        pacer.add_members("email", MEMBER)
        pacer.sql(
            f"""{NUMBERS} INSERT INTO pacer_inbox_messages (address, subject, body)
            SELECT 'member' || i || '@example.com', 'News', 'We open at six.' FROM n""",
            NOTICES,
        )
        pacer("run", "inbox", timeout=600)
        site = Site(pacer)
        daemon = site.daemon
        until(lambda: len(server.messages) > 500)
        began = time.perf_counter()
        site.anyone.post("/v1/auth/forgot", {"email": MEMBER})
        seconds = until(lambda: server.arrived_at) - began
        waiting = pacer.json("status")["outbox"]["waiting"]
        memory = mebibytes(daemon)
        daemon.stop()
    judge(f"a reset mail behind {waiting:,} notices", seconds * 1000, "ms", below=1000)
    judge("memory with that backlog", memory, "MiB", below=64)


def webhooks_in_a_storm():
    with sandbox() as pacer, fast_receiver(pacer.folder) as url:
        pacer.configure(f"[Subscriber fast]\nURL={url}\nEvents=*\nSecret={SECRET}\n")
        pacer("tick")
        pacer("pause", "retention")
        pacer.sql(
            f"""{NUMBERS} INSERT INTO pacer_events (type, due_at, at, data)
            SELECT 'quota.reset', 0, 0, json_object('messages', i % 20, 'calls', 1) FROM n""",
            EVENTS,
        )
        began = time.perf_counter()
        daemon = pacer.serve()
        last = "SELECT 1 FROM pacer_outbox WHERE key = ? AND state = 'sent'"
        while not pacer.sql(last, WEBHOOKS):
            assert daemon.popen.poll() is None and time.perf_counter() - began < 120
            time.sleep(0.1)
        sent = pacer.value("SELECT count(*) FROM pacer_outbox WHERE state = 'sent'")
        rate = sent / (time.perf_counter() - began)
        memory = mebibytes(daemon)
        daemon.stop()
    judge(f"webhooks from a backlog of {EVENTS:,}", rate, "/s", at_least=2000)
    judge("memory with those", memory, "MiB", below=64)


def main():
    mail_behind_a_backlog()
    webhooks_in_a_storm()
