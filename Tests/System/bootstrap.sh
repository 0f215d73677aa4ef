#!/bin/sh
# Usage: bootstrap.sh ARCHIVE. Packs a small root of this machine's release, with a kernel.
set -eu
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
root=$work/root

release=$(. /etc/os-release && echo "$VERSION_CODENAME")
apt-get update -qq
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $release" "Component: main" \
  "Identifier: Packages" | head -n 1)
case $mirror in
  mirror+file:*)
    list=${mirror#mirror+file:}
    mirror=$(awk '/^[^#]/ { print $1; exit }' "${list%/}")
    ;;
  "")
    echo "apt has no source for $release main." >&2
    exit 1
    ;;
esac
eval "$(apt-config shell http_proxy Acquire::http::Proxy https_proxy Acquire::https::Proxy)"
export http_proxy https_proxy

# The guests have no network. curl and sqlite3 bring the libraries that the package needs.
packages=systemd,systemd-sysv,udev,dbus,kmod,sudo,cron,python3,curl,sqlite3
packages=$packages,ca-certificates,procps,tzdata
# In a namespace of its own, an interrupted run leaves nothing mounted.
unshare --mount debootstrap --variant=minbase --include=$packages "$release" "$root" "$mirror" \
  > "$work/log" || { tail "$work/log" >&2; exit 1; }
rm -f "$root"/var/cache/apt/archives/*.deb "$root"/var/lib/apt/lists/*_* "$root/etc/resolv.conf"
: > "$root/etc/apt/sources.list"

# The cloud kernel has ext4 and NVMe built in, so it needs no initrd and no modules.
kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends:/ { print $2; exit }')
(cd "$work" && apt-get download -qq -o APT::Sandbox::User=root "$kernel")
dpkg-deb --fsys-tarfile "$work"/*.deb | tar -x -C "$root" --wildcards './boot/vmlinuz-*'

tar -c --numeric-owner -f "$1.part" -C "$root" .
mv "$1.part" "$1"
