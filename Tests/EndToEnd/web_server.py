"""A real HTTP server on loopback that keeps what it is sent."""

import json
import socket
import struct
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# An answer that resets the connection.
HANG_UP = object()
# A 200 after which the connection is closed without notice.
LAST_WORD = object()


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes
    method: str
    # The sender's, which tells one connection from another.
    port: int = 0

    @property
    def json(self):
        return json.loads(self.body)


class WebServer:
    """`answer(request)` gives a status, or (status, body), or (status, body, headers)."""

    def __init__(self, answer=lambda request: 200):
        self.answer = answer
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body, self.command, self.client_address[1])
        self.server.owner.requests.append(request)
        answer = self.server.owner.answer(request)
        if answer is HANG_UP:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
            self.close_connection = True
            return
        if answer is LAST_WORD:
            answer, self.close_connection = 200, True
        self._reply(*(answer if isinstance(answer, tuple) else (answer,)))

    do_GET = do_POST

    def _reply(self, status, body="", headers=None):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
