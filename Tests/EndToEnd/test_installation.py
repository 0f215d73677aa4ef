"""Installs into temporary roots, never into the machine's own."""

import os
import re
import stat
import subprocess

import pytest
from harness import BINARY, ROOT, START, until

AS_ROOT = [] if os.geteuid() == 0 else ["fakeroot"]


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{words}: {done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def make(*words):
    return run("make", "-s", f"PACER={BINARY}", *words, cwd=ROOT)


def assert_plays_the_demo(program, folder):
    folder.mkdir()
    assert "quota-reset" in run(program, "demo", cwd=folder, env={"PATH": "/usr/bin:/bin"})


def settings_of(unit):
    return [line for line in unit.read_text().splitlines() if re.match(r"\w+=", line)]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    make("deb", f"DEB_FOLDER={folder}", "DEBFULLNAME=R&D / Ops", "DEBEMAIL=ops@example.com")
    return next(folder.glob("pacer_*.deb"))


@pytest.mark.skipif("/debug/" in BINARY, reason="only the release build is static")
def test_the_binary_needs_no_swift_library():
    needed = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", BINARY))
    assert "libsqlite3.so.0" in needed
    assert not [name for name in needed if re.search("swift|Foundation|dispatch|Blocks", name)]


def test_an_installation_plays_the_demo_and_keeps_edited_settings(tmp_path):
    root = tmp_path / "a root"
    make("install", f"DESTDIR={root}")
    assert_plays_the_demo(root / "usr/local/bin/pacer", tmp_path / "elsewhere")
    unit = root / "usr/local/lib/systemd/system/pacer.service"
    assert "ExecStart=/usr/local/bin/pacer serve" in settings_of(unit)
    settings = root / "etc/pacer/pacer.conf"
    settings.write_text("# mine\n")
    make("install", f"DESTDIR={root}")
    assert settings.read_text() == "# mine\n"


def test_systemd_accepts_the_units(prefix):
    units = sorted((prefix / "lib/systemd/system").iterdir())
    assert len(units) == 3
    env = os.environ | {"MANPATH": str(prefix / "share/man")}
    assert "pacer" not in run("systemd-analyze", "verify", *units, env=env)


@pytest.mark.parametrize("unit", ["pacer.service", "pacer-tick.service"])
def test_the_units_are_hardened(unit):
    report = run("systemd-analyze", "security", "--offline=true", ROOT / "systemd" / unit)
    assert float(re.search(r"Overall exposure level for \S+ (\d+\.\d)", report)[1]) < 2.0


def test_a_job_meets_the_same_limits_under_the_daemon_and_the_timer():
    daemon, tick = (settings_of(ROOT / f"systemd/{n}.service") for n in ["pacer", "pacer-tick"])
    assert daemon[daemon.index("User=pacer") : -1] == tick[tick.index("User=pacer") :]


def test_cron_accepts_the_example_and_its_commands_do_the_work(pacer, prefix):
    example = ROOT / "crontab.example"
    run("crontab", "-n", example)
    pacer.add_members("id,email", "layla,layla@example.com")
    pacer.move_clock("2027-02-01T00:00:00Z")
    pacer.configure(f"[Store]\nPath={pacer.db}\n")
    env = dict(line.split("=", 1) for line in settings_of(example))
    env |= {"PATH": f"{prefix}/bin:{env['PATH']}", "PACER_CONFIG": pacer.env["PACER_CONFIG"]}
    for command in re.findall(r"^[*\d]\S*(?: \S+){4} (.*)", example.read_text(), re.MULTILINE):
        assert run("/bin/sh", "-c", command, env=env, cwd="/") == ""
    assert len(pacer.events("quota.reset")) == 1


def test_the_installed_settings_and_sample_jobs_are_valid(bare, prefix):
    docs = prefix / "share/doc/pacer"
    uncommented = re.sub(r"(?m)^#(?=\w+=)", "", (docs / "pacer.conf").read_text())
    password = bare.write("password", "secret")
    bare.configure(uncommented.replace("/etc/pacer/email-password", str(password)))
    report = bare.json("check", "--jobs", docs / "docs/examples", "--now", START)
    assert {"export-prompts", "prune-carts"} <= {job["name"] for job in report["jobs"]}


def test_the_package_is_complete(package, tmp_path):
    depends = run("dpkg-deb", "--field", package, "Depends")
    for name in ["libc6", "libsqlite3", "libcurl", "libssl", "libcrypt", "tzdata"]:
        assert name in depends
    assert run("dpkg-deb", "--field", package, "Maintainer") == "R&D / Ops <ops@example.com>\n"
    run("dpkg-deb", "--extract", package, tmp_path)
    for path in [
        "man/man1/pacer.1.gz",
        "bash-completion/completions/pacer",
        "zsh/vendor-completions/_pacer",
        "doc/pacer/docs/operations.md",
        "doc/pacer/jobs/quota-reset.job",
        "doc/pacer/crontab.example",
        "doc/pacer/changelog.gz",
        "doc/pacer/copyright",
    ]:
        assert (tmp_path / "usr/share" / path).stat().st_size > 0
    assert ".symtab" not in run("readelf", "--sections", tmp_path / "usr/bin/pacer")


def test_the_package_installs_upgrades_and_is_purged_without_losing_data(package, tmp_path):
    root = tmp_path / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    (root / "var/lib/dpkg/status").touch()
    dpkg = [*AS_ROOT, "dpkg", f"--root={root}", f"--log={tmp_path}/log"]
    dpkg += ["--force-script-chrootless", "--force-depends"]
    env = os.environ | {"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}
    run(*dpkg, "--install", package, env=env)
    assert re.search(r"(?m)^pacer:.*:/var/lib/pacer:", (root / "etc/passwd").read_text())
    data = root / "var/lib/pacer"
    assert stat.S_IMODE(data.stat().st_mode) == 0o2770
    assert_plays_the_demo(root / "usr/bin/pacer", tmp_path / "elsewhere")

    settings = root / "etc/pacer/pacer.conf"
    settings.write_text(f"[Store]\nPath={data}/pacer.db\n")
    run(root / "usr/bin/pacer", "init", env={"PACER_CONFIG": str(settings)}, umask=0o022)
    assert stat.S_IMODE((data / "pacer.db").stat().st_mode) == 0o660
    assert (data / "pacer.db").stat().st_gid == data.stat().st_gid
    run(*dpkg, "--install", package, env=env)
    assert str(data) in settings.read_text()
    run(*dpkg, "--purge", "pacer", env=env)
    assert not settings.exists()
    assert (data / "pacer.db").exists()


def test_a_tick_that_waits_for_a_slow_command_goes_on_settling_deadlines(pacer):
    """The timer starts no second tick while one runs, so the first has to do this."""
    pacer.add_members("id,email", "layla,layla@example.com")
    gate = pacer.folder / "gate"
    os.mkfifo(gate)
    pacer.add_job("slow", "Schedule=@yearly", "Timeout=1h", f"Command=/bin/cat {gate}")
    pacer.tick("2027-12-31T23:59:00Z")
    tick = pacer.start("tick", "--quiet", "--now", "2028-01-01T00:00:00Z")
    until(lambda: pacer.json("runs", "--job", "slow", "--state", "running"), "the command")
    with gate.open("w"):
        pacer.move_clock("2028-02-01T00:00:00Z")
        until(lambda: pacer.events("quota.reset")[-1]["due_at"].startswith("2028-02"), "the reset")
        assert tick.popen.poll() is None
    assert tick.wait() == 0
