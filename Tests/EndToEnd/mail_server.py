"""A real SMTP server on loopback, with scripted answers."""

import email
import email.policy

from aiosmtpd.controller import Controller
from harness import free_port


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
