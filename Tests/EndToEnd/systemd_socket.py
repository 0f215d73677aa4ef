"""The receiving end of systemd's notify protocol, on a socket of the test's own."""

import queue
import socket
import threading
import time
import uuid

from harness import PATIENCE


class NotifySocket:
    """Receives from every process that `pacer` starts from now on."""

    def __init__(self, pacer, path=None):
        name = str(path) if path else f"@pacer-test-{uuid.uuid4()}"
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.bind(name if path else "\0" + name[1:])
        self._unread = queue.Queue()
        self.messages = []
        pacer.env["NOTIFY_SOCKET"] = name
        threading.Thread(target=self._receive, daemon=True).start()

    def _receive(self):
        while True:
            lines = self._socket.recv(4096).decode().split("\n")
            self.messages.append(dict(line.split("=", 1) for line in lines))
            self._unread.put(self.messages[-1])

    def next_with(self, key, start=""):
        deadline = time.monotonic() + PATIENCE
        while True:
            message = self._unread.get(timeout=max(0, deadline - time.monotonic()))
            if key in message and message[key].startswith(start):
                return message
