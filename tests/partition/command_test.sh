#!/bin/bash
# spmv partition, without a daemon.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh
# shellcheck source=tests/partition/recount.sh
source tests/partition/recount.sh

GRID=$SCRATCH/grid.mtx
write_grid 20 "$GRID"

# refused STATUS TEXT OPTION...
refused() {
    run "$SPMV" partition "$GRID" "${@:3}"
    check_matches "${*:3} is refused" "^$1 .*$2" "$status $stderr"
}

# Four strips of five grid lines have three borders, of 20 edges each.
check_json "blocks of a grid are as in the worked case" '.cut == 60 and .volume == 120 and .cut_nets == 120 and .max_volume == 80
    and .messages == 6 and .max_neighbours == 2 and .mean_neighbours == 1.5 and .id == null
    and (.by_part | map(.nnz)) == [470, 490, 490, 470]' "$("$SPMV" partition "$GRID" --parts 4 --objective blocks --json)"
run "$SPMV" partition "$GRID" --parts 4 --objective blocks --output -
check_equal "part numbers go to standard output alone" "$(seq 0 399 | awk '{ print int($1 / 100) }')" "$stdout"
check_contains "and the figures to standard error" "120 in 6 messages; at most 80" "$stderr"

refused 2 "needs the number of parts" --seed 1
refused 2 "parts" --parts 0
refused 2 "objective" --parts 2 --objective speed
refused 2 "tolerance takes a number from 0.001 to 1" --parts 2 --tolerance 3
refused 2 "tolerance takes a number from 0.001 to 1" --parts 2 --tolerance nan
refused 2 "cannot both" --parts 2 --output - --json
refused 1 "more parts \(401\) than rows \(400\)" --parts 401 --objective blocks
run "$SPMV" partition "$GRID" --parts 2 --objective blocks --output "$GRID"
check_matches "the matrix is not overwritten" "^1 %%MatrixMarket" "$status $(head -1 "$GRID")"

mkdir "$SCRATCH/bin"
cp "$SPMV" "$SCRATCH/bin/spmv"
SPMV=$SCRATCH/bin/spmv refused 1 "need spmv-zoltan" --parts 2 --objective cut-net
printf '#!/bin/sh\necho "no licence today" >&2\nexit 7\n' >"$SCRATCH/bin/spmv-zoltan"
chmod +x "$SCRATCH/bin/spmv-zoltan"
SPMV=$SCRATCH/bin/spmv refused 1 "status 7: no licence today" --parts 3 --objective cut-net
printf '#!/bin/sh\n' >"$SCRATCH/bin/spmv-zoltan"
SPMV=$SCRATCH/bin/spmv refused 1 "gave row 0 no part" --parts 4 --objective cut-net

if ! grep -qw metis "$BUILD/optional"; then
    refused 1 "need METIS" --parts 2
    check_recounts blocks
    exit
fi
check_recounts cut volume blocks

with() {
    "$SPMV" partition "$GRID" --parts 7 --output - --quiet "$@" | cksum
}
check_equal "a seed repeats its partition" "$(with --seed 5)" "$(with --seed 5)"
check "another seed gives another" test "$(with --seed 0)" != "$(with --seed 1)"
check "so does the other objective" test "$(with)" != "$(with --objective volume)"
check_json "a tight tolerance is kept" '.imbalance < 0.006' "$("$SPMV" partition "$GRID" --parts 2 --tolerance 0.005 --quick --json)"
run "$SPMV" partition "$GRID" --parts 399
check_contains "one that cannot be kept is a warning" "over the tolerance" "$stderr"

# partition_edges AWK_STATEMENT OPTION...: of the edges that it prints for i from 1 to 19,999.
partition_edges() {
    seq 19999 | awk "{ i = \$1; $1 }" | "$SPMV" partition - --json --quiet "${@:2}"
}
for objective in cut volume; do
    check_json "$objective shares out empty rows" '.imbalance < 0.04 and .cut == 3 and all(.by_part[]; .rows > 4500)' \
        "$(partition_edges 'if (i <= 1000) print i - 1, i; if (i == 19999) print i, i' --parts 4 --objective "$objective")"
    check_json "and balances an arrow" '.imbalance < 0.03' \
        "$(partition_edges 'print 0, i; print i, i' --parts 2 --objective "$objective")"
    check_json "and keeps each of four arrows together" '.cut == 0 and .imbalance < 0.03' \
        "$(partition_edges 'if (i > 3) print i % 4, i; print i, i' --parts 4 --objective "$objective")"
done
