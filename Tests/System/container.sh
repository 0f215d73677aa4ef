#!/bin/sh
# Usage: container.sh BASE FOLDER CGROUP. Boots BASE in namespaces, with its changes in FOLDER.
set -eu
base=$1 folder=$2 cgroup=$3

if [ $$ != 1 ]; then
  echo $$ > "$cgroup/cgroup.procs"
  exec unshare --pid --fork --kill-child --mount --net --uts --ipc --cgroup "$0" "$@"
fi

mount -t overlay -o "lowerdir=$base,upperdir=$folder/upper,workdir=$folder/work" overlay \
  "$folder/root"
cd "$folder/root"
mount --bind "$folder/link" mnt

# The kernel is the host's, so its settings and devices are out of reach.
mount -t proc proc proc
mount --bind -o ro proc/sys proc/sys
mount -t sysfs -o ro sysfs sys
mount -t cgroup2 cgroup2 sys/fs/cgroup
mount -t tmpfs -o mode=755 tmpfs dev
for device in null zero full random urandom tty; do
  cp -a /dev/$device dev
done
mkdir dev/pts
mount -t devpts -o newinstance,ptmxmode=666,gid=5 devpts dev/pts
ln -s pts/ptmx dev/ptmx

pivot_root . media
umount --lazy /media
# Otherwise the credentials that systemd mounts would not reach the service.
mount --make-rshared /
exec setpriv --bounding-set -sys_time,-sys_module,-sys_rawio,-sys_boot,-syslog,-audit_control \
  env -i container=pacer-test /lib/systemd/systemd
