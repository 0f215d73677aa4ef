import contextlib
import fcntl
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import manual
import pytest
from harness import BINARY, ROOT
from machines import HERE, Container, VirtualMachine

CACHE = ROOT / ".build/system"


def pytest_collection_modifyitems(items):
    # The slowest go first, so that the rest fill the time that they spend waiting.
    items.sort(key=lambda item: "vm" not in item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    machine = item.funcargs.get("bare") or item.funcargs.get("vm")
    if report.failed and machine:
        with contextlib.suppress(OSError, ValueError):
            journal = machine.attempt("journalctl -q -n 60 -u 'pacer*' -u cron").out
            report.sections.append(("the guest's journal", journal))
    return report


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Fills a folder in whichever of the workers asks for it first."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent

    def made(name, make):
        with (shared / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (shared / name).exists():
                draft = tmp_path_factory.mktemp(name)
                make(draft)
                draft.rename(shared / name)
        return shared / name

    return made


@pytest.fixture(scope="session")
def package(once):
    def make(folder):
        command = ["make", "-s", "deb", f"PACER={BINARY}", f"DEB_FOLDER={folder}"]
        subprocess.run(command, cwd=ROOT, check=True)

    return next(once("package", make).glob("pacer_*.deb"))


@pytest.fixture(scope="session")
def base(once, package):
    """A root without Pacer. Each package lies where `make deb` would leave it in a checkout."""

    def make(root):
        subprocess.run(["tar", "-xf", CACHE / "root.tar", "--numeric-owner"], cwd=root, check=True)
        shutil.copytree(HERE / "guest", root / "opt/guest")
        shutil.copy(HERE / "guest/agent.service", root / "etc/systemd/system")
        for name, file in [("new", package), ("release-1", CACHE / "release-1.deb")]:
            (root / f"opt/packages/{name}/.build").mkdir(parents=True)
            shutil.copy(file, root / f"opt/packages/{name}/.build/pacer_{name}.deb")
        (root / "etc/hostname").write_text("guest\n")
        (root / "etc/hosts").write_text("127.0.0.1 localhost guest\n")
        # Debian's own timers would only compete for the processor.
        script = """
            systemctl enable agent
            systemctl mask getty.target apt-daily.timer apt-daily-upgrade.timer e2scrub_reap
            useradd --create-home app
            useradd --create-home stranger"""
        subprocess.run(["chroot", root, "sh", "-ec", script], check=True)

    return once("base", make)


@contextlib.contextmanager
def booted(kind, *arguments):
    # Not pytest's folder, whose name can be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="pacer-") as folder:
        machine = kind(Path(folder), *arguments)
        try:
            machine.boot()
            yield machine
        finally:
            machine.cut_power()


@pytest.fixture
def bare(base):
    """A container without Pacer."""
    with booted(Container, base) as machine:
        yield machine


@pytest.fixture
def host(bare):
    """A container with the package and a store. Nothing is started."""
    manual.install(bare)
    manual.create_store(bare)
    return bare


@pytest.fixture
def spare(base):
    """A second container without Pacer, on the same clock."""
    with booted(Container, base) as machine:
        yield machine


@pytest.fixture
def twin(spare):
    """That one with the package and a store."""
    manual.install(spare)
    manual.create_store(spare)
    return spare


@pytest.fixture(scope="session")
def disk(once, base):
    def make(folder):
        # In a container, since installing is slow under emulation.
        with booted(Container, base) as machine:
            manual.install(machine)
            manual.create_store(machine)
            machine.cut_power()
            machine.copy_to_disk(folder / "disk")

    return once("disk", make) / "disk"


@pytest.fixture
def vm(base, disk):
    """A virtual machine with the package and a store. Nothing is started."""
    with booted(VirtualMachine, disk, next(base.glob("boot/vmlinuz-*"))) as machine:
        yield machine
