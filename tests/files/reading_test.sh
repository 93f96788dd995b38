#!/bin/bash
# Reading through the command: its flags, pipes, the progress line, and the public files if they are at hand.
source tests/support/shell.sh

edges=$SCRATCH/edges
printf 'source,target\n1,2\n2,3\n' >"$edges"
run "$SPMV" info "$edges" --index-base 1 --undirected --json
check_json "the flags reach the reader" '.matrix == {rows: 3, cols: 3, nnz: 4}' "$stdout"
run "$SPMV" info "$edges" --shape 3by3
check_status "a bad flag is wrong usage" 2
check_contains "and is named" "--shape takes N, ROWSxCOLS or fit" "$stderr"

"$SPMV" generate stencil --rows 250000 --output "$SCRATCH/big.mtx" >/dev/null
run env OMP_NUM_THREADS=2 OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT='team of %N' "$SPMV" info "$SCRATCH/big.mtx"
check_equal "a reader starts no more threads than it was given" "team of 2" \
    "$(grep -h 'team of' <<<"$stdout"$'\n'"$stderr" | sort -u)"

mkdir "$SCRATCH/a"
printf '%%%%MatrixMarket matrix array real general\n2 1\n1\n1\n' >"$SCRATCH/a/a_b.mtx"
printf '%%%%MatrixMarket matrix coordinate real general\n2 2 1\n2 1 7\n' | gzip >"$SCRATCH/a/a.mtx.gz"
run "$SPMV" multiply - < <(tar -C "$SCRATCH" -czf - a/a_b.mtx a/a.mtx.gz)
check_equal "a bundle is read from a pipe, and its members may be compressed" $'0\n7' "$stdout"

run "$SPMV" multiply - < <(gzip <"$SCRATCH/a/a.mtx.gz")
check_equal "a file may be compressed twice" $'0\n7' "$stdout"
run "$SPMV" multiply - < <(gzip <"$SCRATCH/a/a.mtx.gz" | gzip | gzip | gzip)
check_contains "but not without end" "compressed more than 4 times" "$stderr"

run "$SPMV" generate tensor --rows 4 --cols 4 --depth 4 --output "$SCRATCH/t.npz.gz"
check_status "a tensor is not written under a matrix's name" 2
check_contains "but under its own" "end it in .tns" "$stderr"

run "$SPMV" info - --json < <(printf '4 3\n2\n1 3\n2 4\n3\n')
check_json "lines of several widths are a METIS graph" '.matrix == {rows: 4, cols: 4, nnz: 6}' "$stdout"
run "$SPMV" info - --json < <(printf '3 0\n\n\n\n')
check_json "and so are blank ones" '.matrix == {rows: 3, cols: 3, nnz: 0}' "$stdout"
run "$SPMV" info - --json --input-format metis < <(printf '3 3\n2 3\n1 3\n1 2\n')
check_json "a graph that could be an edge list is read on request" '.matrix.nnz == 6' "$stdout"

# read_until COMMAND...: reads edges from a pipe that stays open until the command succeeds.
read_until() {
    local round
    for ((round = 0; round < 1200; round++)); do
        yes '0 1' | head -n 70000
        "$@" && break
        sleep 0.05
    done | "$SPMV" info -
}
export -f read_until
screen=$SCRATCH/screen
if script --quiet --return --command true /dev/null </dev/null >/dev/null 2>&1; then
    run env SHELL="$BASH" script --quiet --flush --command "read_until grep -q 'so far' $screen" "$screen" </dev/null
    check_matches "a long read shows progress on a terminal, and wipes it" $'spmv: reading, .* so far.\\[K\r.\\[K' "$stdout"
else
    skip "progress on a terminal" "script cannot open a terminal"
fi
# The first part is more than a pipe holds, so the read lasts at least as long as the pause.
run read_until sleep 0.7
check_equal "and none elsewhere" "" "$stderr"

public=${SHARED:-../shared}/formats/check.py
if [[ -f $public ]] && command -v python3 >/dev/null; then
    check "every public file gives its right answer" env OMP_NUM_THREADS=1 python3 "$public" "$SPMV"
else
    skip "the public files" "$public or python3 is missing"
fi
