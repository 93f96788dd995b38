#!/bin/bash
# A lack of memory is told with what an inherited limit left free.
source tests/support/shell.sh

limited() (
    ulimit -d 600000 && "$SPMV" "$@"
)

if limited --help >/dev/null 2>&1; then
    run limited multiply <(echo '0 50000000 1') --threads 1
    check_matches "under ulimit -d, no more than that was free" '^1 .*out of memory.* left [1-5][0-9][0-9] MiB free' "$status $stderr"
else
    skip "a limit on data" "the sanitizer takes memory of its own"
fi
