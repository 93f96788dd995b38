#!/bin/bash
# Usage: packaging/embed.sh SYMBOL FILE...
# Prints the C source of an array of struct embedded_file (profiler/text/embedded.h) that holds the files.
# A FILE written as NAME=PATH goes by that name.
set -euo pipefail

symbol=$1
shift
echo '#include "profiler/text/embedded.h"'
for ((i = 1; i <= $#; i++)); do
    echo "static const unsigned char bytes_${i}[] = {"
    od -An -v -tu1 "${!i#*=}" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
echo "const struct embedded_file ${symbol}[] = {"
for ((i = 1; i <= $#; i++)); do
    echo "    {\"${!i%%=*}\", (const char *)bytes_$i, sizeof bytes_$i - 1},"
done
echo '    {0}};'
