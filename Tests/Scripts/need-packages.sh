#!/bin/sh
# Usage: need-packages.sh PACKAGE... Installs those of the Debian packages that are missing.
set -eu
if ! command -v dpkg-query > /dev/null; then
  echo "This is not Debian or Ubuntu. Make sure that you have the equivalents of: $*" >&2
  exit 0
fi
missing=""
for package in "$@"; do
  dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' \
    || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
echo "Installing$missing" >&2
as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
# A machine that has just booted may be updating itself. Only `install` can wait for its lock.
patience=600
end=$(($(date +%s) + patience))
until complaint=$($as_root env LC_ALL=C apt-get update -qq 2>&1); do
  case $complaint in
    *"Could not get lock"*) [ "$(date +%s)" -lt "$end" ] && sleep 2 && continue ;;
  esac
  echo "$complaint" >&2
  exit 1
done
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=$patience \
  install -y -qq --no-install-recommends $missing > /dev/null
