#!/bin/sh
# Fails unless PROGRAM needs no library and PROBE loads on glibc 2.28.
# Usage: check-portable.sh PROGRAM PROBE
set -eu
export LC_ALL=C
oldest=2.28

fail() {
    echo "check-portable.sh: $*" >&2
    exit 1
}

program=$(readelf --wide --program-headers --dynamic "$1")
probe=$(readelf --wide --dynamic --version-info "$2")

if echo "$program" | grep -Eq 'INTERP|NEEDED'; then
    fail "$1 is not static"
fi
for name in $(echo "$probe" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
    case $name in
    libc.so.6 | libdl.so.2) ;;
    *) fail "$2 needs $name" ;;
    esac
done
# Names such as GLIBC_ABI_DT_RELR sort last, and are all newer.
for version in $(echo "$probe" | sed -n 's/.*Name: GLIBC_\([^ ]*\).*/\1/p'); do
    if [ "$(printf '%s\n' "$version" "$oldest" | sort -V | tail -n 1)" != "$oldest" ]; then
        fail "$2 needs GLIBC_$version, which glibc $oldest lacks"
    fi
done
echo "$1 runs on glibc $oldest and later"
