"""An SMTP server on the guest's loopback. It offers AUTH, and records mail and who signed in."""

import base64
import json
import os
import socket
import socketserver


class Conversation(socketserver.StreamRequestHandler):
    def say(self, text):
        self.wfile.write(text.encode() + b"\r\n")

    def handle(self):
        login, recipients = None, []
        self.say("220 localhost")
        for line in self.rfile:
            verb, _, rest = line.decode().strip().partition(" ")
            match verb.upper():
                case "EHLO":
                    self.say("250-localhost\r\n250 AUTH PLAIN")
                case "AUTH":
                    if not (secret := rest.partition(" ")[2]):
                        self.say("334 ")
                        secret = self.rfile.readline()
                    login = base64.b64decode(secret).decode().split("\0")[1:]
                    self.say("235 OK")
                case "RCPT":
                    recipients.append(rest[rest.index("<") + 1 : rest.index(">")])
                    self.say("250 OK")
                case "DATA":
                    self.say("354 Go on")
                    text = b"".join(iter(self.read_data, b".\r\n")).decode()
                    with open("/var/mail/smtp", "a") as log:
                        print(
                            json.dumps({"login": login, "to": recipients, "text": text}), file=log
                        )
                    recipients = []
                    self.say("250 OK")
                case "QUIT":
                    return self.say("221 Bye")
                case _:
                    self.say("250 OK")

    def read_data(self):
        if not (line := self.rfile.readline()):
            raise EOFError
        return line


with socketserver.ThreadingTCPServer(("127.0.0.1", 2525), Conversation) as server:
    notice = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    notice.sendto(b"READY=1", os.environ["NOTIFY_SOCKET"])
    server.serve_forever()
