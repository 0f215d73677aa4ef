"""Follows docs/off-site.md under the real units and users, and restores on a clean root."""

import shutil

import manual
import pytest
from machines import DATA
from off_site import PROGRAMS

ADDRESS = "127.0.0.1:9000"
MEMBERS = "id,email\nlayla,layla@example.com\nomar,omar@example.com\n"


def follow(machine, fragment):
    machine("cd /root; " + manual.block("sh", fragment, "off-site.md"))


def install_programs(machine):
    """Also serves the buckets, which lie in the folder that the guest shares with the host."""
    for name in ["rclone", "litestream"]:
        shutil.copy(PROGRAMS / name, machine.shared)
        machine(f"install /mnt/{name} /usr/local/bin; rm /mnt/{name}")
    edit = f"sed -i 's|https://s3.example.com|http://{ADDRESS}|' \"$1\""
    machine.write("/usr/bin/editor", f"#!/bin/sh\n{edit}\n", mode="755")
    options = f"--addr {ADDRESS} --auth-key KEY_ID,SECRET --dir-cache-time 0s"
    machine("mkdir -p /mnt/buckets/pacer-backups /mnt/buckets/pacer-replica")
    machine(f"systemd-run rclone serve s3 /mnt/buckets {options}")
    machine.until(f"curl --silent http://{ADDRESS}", "the buckets")


def copy_backups_away(host):
    host(manual.block("sh", "openssl rand", "backups.md"))
    host.configure(manual.block("ini", "KeyFile", "backups.md"))
    follow(host, "off-site.job")
    host("sudo -u pacer pacer members import -", MEMBERS)
    host("sudo pacer run backup")
    assert host.finished_run("off-site")["state"] == "succeeded"


def replicate(host):
    follow(host, "pacer-litestream.service")
    host("sudo -u pacer pacer members import -", MEMBERS)
    restore = f"litestream restore -config /etc/pacer/litestream.yml -o /tmp/copy {DATA}/pacer.db"
    count = "sqlite3 /tmp/copy 'SELECT count(*) FROM pacer_view_members'"
    host.until(f"rm -f /tmp/copy* && {restore} && [ $({count}) = 2 ]", "the replica")
    findings = host.json("doctor")["findings"]
    (found,) = [finding for finding in findings if finding["check"] == "litestream"]
    assert found["level"] == "ok" and "checkpoints are off" in found["detail"]


@pytest.mark.parametrize(
    ("recipe", "fetch"), [(copy_backups_away, "rclone copyto"), (replicate, "litestream restore")]
)
def test_a_clean_root_takes_over(host, spare, recipe, fetch):
    install_programs(host)
    manual.start_daemon(host)
    recipe(host)
    follow(host, "tar -czf")
    host("mv /root/pacer-kit.tgz /mnt/buckets")
    host.cut_power()
    (host.shared / "buckets").rename(spare.shared / "buckets")

    # So that the user and group get other numbers than they had.
    spare("useradd --system early")
    manual.install(spare)
    install_programs(spare)
    spare("mv /mnt/buckets/pacer-kit.tgz /root")
    for fragment in ["tar -xzf", fetch, "pacer restore"]:
        follow(spare, fragment)
    status = spare.json("status")
    assert (status["members"], status["daemon"]["running"]) == (2, True)
    assert spare(f"find {DATA} ! -user pacer") == ""
    assert spare.pacer("verify") == "Nothing is wrong."
