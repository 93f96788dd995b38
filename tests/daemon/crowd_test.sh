#!/bin/bash
# Workers together keep to the memory that is free, and a large request still gets half of it.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh
# shellcheck source=tests/support/cgroup.sh
source tests/support/cgroup.sh
require pgrep
require_memory_limits

start_daemon --first-probe off --workers-per-user 4
limit_begin 400M
limit_join "$DAEMON_PID"

# The MiB that the workers may still map, once all four are capped.
find_promised() {
    local worker
    promised=$(for worker in $(pgrep -P "$DAEMON_PID" -x spmvd-worker); do cat "/proc/$worker/"{limits,status}; done |
        awk '/^Max address space +[0-9]/ { bytes += $4; capped++ } /^VmSize:/ { bytes -= 1024 * $2 }
            END { print int(bytes / 2 ^ 20); exit capped != 4 }')
}

write_slow "$SCRATCH/slow.gz"
senders=()
for _ in {1..4}; do
    curl --silent --noproxy '*' --unix-socket "$DAEMON_SOCKET" --data-binary "@$SCRATCH/slow.gz" http://localhost/v1/recommend &
    senders+=($!)
done
check "four workers run" wait_until 60 find_promised
check "and leave half of the memory to a job" test "$promised" -le 200
kill "${senders[@]}"
wait "${senders[@]}"

# The row pointers take 120 MB.
printf '0 1\n29999999 0\n' >"$SCRATCH/large.txt"
senders=()
for sender in {1..4}; do
    daemon_curl /v1/recommend --data-binary "@$SCRATCH/large.txt" >"$SCRATCH/answer$sender" &
    senders+=($!)
done
wait "${senders[@]}"
check_json "large requests take turns" 'map(.matrix.rows) == [range(4) | 30000000]' "$(jq -s . "$SCRATCH"/answer[1-4])"
expect "one that needs over half is refused" 413 '.limit == "worker_bytes"' /v1/recommend --data-binary $'0 1\n59999999 0\n'
check "the daemon stops" stop_daemon
check "and the kernel has killed nothing" limit_end
