#!/bin/sh
# Usage: install.sh BINARY PREFIX [DESTDIR]. Run it from the top of the checkout.
set -eu
umask 022
binary=$1 prefix=${2%/} root=${3:-}
to=$root$prefix

case $prefix in
  /*[!A-Za-z0-9/._+-]* | [!/]* | "")
    echo "PREFIX goes into the units, so it must be an absolute path" \
      "of letters, digits and /._+-" >&2
    exit 2
    ;;
esac
if [ ! -x "$binary" ]; then
  echo "There is no program at $binary. Run 'make build' first." >&2
  exit 2
fi

# Usage: put PATH COMMAND... Saves what the command prints.
put() {
  path=$1
  shift
  mkdir -p "$(dirname "$path")"
  "$@" > "$path"
}

install -D --strip "$binary" "$to/bin/pacer"
put "$to/share/man/man1/pacer.1" "$to/bin/pacer" manual
put "$to/share/bash-completion/completions/pacer" "$to/bin/pacer" completion bash
# Debian's zsh looks in a different folder under each prefix.
if [ "$prefix" = /usr ]; then functions=vendor-completions; else functions=site-functions; fi
put "$to/share/zsh/$functions/_pacer" "$to/bin/pacer" completion zsh

for unit in systemd/*.service systemd/*.timer; do
  put "$to/lib/systemd/system/${unit##*/}" sed "s|/usr/bin/pacer|$prefix/bin/pacer|" "$unit"
done
put "$to/lib/sysusers.d/pacer.conf" cat systemd/pacer.sysusers
put "$to/lib/tmpfiles.d/pacer.conf" cat systemd/pacer.tmpfiles

find README.md crontab.example docs jobs -type f | while read -r file; do
  put "$to/share/doc/pacer/$file" cat "$file"
done
put "$to/share/doc/pacer/pacer.conf" cat systemd/packaging/pacer.conf

# Every pacer on the machine reads /etc/pacer, so a private installation leaves it alone.
if [ "$prefix" = /usr ] || [ "$prefix" = /usr/local ]; then
  mkdir -p "$root/etc/pacer/jobs"
  [ -e "$root/etc/pacer/pacer.conf" ] \
    || put "$root/etc/pacer/pacer.conf" cat systemd/packaging/pacer.conf
fi
echo "Installed $to/bin/pacer. The next steps are in $prefix/share/doc/pacer/docs/operations.md."
