"""Machines that are folders, and a bucket on the loopback, on which docs/off-site.md is run."""

import os
import re
import shlex
import shutil
import subprocess

from harness import BINARY, PATIENCE, ROOT, Pacer, Process, code_blocks, free_port

PROGRAMS = ROOT / ".build/conda/bin"
EXAMPLES = ROOT / "docs/examples/off-site"
# The tests run as any user and without systemd, and fill in the examples before they are installed.
STAND_INS = {"sudo": 'shift 2; exec "$@"', "systemctl": ":", "editor": ":", "chgrp": ":"}


def block(text, page="off-site.md", language="sh"):
    """The page's one code block that has this text."""
    [found] = [code for code in code_blocks(page, language) if text in code]
    return found


def launch(command, env, ready):
    process = Process(subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True))
    process.await_log(ready)
    return process


class Buckets:
    def __init__(self, folder):
        assert (PROGRAMS / "rclone").exists(), "run 'make test-slow', which installs the programs"
        self.backups, self.replica = folder / "pacer-backups", folder / "pacer-replica"
        for bucket in (self.backups, self.replica):
            bucket.mkdir(parents=True)
        self.address = f"127.0.0.1:{free_port()}"
        options = ["--addr", self.address, "--auth-key", "KEY_ID,SECRET", "--dir-cache-time", "0s"]
        command = [PROGRAMS / "rclone", "serve", "s3", folder, "--config", os.devnull, *options]
        self.server = launch(command, {}, "Starting s3 server")


class Machine(Pacer):
    """An empty root with the package installed."""

    def __init__(self, root, buckets):
        super().__init__(root / "var/lib/pacer")
        self.root, self.buckets = root, buckets
        self.home, self.settings = root / "root", root / "etc/pacer/pacer.conf"
        self.examples = root / "usr/share/doc/pacer/docs/examples/off-site"
        local = root / "usr/local/bin"
        others = [root / name for name in ("etc/pacer/jobs", "etc/systemd/system", "usr/bin")]
        for folder in (self.folder, self.home, self.examples, local, *others):
            folder.mkdir(parents=True)
        (root / "usr/bin/pacer").symlink_to(BINARY)
        for name in ("rclone", "litestream"):
            (local / name).symlink_to(PROGRAMS / name)
        for name, script in STAND_INS.items():
            (local / name).write_text(f"#!/bin/sh\n{script}\n")
            (local / name).chmod(0o755)
        self.settings.write_text(self.adapt((ROOT / "systemd/packaging/pacer.conf").read_text()))
        for file in EXAMPLES.iterdir():
            (self.examples / file.name).write_text(self.adapt(file.read_text()))
        self.env = {
            "PATH": f"{local}:{root}/usr/bin:/usr/bin:/bin",
            "HOME": str(self.home),
            "PACER_CONFIG": str(self.settings),
            "PACER_API_LISTEN": "127.0.0.1:0",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def adapt(self, text):
        text = re.sub(r"(?<![\w/])/(?=(etc|var|usr)/)|(?<=-C )/", f"{self.root}/", text)
        text = text.replace("-g pacer", f"-g {os.getgid()}")
        return text.replace("https://s3.example.com", f"http://{self.buckets.address}")

    def shell(self, script):
        command = ["sh", "-e", "-c", "umask 007\n" + self.adapt(script)]
        options = {"cwd": self.home, "env": self.env, "timeout": PATIENCE}
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def edit(self, name, pattern, replacement):
        path = self.root / name
        text, count = re.subn(pattern, replacement, path.read_text())
        assert count
        path.write_text(text)

    def start_unit(self):
        """Does what systemd does with Litestream's unit, once."""
        unit = (self.root / "etc/systemd/system/pacer-litestream.service").read_text()
        *before, main = map(shlex.split, re.findall(r"(?m)^ExecStart(?:Pre)?=(.*)", unit))
        for command in before:
            subprocess.run(command, env=self.env, check=True, timeout=PATIENCE)
        logging_to_stderr = ["sh", "-c", 'exec "$@" >&2', "sh", *main, "-log-level", "info"]
        self.processes.append(launch(logging_to_stderr, self.env, "replica sync"))
        return self.processes[-1]

    def replica(self, query, *options):
        """Asks a copy restored from the replica. None if there is none to be had."""
        copy = Pacer(self.home)
        for file in self.home.glob("pacer.db*"):
            file.unlink()
        config = ["-config", self.root / "etc/pacer/litestream.yml", "-integrity-check", "full"]
        command = [PROGRAMS / "litestream", "restore", *config, *options, "-o", copy.db, self.db]
        done = subprocess.run(command, env=self.env, capture_output=True, timeout=PATIENCE)
        return copy.value(query) if done.returncode == 0 else None

    def halt(self):
        # Killing Litestream would leave its child behind.
        for process in self.processes:
            process.stop()

    def replace(self, fetch):
        """Loses this machine, and follows the page on a new one."""
        self.shell(block("tar -czf"))
        kit = (self.home / "pacer-kit.tgz").read_bytes()
        self.halt()
        shutil.rmtree(self.root)
        new = Machine(self.root, self.buckets)
        (new.home / "pacer-kit.tgz").write_bytes(kit)
        new.processes = self.processes
        for text in ("tar -xzf", fetch, "pacer restore"):
            new.shell(block(text))
        return new
