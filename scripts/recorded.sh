#!/usr/bin/env bash
# The tests unpack test/testdata/recorded.tar.bz2 into a folder under .tools, and -update writes there.
#
#   scripts/recorded.sh path   prints that folder, after unpacking it
#   scripts/recorded.sh pack   packs that folder as the new archive
set -euo pipefail
cd "$(dirname "$0")/.."
archive=test/testdata/recorded.tar.bz2
dir=$PWD/.tools/recorded-$(sha256sum $archive | cut -c1-8)
[ -d "$dir" ] || { mkdir -p "$dir" && tar -C "$dir" -xjf $archive; }

case ${1:-} in
  path) echo "$dir" ;;
  pack) tar -C "$dir" --sort=name --owner=0 --group=0 --numeric-owner --mtime=2026-01-01 -cjf $archive . && rm -r "$dir" ;;
  *) echo "usage: $0 path|pack" >&2 && exit 1 ;;
esac
