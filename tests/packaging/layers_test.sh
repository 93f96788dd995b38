#!/bin/bash
# The check of the source's shape, which `make lint` runs, finds each kind of fault.
source tests/support/shell.sh
require python3

# verdict FILE=INCLUDED...: runs it on a tree of those files.
verdict() {
    local pair tree
    tree=$(mktemp --directory "$SCRATCH/tree.XXXXXX")
    for pair; do
        mkdir -p "$tree/$(dirname "${pair%=*}")"
        echo "#include \"${pair#*=}\"" >>"$tree/${pair%=*}"
    done
    run tests/layers.py "$tree"
}

refused() {
    verdict "${@:3}"
    check_matches "$1 is found" "^1 .*$2" "$status $stderr"
}

verdict store/a.c=profiler/core/b.h profiler/b.c=profiler/json/c.h daemon/api/x/a.c=daemon/http/a.h daemon/a.c=daemon/a.h
check_status "includes that go down are let through" 0
refused "one that goes up" "against the layers" kernels/a.c=profiler/core/b.h
refused "one that goes up within profiler/" "against the layers" profiler/core/a.c=profiler/learn/b.h
refused "the daemon in a client" "against the layers" client/command/a.c=daemon/b.h
refused "the store in the library" "not part of the library" client/lib/a.c=store/b.h
refused "a relative path" "no path from the root" kernels/a.c=../store/b.h
refused "a circle of files" "in daemon/http/.*circle" daemon/http/a.c=daemon/http/b.h daemon/http/b.c=daemon/http/a.h
refused "a circle of folders" "in daemon/.*circle" daemon/x/a.c=daemon/y/a.h daemon/y/b.c=daemon/x/b.h
refused "a crowded folder" "holds 31 files" store/{1..31}.c=kernels/a.h
