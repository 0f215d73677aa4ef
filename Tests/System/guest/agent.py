"""Runs in the guest, and answers each line of JSON with the result of its shell script."""

import json
import os
import socket
import subprocess
import tempfile
import tty

ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "HOME": "/root", "LANG": "C.UTF-8"}


def connect():
    if os.path.exists("/mnt/socket"):
        link = socket.socket(socket.AF_UNIX)
        link.connect("/mnt/socket")
        return link.detach()
    port = os.open("/dev/ttyS1", os.O_RDWR | os.O_NOCTTY)
    tty.setraw(port)
    return port


def run(script, input, seconds):
    # Files, since a pipe would stay open for as long as anything left in the background.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        command = ["timeout", "--kill-after=5", str(seconds), "bash", "-eo", "pipefail", "-c"]
        options = {"stdout": out, "stderr": err, "env": ENVIRONMENT, "cwd": "/"}
        status = subprocess.run([*command, script], input=input.encode(), **options).returncode
        out.seek(0)
        err.seek(0)
        return [status, out.read().decode(errors="replace"), err.read().decode(errors="replace")]


link = connect()
with open(link, "rb", closefd=False) as requests, open(link, "w", buffering=1) as answers:
    print("ready", file=answers)
    for request in requests:
        print(json.dumps(run(**json.loads(request))), file=answers)
