#!/bin/sh
# Usage: deb.sh BINARY FOLDER. Writes a Debian package there. Run it from the checkout's top.
set -eu
umask 022
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/pacer

"$here/install.sh" "$1" /usr "$root" > /dev/null
gzip -9n "$root/usr/share/man/man1/pacer.1"

# The libraries' package names and versions differ between releases, so they come from the binary.
touch "$work/debian/control"
mkdir "$root/DEBIAN"
libraries=$(cd "$work" &&
  dpkg-shlibdeps -O --ignore-missing-info --warnings=0 "$root/usr/bin/pacer")
version=$("$root/usr/bin/pacer" --version)
sed -e "s/@VERSION@/${version#pacer }/" \
  -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/" \
  -e "s/@SIZE@/$(du -sk "$root" | cut -f1)/" \
  -e "s/@LIBRARIES@/${libraries#shlibs:Depends=}/" \
  "$here/debian/control" > "$root/DEBIAN/control"
echo /etc/pacer/pacer.conf > "$root/DEBIAN/conffiles"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k2) > "$root/DEBIAN/md5sums"
install "$here/debian/postinst" "$here/debian/prerm" "$here/debian/postrm" "$root/DEBIAN"

mkdir -p "$2"
dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$2"
