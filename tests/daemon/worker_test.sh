#!/bin/bash
# A worker's fate is its own request's, and no worker outlives the daemon.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh
require pgrep

slow=$SCRATCH/slow.mtx.gz
write_slow "$slow"

find_worker() { worker=$(pgrep -P "$DAEMON_PID" -x spmvd-worker); }
worker_is_gone() { ! grep -qs '^State:\s*[^Z[:space:]]' "/proc/$worker/status"; }

# Sets $sender and $worker.
start_upload() {
    daemon_curl '/v1/recommend?name=secret' --data-binary "@$slow" >"$SCRATCH/reply" &
    sender=$!
    wait_until 20 find_worker || {
        fail "a worker starts"
        exit
    }
}

cpu=$(sed -n 's/^Cpus_allowed_list:.*\b\([0-9]\+\)$/\1/p' /proc/self/status)
INVOCATION_ID=1 WATCHDOG_USEC=0 start_daemon --worker-cpus "$cpu" 9<LICENSE
start_upload
check "the worker is confined to its CPUs" grep -qx "Cpus_allowed_list:\s*$cpu" "/proc/$worker/status"
check_equal "it has none of systemd's variables" 0 "$(grep -czE '^(INVOCATION_ID|WATCHDOG_USEC)=' "/proc/$worker/environ")"
check_equal "its command line, which all can read, has nothing of the request" 0 "$(grep -cz secret "/proc/$worker/cmdline")"
check "the worker's memory is capped" wait_until 10 grep -q '^Max address space *[0-9]' "/proc/$worker/limits"
check "and it is the first to go if the node runs out" wait_until 10 grep -qx 1000 "/proc/$worker/oom_score_adj"
check_equal "it holds none of the daemon's files" 0 \
    "$(find "/proc/$worker/fd" -lname "$DAEMON_STATE/*" -o -lname 'socket:*' -o -lname '*/LICENSE' | wc -l)"
expect "others are served meanwhile" 200 true /v1/health
kill -s KILL "$worker"
wait "$sender"
check_json "a killed worker fails its request" '.status == 500 and (.detail | contains("signal 9"))' \
    "$(<"$SCRATCH/reply")"
start_upload
kill -s ABRT "$worker"
wait "$sender"
check_json "as does one that crashes" '.status == 500' "$(<"$SCRATCH/reply")"
write_grid 5 "$SCRATCH/grid.mtx"
expect "and no other" 200 '.matrix.rows == 25' /v1/recommend --data-binary "@$SCRATCH/grid.mtx"

start_upload
check "SIGTERM does not wait long for a worker" stop_daemon
check "but ends it" worker_is_gone
wait "$sender"

start_daemon
start_upload
stop_daemon KILL 2>/dev/null
check "as does SIGKILL" wait_until 5 worker_is_gone
wait "$sender" || true
