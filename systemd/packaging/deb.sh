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
# The default address is in a reserved domain, since the project has none.
maintainer="${DEBFULLNAME:-Pacer maintainers} <${DEBEMAIL:-maintainers@pacer.invalid}>"
# As for Debian's own tools, DEBEMAIL may hold the name too.
case ${DEBEMAIL:-} in
  *" <"*">") maintainer="${DEBFULLNAME:-${DEBEMAIL% <*}} <${DEBEMAIL##*<}" ;;
esac

# Usage: fill TEMPLATE
fill() {
  sed -e "s/@VERSION@/${version#pacer }/" \
    -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/" \
    -e "s/@MAINTAINER@/$(printf %s "$maintainer" | sed 's|[\\/&]|\\&|g')/" \
    -e "s/@DATE@/$(date -uR -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")/" \
    -e "s/@SIZE@/$(du -sk "$root" | cut -f1)/" \
    -e "s/@LIBRARIES@/${libraries#shlibs:Depends=}/" \
    "$here/debian/$1"
}

fill changelog | gzip -9n > "$root/usr/share/doc/pacer/changelog.gz"
install -m 644 "$here/debian/copyright" "$root/usr/share/doc/pacer"
fill control > "$root/DEBIAN/control"
echo /etc/pacer/pacer.conf > "$root/DEBIAN/conffiles"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k2) > "$root/DEBIAN/md5sums"
for script in preinst postinst prerm postrm; do
  install "$here/debian/$script" "$root/DEBIAN"
done

mkdir -p "$2"
dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$2"
