#!/bin/bash
# What spmv observe gives the daemon, and that it finds one that is still starting.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh

start_daemon --first-probe off
run "$SPMV" observe --json /bin/sh -c true --password=hunter2
check_json "the report has the command line" '.id == 1 and .command == "/bin/sh -c true --password=hunter2"' "$stderr"
expect "the stored run has only the program's name" 200 '.command == "sh"' /v1/observations/1
check_equal "and no argument reaches the disk" '' "$(grep -rla hunter2 "$DAEMON_STATE" "$DAEMON_LOG")"
"$SPMV" observe --quiet --store-arguments /bin/sh -c true
expect "unless that is asked for" 200 '.command == "/bin/sh -c true"' /v1/observations/2
stop_daemon

require pgrep
"$SPMVD" --socket "$DAEMON_SOCKET" --state "$SCRATCH/new" --listen none >"$DAEMON_LOG" 2>&1 &
DAEMON_PID=$!
freeze_probe() { worker=$(pgrep -P "$DAEMON_PID" -x spmvd-worker) && kill -s STOP "$worker"; }
check "a first start probes" wait_until 20 freeze_probe
SPMV_SOCKET=$DAEMON_SOCKET "$SPMV" observe --quiet --label early true &
observer=$!
has_looked() { ! kill -0 "$observer" 2>/dev/null || [[ -n $(find "/proc/$observer/fd" -lname 'socket:*' 2>/dev/null) ]]; }
wait_until 20 has_looked
kill -s KILL "$worker"
wait "$observer"
wait_until 60 daemon_has_settled
expect "a run that ends meanwhile is stored" 200 '[.observations[].label] == ["early"]' /v1/observations
check_equal "and the start leaves only the socket" "$DAEMON_SOCKET" "$(compgen -G "$DAEMON_SOCKET*")"
