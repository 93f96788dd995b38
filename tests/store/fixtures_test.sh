#!/bin/bash
# The database of each released schema opens whole.
# shellcheck source=tests/store/common.sh
source tests/store/common.sh

start_unprobed
stop_daemon
version=$(sqlite3 "$DATABASE" 'PRAGMA user_version')
host_key=$(sqlite3 "$DATABASE" 'SELECT quote(key) FROM machines')
objects() { sqlite3 "$DATABASE" 'SELECT type, name, sql FROM sqlite_master ORDER BY name'; }
fresh=$(objects)
check "schema $version has a fixture; 'make fixture' writes it" test -f "$(printf tests/store/fixtures/schema-%02d.sql "$version")"

for fixture in tests/store/fixtures/schema-*.sql; do
    name=${fixture##*/} old=$SCRATCH/old.db
    check "$name: its steps are unchanged, since a change is a new step" \
        env -C store/database/steps sha256sum --check --quiet <(sed -n 's/^-- step //p' "$fixture")
    rm -f "$old" "$DATABASE"*
    sqlite3 -bail "$old" <"$fixture"
    sqlite3 "$old" "UPDATE machines SET key = $host_key WHERE id = 1"
    cp "$old" "$DATABASE"

    # The daemon would also prune what has expired since.
    check "it is migrated" "$BUILD/tests/store/migrate" "$DATABASE"
    check_equal "to the schema of a new file" "$fresh" "$(objects)"
    check_equal "and is whole" ok "$(sqlite3 "$DATABASE" 'PRAGMA integrity_check' 'PRAGMA foreign_key_check')"
    for table in $(sqlite3 "$old" "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"); do
        columns=$(sqlite3 "$old" "SELECT group_concat('quote(' || name || ')') FROM pragma_table_info('$table')")
        rows=$(sqlite3 "$old" "SELECT $columns FROM $table ORDER BY 1, 2")
        check_equal "with every value of $table" "${rows:-some rows}" "$(sqlite3 "$DATABASE" "SELECT $columns FROM $table ORDER BY 1, 2")"
    done

    sqlite3 "$DATABASE" "UPDATE "{matrices,decisions,measurements,observations}" SET user_id = $EUID"
    start_unprobed --history-days 36500
    expect "the daemon serves its matrices" 200 '.matrices[0] | .name == "grid.mtx" and .best_seconds == 2e-6' /v1/matrices
    expect "its decisions" 200 '.nnz == 1920 and (.features | length > 10)' /v1/decisions/1
    expect "its observed runs" 200 '.total == 1' /v1/observations
    expect "its profile" 200 '[.. | .probed_at? | numbers][0] > 0' /v1/machine
    check_json "its jobs" '.state == "done"' "$(daemon_curl /v1/jobs/1)"
    check_json "and its models" '.models[0].summary.samples == 24' "$(daemon_curl /v1/models)"
    check_json "which name what they serve" '.models[0].summary.served | IN("correction", "cost_model")' "$(daemon_curl /v1/models)"
    check "and writes to it" tell 1
    stop_daemon
done
