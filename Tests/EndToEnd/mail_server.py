"""A real SMTP server on loopback, with scripted answers."""

import asyncio
import email
import email.policy
import threading

from aiosmtpd.controller import Controller
from harness import PATIENCE, free_port


class MailServer:
    def __init__(self, **options):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        # Given in turn, before the server starts to accept.
        self.refusals = []
        self.messages = []
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, **options)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_DATA(self, server, session, envelope):
        if self.refusals:
            return self.refusals.pop(0)
        self.messages.append(
            email.message_from_bytes(envelope.original_content, policy=email.policy.default)
        )
        return "250 OK"


class SlowMailServer(MailServer):
    """Keeps every send in flight until `release` is set."""

    def __init__(self):
        super().__init__()
        self.reached = threading.Event()
        self.release = threading.Event()

    async def handle_DATA(self, *arguments):
        self.reached.set()
        await asyncio.to_thread(self.release.wait, PATIENCE)
        return await super().handle_DATA(*arguments)
