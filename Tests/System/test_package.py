"""Installing, removing and upgrading the package."""

import subprocess

import manual
import pytest

UNITS = {"The daemon": "pacer.service", "A timer": "pacer-tick.timer"}


def states(machine):
    return {
        unit: (machine.show("UnitFileState", unit), machine.show("ActiveState", unit))
        for unit in UNITS.values()
    }


def only(unit):
    """The states when just this unit is in use."""
    return {
        u: ("enabled", "active") if u == unit else ("disabled", "inactive") for u in UNITS.values()
    }


def test_lintian_has_no_error_or_warning(package):
    command = ["lintian", "--fail-on", "error,warning", "--no-override", package]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_first_installation_starts_nothing_and_says_what_comes_next(bare):
    assert "pacer init" in manual.install(bare)
    assert states(bare) == only(None)
    assert bare("ls -A /var/lib/pacer") == ""
    assert bare("dpkg --verify pacer") == ""


def test_the_app_shares_the_store_with_the_daemon(host):
    manual.start_daemon(host)
    assert states(host) == only("pacer.service")
    assert host.json("status")["daemon"]["pid"] == int(host.show("MainPID"))
    row = "INSERT INTO pacer_inbox_members (member, email) VALUES ('layla', 'layla@example.com')"
    host("sudo -u app sqlite3 -cmd '.timeout 60000' /var/lib/pacer/pacer.db", row)
    host.until(lambda: host.json("status")["members"] == 1, "the member")
    host("curl --fail --silent http://127.0.0.1:8080/readyz")
    assert host.json("doctor")["failures"] == 0


@pytest.mark.parametrize("way", [*UNITS, None])
def test_removing_and_installing_again_leaves_the_units_as_they_were(host, way):
    if way:
        host(manual.way(way))
    host("apt-get remove -y pacer")
    assert {active for _, active in states(host).values()} == {"inactive"}
    assert host.attempt("pgrep -u pacer").status == 1
    manual.install(host)
    assert states(host) == only(UNITS.get(way))


def test_an_upgrade_restarts_a_running_daemon_and_leaves_a_stopped_one(host):
    upgrade = "dpkg -i /opt/packages/new/.build/*.deb"
    manual.start_daemon(host)
    before = host.show("InvocationID")
    host(upgrade)
    assert states(host) == only("pacer.service")
    assert host.show("InvocationID") != before
    host("systemctl stop pacer")
    host(upgrade)
    assert states(host)["pacer.service"] == ("enabled", "inactive")


def test_a_purge_forgets_the_units_and_settings_and_keeps_the_store(host):
    for way in UNITS:
        host(manual.way(way))
    host("sudo -u pacer pacer members import -", "id,email\nlayla,layla@example.com\n")
    host("apt-get purge -y pacer")
    assert host("find /etc /var/lib/systemd/deb-systemd-helper-enabled -name 'pacer*'") == ""
    assert host.attempt("pgrep -u pacer").status == 1
    manual.install(host)
    assert states(host) == only(None)
    assert host.json("status")["members"] == 1


def test_release_1_is_upgraded_with_its_store_and_its_running_daemon(bare):
    manual.install(bare, "/opt/packages/release-1")
    bare("sudo -u pacer pacer init")
    rows = "".join(f"m{n},m{n}@example.com\n" for n in range(2000))
    bare.write("/tmp/members.csv", f"id,email\n{rows}")
    bare.pacer("members import /tmp/members.csv")
    bare.configure("[Delivery]\nAdminEmail=admin@example.com")
    bare.add_job("note", "Command=cat >> /var/lib/pacer/notes")
    manual.start_daemon(bare)
    bare.pacer("members invite m7")
    bare.pacer("tasks add note --payload 1")
    done = bare.finished_run("note")
    bare.pacer("tasks add note --payload 2 --in 1d --key later")
    before = bare.json("status")
    assert (before["format"], before["members"]) == (1, 2000)

    manual.install(bare)
    assert states(bare) == only("pacer.service")
    bare("cmp /proc/$(systemctl show --value -p MainPID pacer)/exe /usr/bin/pacer")
    assert "\nAdminEmail=admin@example.com" in bare("cat /etc/pacer/pacer.conf")
    after = bare.json("status")
    assert after["format"] > 1
    assert (after["members"], after["daemon"]["running"]) == (2000, True)
    assert bare.json(f"runs show {done['id']}")["state"] == "succeeded"
    bare.pacer("tasks add note --key later --in 1s --move")
    bare.until("grep -q 2 /var/lib/pacer/notes", "the task from release 1")
    assert bare("cat /var/lib/pacer/notes").split() in (["12"], ["1", "2"])
    assert bare.pacer("verify") == "Nothing is wrong."
    assert bare.json("doctor")["failures"] == 0
    # Release 1 kept no record of the link that enabled its unit.
    bare("apt-get purge -y pacer")
    assert bare("find /etc/systemd -name 'pacer*'") == ""
