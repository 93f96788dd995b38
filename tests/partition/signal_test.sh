#!/bin/bash
# SIGTERM ends the command and a worker also while METIS runs, which catches that signal for its own ends.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh
require pgrep
if ! grep -qw metis "$BUILD/optional"; then
    skip "$0" "this build has no METIS"
    exit
fi

matrix=$SCRATCH/matrix.npz
"$SPMV" generate rmat --rows 100000 --output "$matrix" 2>/dev/null
mkdir "$SCRATCH/out"

# find_metis PID: sets $metis to that process or its child, whichever catches SIGTERM and SIGABRT.
find_metis() {
    local caught
    for metis in "$1" $(pgrep -P "$1"); do
        caught=$(sed -n 's/^SigCgt:\s*//p' "/proc/$metis/status" 2>/dev/null)
        (((0x${caught:-0} & 0x4020) != 0x4020)) || return 0
    done
    return 1
}

metis_is_gone() { ! grep -qs '^State:\s*[^Z[:space:]]' "/proc/$metis/status"; }

# interrupt WHAT PID
interrupt() {
    check "$1 reaches METIS" wait_until 60 find_metis "$2"
    kill -s TERM "$2"
    check "which does not outlast SIGTERM" wait_until 20 metis_is_gone
}

for words in 'partition --parts 1000' 'reorder --method metis'; do
    read -ra words <<<"$words"
    "$SPMV" "${words[@]}" "$matrix" --output "$SCRATCH/out/result.mtx" >/dev/null &
    interrupt "${words[0]}" $!
    wait $!
    check_equal "the signal ends the command, and no file is left" "143 " "$? $(ls -A "$SCRATCH/out")"
done

find_worker() { worker=$(pgrep -P "$DAEMON_PID" -x spmvd-worker); }

start_daemon --first-probe off
for target in '/v1/partitions?parts=1000' '/v1/reorder?method=metis'; do
    daemon_curl "$target" --data-binary "@$matrix" >"$SCRATCH/reply" &
    wait_until 60 find_worker
    interrupt "$target" "$worker"
    wait $!
    check_json "the signal ends the worker" '.detail | contains("signal 15")' "$(<"$SCRATCH/reply")"
done
