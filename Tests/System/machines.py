"""Guests with a live systemd. Nothing here installs a package or sets a clock on the host."""

import json
import os
import shlex
import socket
import subprocess
import time
from collections import namedtuple
from pathlib import Path

from harness import until

HERE = Path(__file__).parent
DATA = "/var/lib/pacer"
# Long enough for a stop that is waited out, or the next minute, under emulation on a busy host.
PATIENCE = 180
# A guest must not outlive a test run that is killed.
TIED = ["setpriv", "--pdeathsig", "KILL"]

Result = namedtuple("Result", "status out err")


class Machine:
    """Commands go to guest/agent.py, and run as root."""

    def __init__(self, folder):
        self.folder = folder
        self.process = None
        # A container sees it as /mnt.
        self.shared = folder / "link"
        self.shared.mkdir()
        self.socket = self.shared / "socket"

    def boot(self):
        self.socket.unlink(missing_ok=True)
        console = self.folder / "console"
        with socket.socket(socket.AF_UNIX) as listener, console.open("a") as log:
            listener.bind(str(self.socket))
            listener.listen()
            listener.settimeout(PATIENCE)
            self.process = subprocess.Popen(
                [*TIED, *self.command()], stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
            try:
                with listener.accept()[0] as link:
                    link.settimeout(PATIENCE + 30)
                    self.link = link.makefile("rw")
                assert self.link.readline() == "ready\n"
            except (TimeoutError, AssertionError):
                raise AssertionError(f"it did not boot:\n{console.read_text()[-4000:]}") from None
        self.attempt("systemctl is-system-running --wait")

    def cut_power(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def send(self, script, input=""):
        print(json.dumps({"script": script, "input": input, "seconds": PATIENCE}), file=self.link)
        self.link.flush()

    def attempt(self, script, input=""):
        self.send(script, input)
        return Result(*json.loads(self.link.readline()))

    def __call__(self, script, input=""):
        done = self.attempt(script, input)
        assert done.status == 0, f"{script}: {done.out}{done.err}"
        return done.out.strip()

    def refuses(self, script):
        """What a command that must fail says."""
        done = self.attempt(script)
        assert done.status not in (0, 124, 127), f"{script}: {done}"
        return done.out + done.err

    def until(self, condition, what):
        """Waits for a function, or for a script to succeed. Each look costs a guest's process."""
        if isinstance(condition, str):
            loop = f"until {condition}; do sleep 0.2; done"
            assert self.attempt(loop).status == 0, f"gave up waiting for {what}"
            return None
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            time.sleep(0.5)
        return result

    def write(self, path, text, mode="644"):
        self(f"install -D -m {mode} /dev/stdin {shlex.quote(path)}", text)

    def lines(self, path):
        return self(f"[ ! -e {path} ] || cat {path}").splitlines()

    def exists(self, path):
        return self.attempt(f"[ -e {path} ] || [ -L {path} ]").status == 0

    def show(self, name, unit="pacer"):
        return self(f"systemctl show --value -p {name} {unit}")

    def journal(self, options=""):
        return self(f"journalctl --sync; journalctl -q -o cat -u pacer {options}")

    def drop_in(self, text):
        """What `systemctl edit` does, which itself needs a terminal."""
        self.write("/etc/systemd/system/pacer.service.d/override.conf", text)
        self("systemctl daemon-reload")

    def configure(self, text):
        self("cat >> /etc/pacer/pacer.conf", f"\n{text}\n")

    def add_job(self, name, *lines):
        self.write(f"/etc/pacer/jobs/{name}.job", "\n".join(["[Job]", *lines, ""]))

    def add_gated_job(self, name, *lines, first=":", work=0):
        """A command that notes its start, waits for `open_gate`, works and notes its end."""
        steps = [first, f"echo start >> {name}.steps", "until [ -e gate ]; do sleep 0.5; done"]
        steps += [f"sleep {work}", f"echo end >> {name}.steps"]
        self.add_job(name, f"Command={'; '.join(steps)}", *lines)

    def begin(self, job):
        self.pacer(f"tasks add {job}")
        self.until(f"[ -s {DATA}/{job}.steps ]", f"the start of {job}")

    def open_gate(self):
        self(f"touch {DATA}/gate")

    def steps(self, job):
        return self.lines(f"{DATA}/{job}.steps")

    def start_mail_server(self):
        self("systemd-run --service-type=notify python3 /opt/guest/mail_server.py")
        self.configure("[Email]\nURL=smtp://127.0.0.1:2525\nFrom=pacer@example.com")

    def mail(self):
        return [json.loads(line) for line in self.lines("/var/mail/smtp")]

    def pacer(self, words):
        return self(f"sudo -u pacer pacer {words}")

    def json(self, words):
        """The report, whether or not the exit status says that all is well."""
        done = self.attempt(f"sudo -u pacer pacer {words} --json")
        assert done.out, f"{words}: {done.err}"
        return json.loads(done.out)

    def sql(self, statement):
        shell = "sqlite3 -cmd '.timeout 60000' -cmd '.dbconfig no_ckpt_on_close on'"
        script = f"PRAGMA wal_autocheckpoint = 0;\n.print ---\n{statement};"
        output = self(f"sudo -u pacer {shell} -bail {DATA}/pacer.db", script)
        return output.partition("---")[2].strip()

    def finished_run(self, job):
        """Waits for the end of a job's only run, and returns it with its attempts."""

        def finished():
            return [run for run in self.json(f"runs --job {job}") if run["finished_at"]]

        (run,) = self.until(finished, f"the end of {job}")
        return self.json(f"runs show {run['id']}")


class Container(Machine):
    """Boots in a second or two, but shares the host's clock and memory."""

    def __init__(self, folder, base):
        super().__init__(folder)
        self.base = base
        for name in ["upper", "work", "root"]:
            (folder / name).mkdir()
        mount = subprocess.check_output(["findmnt", "-nfo", "TARGET", "-t", "cgroup2"], text=True)
        own = Path("/proc/self/cgroup").read_text().split("0::")[-1]
        self.cgroup = Path(mount.strip() + own.strip()) / f"pacer-test-{os.getpid()}-{folder.name}"

    def command(self):
        self.cgroup.mkdir()
        return [HERE / "container.sh", self.base, self.folder, self.cgroup]

    def cut_power(self):
        super().cut_power()
        if self.cgroup.exists():
            events = self.cgroup / "cgroup.events"
            until(lambda: "populated 0" in events.read_text(), "the container's end")
            for group, _, _ in os.walk(self.cgroup, topdown=False):
                os.rmdir(group)

    def copy_to_disk(self, disk):
        """Call it once the container is off."""
        script = """
            mount -t overlay -o "lowerdir=$1,upperdir=upper,workdir=work" overlay root
            mkfs.ext4 -q -d root "$2" 2G"""
        command = ["unshare", "--mount", "sh", "-ec", script, "sh", self.base, disk]
        subprocess.run(command, cwd=self.folder, check=True)


class VirtualMachine(Machine):
    """Has a clock, memory and a page cache of its own."""

    def __init__(self, folder, disk, kernel):
        super().__init__(folder)
        self.disk, self.kernel = folder / "disk", kernel
        subprocess.run(["cp", "--sparse=always", disk, self.disk], check=True)

    def command(self):
        return [
            *["qemu-system-x86_64", "-accel", "tcg", "-smp", "1", "-m", "512", "-no-reboot"],
            *["-nodefaults", "-nic", "none", "-display", "none", "-kernel", self.kernel],
            *["-append", "root=/dev/nvme0n1 rw console=ttyS0 quiet panic=-1"],
            *["-drive", f"file={self.disk},format=raw,if=none,id=disk"],
            *["-device", "nvme,drive=disk,serial=disk"],
            *["-serial", "stdio", "-serial", f"unix:{self.socket}"],
        ]

    def shut_down(self):
        self.send("systemctl reboot")
        assert self.process.wait(PATIENCE) == 0


def attempts(run):
    return [attempt["state"] for attempt in run["history"]]
