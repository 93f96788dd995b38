#!/bin/bash
# A trace's JSON against its schema, and its tables.
# shellcheck source=tests/support/shell.sh
source tests/support/shell.sh
require jq

driver=$BUILD/tests/trace/driver
# Long lines, and a second level that x alone would fit.
caches=("65536,256,4,1" "196608,256,16,12")
"$SPMV" generate uniform --rows 20000 --output "$SCRATCH/square.petsc" 2>/dev/null
"$SPMV" generate uniform --rows 300 --cols 500 --output "$SCRATCH/wide.petsc" 2>/dev/null
printf '%%%%MatrixMarket matrix coordinate real general\n0 0 0\n' >"$SCRATCH/empty.mtx"

# A route that answers with a trace alone.
"$SPMVD" --openapi | jq '.paths = {"/trace": {get: {responses: {"200": {content:
    {"application/json": {schema: {"$ref": "#/components/schemas/Trace"}}}}}}}}' >"$SCRATCH/api.json"

# check_trace DESCRIPTION JQ_CONDITION FILE DRIVER_ARGUMENT...
check_trace() {
    run "$driver" json "$SCRATCH/$3" "${@:4}"
    check_json "$1" "$2" "$stdout"
    check_equal "$1, as the schema says" "" "$(jq -r --slurpfile api "$SCRATCH/api.json" --arg method GET --arg path /trace \
        --arg code 200 --arg type application/json -f tests/daemon/conforms.jq <<<"$stdout" 2>&1)"
}

# shellcheck disable=SC2016 # the variables are jq's
check_trace "the parts add up" '. as $t | .basis == "simulated" and .line_bytes == 256 and .reuse_below_bytes[:2] == [1024, 2048]
    and ([.arrays[].bytes] | add) == .bytes
    and all(.arrays[]; (.own_reuse | length) == ($t.reuse_below_bytes | length) and (.own_reuse | add) == .loads + .stores)
    and all(.levels[]; .level as $level | .misses == (.group_misses | add) and .misses == ([$t.arrays[].misses[$level - 1]] | add))
    and (.levels[1].partition | (.splits | map(.x_ways)) == [range(1; 16)] and .saved_misses > 0
        and .saved_misses == (.splits | map(.saved_misses) | max) and .splits[.best_x_ways - 1].saved_misses == .saved_misses)' \
    square.petsc csr/plain 48 4 "${caches[@]}"
# Nearly every read of x misses, and some of these samples draw more than their share of them.
for seed in 1 2 3; do
    "$SPMV" generate uniform --rows 2000 --cols 200000 --seed "$seed" --output "$SCRATCH/scattered.petsc" 2>/dev/null
    # shellcheck disable=SC2016
    check_trace "no array misses more often than it is used, seed $seed" '. as $t | all(.arrays[]; .misses[0] <= .loads + .stores)
        and (.levels[0] | .misses == (.group_misses | add) and .misses == ([$t.arrays[].misses[0]] | add))' \
        scattered.petsc csr/plain 3 16 8192,64,1,1
done
check_trace "256 threads make 32 groups" '.threads_per_group == 8 and (.sharing.read_sharing.matrix | length == 32 and . == transpose)
    and (tojson | length) < 40000' square.petsc sell/rcm 256 0 "${caches[@]}"
check_trace "what has no meaning is null, with the reason" '(.sharing.solver_sharing | .lines == null and .reason != null)
    and (.levels[0] | .ways == null and .partition.saved_misses == null and .partition.reason != null)' \
    wide.petsc csr/plain 2 0 32768,64,0,1
check_trace "an empty matrix has no misses" '.levels[0].misses == 0' empty.mtx csr/plain 2 0 32768,64,8,1

run "$driver" print "$SCRATCH/square.petsc" csr/plain 4 8 "${caches[@]}"
check_contains "the tables say that they are simulated, and the rate" "simulated on one line in 8" "$stdout"
check_matches "they give each array's accesses" $'\ny +156 KiB +20,000 ' "$stdout"
check_matches "and its reuse, where y starts a line at 1 store in 32" $'\ny +96.9% +0.0% +3.1% ' "$stdout"
check_matches "and the best split" "L2 +192 KiB +12 +[0-9,]+ +1[345] of 16 ways for x saves [0-9.]+%" "$stdout"
check_matches "and the shared lines" "x, only read +625" "$stdout"
