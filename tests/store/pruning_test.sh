#!/bin/bash
# History is pruned by age and size, fairly, and nothing else is.
# shellcheck source=tests/store/common.sh
source tests/store/common.sh

start_unprobed
ask 1 mine && tell 1 && "$SPMV" token create >/dev/null 2>&1
stop_daemon

sql() { sqlite3 -cmd '.timeout 10000' "$DATABASE" "$@" | xargs; }
holds() { [[ $(sqlite3 -readonly -cmd '.timeout 10000' "$DATABASE" "SELECT $1") == 1 ]]; }

# plant USER FIRST COUNT AGE_SECONDS: matrices, each with a decision and a report of three timings, and each a
# second newer than the one before.
plant() {
    sql "CREATE TEMP TABLE n AS SELECT value AS i, strftime('%s') - $4 - $2 - $3 + value AS time FROM generate_series($2, $2 + $3 - 1);
        CREATE TEMP TABLE m AS SELECT matrices.*, i, time FROM matrices, n WHERE name = 'mine';
        INSERT INTO matrices SELECT i, $1, i, rows, cols, nnz, value_type, NULL, time, time, 1, hex(zeroblob(800)) FROM m;
        CREATE TEMP TABLE d AS SELECT decisions.* FROM decisions, n WHERE id = 1;
        UPDATE d SET id = NULL, user_id = $1, matrix_id = $2 + rowid - 1, last_seen = (SELECT min(time) FROM n) + rowid - 1;
        INSERT INTO decisions SELECT * FROM d;
        CREATE TEMP TABLE t AS SELECT measurements.* FROM measurements, generate_series(1, 3 * $3) WHERE id = 1;
        UPDATE t SET id = NULL, user_id = $1, fingerprint = $2 + (rowid - 1) / 3, threads = 1 + rowid % 3,
            measured_at = (SELECT min(time) FROM n) + (rowid - 1) / 3;
        INSERT INTO measurements SELECT * FROM t" >/dev/null
}

# counts USER: of matrices, decisions and timings.
counts() {
    sql "SELECT count(*) FROM "{matrices,decisions,measurements}" WHERE user_id = $1"
}

day=86400
plant 7001 100 700 $((40 * day))
plant 7001 1000 60 $((20 * day))
sql "INSERT INTO models VALUES (1, 1, 0, 1, '{}', hex(zeroblob(50000)))" "UPDATE tokens SET created_at = 1" \
    "INSERT INTO observations (user_id, stored_at, bytes, started_at, label, command, host, affinity, cpus, exit_status,
        signal, seconds, user_seconds, system_seconds, peak_memory_bytes, context_switches, energy_joules, events)
     SELECT 7001, strftime('%s') - value * $day, 200, 1, '', '', '', '', '', 0, 0, 1, 1, 0, 1, 0, '{}', '[]'
     FROM generate_series(20, 40, 20)" >/dev/null
protected() { sqlite3 "$DATABASE" '.dump models tokens machines twins samples jobs' | sha256sum; }
before=$(protected)

start_unprobed --history-days 30
check "old history goes at the start" wait_until 60 holds 'count(*) = 1 FROM observations'
stop_daemon
check_equal "all of it, and none that is younger" "60 60 180" "$(counts 7001)"

plant 7002 10000 4000 0
check "a flood has made the file large" test "$(stat -c %s "$DATABASE")" -gt 8000000
is_small() { (($(cat "$DATABASE" "$DATABASE-wal" | wc -c) <= 2 << 20)); }
if "$SPMVD" --config packaging/spmvd.conf --check-config >/dev/null 2>&1; then
    : >"$SCRATCH/spmvd.conf"
    # The pruning that follows a start would hide a reload that sets off none.
    plant 7003 20000 1 $((4000 * day))
    start_unprobed --config "$SCRATCH/spmvd.conf"
    check "the first pruning has been" wait_until 60 holds 'count(*) = 0 FROM matrices WHERE user_id = 7003'
    check "and has left the flood" holds 'count(*) = 4000 FROM matrices WHERE user_id = 7002'
    printf '[limits]\ndatabase_bytes = 2MiB\n' >"$SCRATCH/spmvd.conf"
    kill -s HUP "$DAEMON_PID"
else
    start_unprobed --database-bytes 2MiB
fi
check "the space is given back while the daemon runs" wait_until 60 is_small
stop_daemon
check_equal "another user's older records are all there" "60 60 180" "$(counts 7001)"
check "the flood keeps its newest" holds 'count(*) > 100 AND count(*) = 14000 - min(id) FROM matrices WHERE user_id = 7002'
check "no report is cut in part" holds 'min(n) = 3 FROM (SELECT count(*) n FROM measurements WHERE user_id = 7002 GROUP BY fingerprint)'

start_unprobed --database-bytes 2MiB
for round in 1 2 3; do
    daemon_curl "/v1/recommend?name=$(printf %0250d $round)&calls=[1-400]" "${AS_JSON[@]}" -d "$(description 1)" >/dev/null
    daemon_curl /v1/decisions >/dev/null
done
check "writes set off pruning" wait_until 60 holds "count(*) < 1201 FROM decisions WHERE user_id = $EUID"
stop_daemon
check_equal "which again spares the small user" "60 60 180" "$(counts 7001)"

sql "UPDATE models SET json = hex(zeroblob(1000000))"
start_unprobed --database-bytes 1MiB
check "a limit that cannot be met is logged" wait_until 60 grep -q "raise database_bytes" "$DAEMON_LOG"
stop_daemon
check "and everyone keeps a little" holds 'count(*) > 20 FROM matrices WHERE user_id = 7001'
sql "UPDATE models SET json = hex(zeroblob(50000))"
check_equal "models, tokens and profiles are as they were" "$before" "$(protected)"
check_equal "the file is whole" ok "$(sql 'PRAGMA integrity_check' 'PRAGMA foreign_key_check')"
