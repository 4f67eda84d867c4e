#!/bin/sh
# Prints a C header with a macro for each finding id, so that a misspelt id does not compile.
# Usage: finding-ids.sh knowledge/findings.yaml
set -eu

echo '#pragma once'
sed -n 's/^  - name: //p' "$1" | while read -r id; do
    echo "#define FINDING_$(echo "$id" | tr 'a-z-' 'A-Z_') \"$id\""
done
