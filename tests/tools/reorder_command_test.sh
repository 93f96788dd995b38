#!/bin/bash
# spmv reorder, and its permutations in spmv multiply.
source tests/support/shell.sh
source tests/tools/matrices.sh
require jq
cd "$SCRATCH" || exit

run "$SPMV" reorder "$TANGLED" --method rcm --json --output straight.mtx --permutation order.txt
check_json "RCM straightens a path" \
    '.method == "rcm" and .moves_columns and .seconds > 0 and .before.bandwidth == 3 and .after.bandwidth == 1
     and .after.profile == 3 and .before.profile == 4' "$stdout"
figures='{bandwidth, profile, group_reuse_rate, cache_reuse_rate}'
check_equal "the figures after are those of the written matrix" "$(jq -c ".after | $figures" <<<"$stdout")" \
    "$("$SPMV" reorder straight.mtx --method none --json | jq -c ".before | $figures")"
check_matches "the permutation is the path, from 0" '^(0 3 1 2|2 1 3 0)$' "$(xargs <order.txt)"
check_equal "entry (i, j) is entry (order[i], order[j]) of the original" 6 "$(awk '
    NR == FNR { old[FNR] = $1 + 1; next }
    !/^%/ && seen++ && $3 == 10 * old[$1] + old[$2] { right++ }
    END { print right }' order.txt straight.mtx)"

run "$SPMV" reorder "$TANGLED" --method rcm
check_matches "the table has before and after" 'Time .*Before +After.*Bandwidth +3 +1.*Cache reuse rate' "$stdout"
run "$SPMV" reorder "$TANGLED" --method rcm --permutation -
check_equal "a file on standard output is alone there" "$(<order.txt)" "$stdout"
check_contains "and the figures go aside" Bandwidth "$stderr"

seq 2000 >x.txt
"$SPMV" multiply "$BAND" --x x.txt --quiet >y.txt
methods=rcm,degree,gray,rabbit$(outside_orderings)
for method in ${methods//,/ }; do
    "$SPMV" reorder "$BAND" --method "$method" --permutation "$method.txt" >/dev/null
    run "$SPMV" multiply "$BAND" --x x.txt --permutation "$method.txt" --kernel sell
    check_equal "y under $method is in the file's numbering" "$(<y.txt)" "$stdout"
    check_contains "and the kernel used it" /given "$stderr"
    check "$method takes an empty matrix" "$SPMV" reorder "$EMPTY" --method "$method"
done

printf '%s\n' 4 1 3 2 >from_one.txt
run "$SPMV" multiply "$TANGLED" --permutation from_one.txt
check_matches "a permutation from 1 is read with a warning" '^14 47 32 83 .*count from 1.*csr/.*given' \
    "$(xargs <<<"$stdout") $stderr"
printf '%s\n' 0 1 2 >short.txt
printf '%s\n' 0 1 2 2.5 >fraction.txt
printf '%s\n' 0 1 2 4 >beyond.txt
printf '%s\n' 0 1 2 1 >repeat.txt
refused 1 "short.txt: the permutation has 3 values" multiply "$TANGLED" --permutation short.txt
refused 1 "value 4 is 2.5" multiply "$TANGLED" --permutation fraction.txt
refused 1 "not a row from 0 to 3" multiply "$TANGLED" --permutation beyond.txt
refused 1 "are both 1" multiply "$TANGLED" --permutation repeat.txt
refused 1 "exclude each other" multiply "$TANGLED" --permutation order.txt --kernel sell/rcm
refused 2 "standard input" multiply - --permutation -

run "$SPMV" reorder "$WIDE" --method gray --json --permutation wide.txt
check_json "gray moves the rows of any shape" '.moves_columns == false' "$stdout"
check_equal "the shorter first" "1 0" "$(xargs <wide.txt)"
refused 1 "square matrix, not 2 x 5; gray" reorder "$WIDE" --method rcm --output none.mtx
check "and nothing is written" test ! -e none.mtx
refused 2 "needs a method, as in --method rcm" reorder "$TANGLED"
refused 2 "amd or metis, not 'best'" reorder "$TANGLED" --method best
refused 2 "same file" reorder "$TANGLED" --method rcm --output a.mtx --permutation ./a.mtx
refused 2 "standard output" reorder "$TANGLED" --method rcm --output - --json
before=$(<"$TANGLED")
refused 1 "tangled.mtx" reorder "$TANGLED" --method rcm --output tangled.mtx
refused 1 "tangled.mtx" reorder "$TANGLED" --method rcm --permutation tangled.mtx
check_equal "the input survives" "$before" "$(<"$TANGLED")"
