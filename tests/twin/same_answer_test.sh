#!/bin/bash
# A question about a machine, real or imagined, has the same answer from curl as from the command.
# shellcheck source=tests/fleet/common.sh
source tests/fleet/common.sh
require taskset

grid=$SCRATCH/grid.mtx
write_grid 100 "$grid"
become login
"$SPMV" import "$FIXTURE" >/dev/null

# The routes print nine digits.
comparable() {
    jq -S 'del(.used_daemon) | del(.. | .partition_seconds?) |
        walk(if type == "number" and . > 0 then pow(10; 5 - (log10 | floor)) as $scale | (. * $scale + 0.1234 | floor) else . end)'
}

# compare ROUTE SUBCOMMAND [KEY=VALUE...]
compare() {
    local pair options=() query=
    for pair in "${@:3}"; do options+=("--$pair") query+="$pair&"; done
    [[ $2 != explain ]] || options+=(--estimate)
    "$SPMV" "$2" "$grid" --json --quiet "${options[@]}" | comparable >"$SCRATCH/commanded"
    daemon_curl "/v1/$1?${query}calls=1000" --data-binary "@$grid" | comparable >"$SCRATCH/fetched"
    check "/v1/$1 is spmv $2 for ${*:3}$confined" answers_agree
}

answers_agree() {
    grep -q '"matrix"' "$SCRATCH/fetched" && diff "$SCRATCH/commanded" "$SCRATCH/fetched"
}

confined=
for question in machine=host set=memory_bandwidth=2x 'set=llc=2x threads=1' set=cores=12 threads=200 machine=a64fx \
    machine=node7 'machine=node7 set=frequency=2x'; do
    read -ra pairs <<<"$question"
    compare explain explain "${pairs[@]}"
    compare recommend advise "${pairs[@]}"
done
compare recommend advise machine=all
compare scaling advise ranks=1,2 objective=blocks set=memory_bandwidth=2x
compare scaling advise ranks=1,4 objective=blocks machine=a64fx threads=2

check_equal "an imported machine is explained by its own model" "$(advice --machine node7 | jq .recommendation.kernel)" \
    "$("$SPMV" explain "$grid" --machine node7 --calls 1e9 --json --quiet | jq '.kernels[] | select(.roles | index("advised")).kernel')"

taskset --cpu-list --pid "$(taskset --cpu-list --pid $$ | sed 's/.*: //; s/[,-].*//')" $$ >/dev/null
confined=", on one CPU"
compare explain explain machine=host
compare explain explain set=memory_bandwidth=2x
compare recommend advise set=memory_bandwidth=2x
