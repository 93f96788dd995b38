#!/bin/bash
# What each command prints with no daemon.
source tests/support/shell.sh
source tests/command/matrices.sh
require jq gzip

run "$SPMV" info "$SMALL" --json
check_json "info counts mirrored entries" '.matrix == {rows: 3, cols: 3, nnz: 5} and .features.row_max == 2' "$stdout"
check_equal "a compressed pipe gives the same" "$stdout" "$(gzip <"$SMALL" | "$SPMV" info --json -)"
run "$SPMV" info "$BAND"
check_contains "info has a table" "2,000 x 2,000 with 5,998 entries" "$stdout"

run "$SPMV" multiply "$SMALL"
check_equal "x is all ones by default" $'3\n1.1\n-3' "$stdout"
check_contains "multiply says how it planned" "without a daemon" "$stderr"
run "$SPMV" multiply "$SMALL" --quiet --x <(printf '0\n3\n1e-300\n')
check_equal "y reads back exactly" $'3\n0.30000000000000004\n-3e-300' "$stdout"
check_equal "--quiet is quiet" "" "$stderr"
run "$SPMV" multiply - < <(head -c -1 "$SMALL")
check_matches "a warning goes to standard error" '^0 3.*warning: standard input:6:' "$status $stdout $stderr"

printf '%s\n' '%%MatrixMarket matrix array real general' '1 2' 3 5 >"$SCRATCH/wide.mtx"
check_equal "--transpose swaps the sides" $'6\n10' "$("$SPMV" multiply "$SCRATCH/wide.mtx" --quiet --transpose --x <(echo 2))"

complex_product() {
    "$SPMV" multiply "$COMPLEX" --quiet "$@" | paste -sd,
}
check_equal "a complex value is re im" "3 -1,4 1" "$(complex_product)"
check_equal "x may be real" "4 -2,7 1" "$(complex_product --x <(seq 2))"
check_equal "or complex" "1 1,2 1" "$(complex_product --x <(printf 're im\n0 1\n1 0\n'))"
check_equal "--transpose does not conjugate" "3 1,4 -1" "$(complex_product --transpose)"
check_equal "--conjugate-transpose does" "3 -1,4 1" "$(complex_product --conjugate-transpose)"
check_json "info names the complex type" '.value_type == "complex128" and .matrix.nnz == 4' "$("$SPMV" info "$COMPLEX" --json)"
kernels=$("$SPMV" kernels "$COMPLEX" | sort)
check "the advice for it is a listed kernel" \
    grep -Fxq "$("$SPMV" advise "$COMPLEX" --json --quiet | jq -r .recommendation.kernel)" <<<"$kernels"
check_equal "and bench times them all" "$kernels" \
    "$("$SPMV" bench "$COMPLEX" --all --json --quiet | jq -r '.results[].kernel' | sort -u)"

seq 2000 >"$SCRATCH/x"
expected=$(seq 1999 | sed 's/.*/0/' && echo 2001)
kernels=$("$SPMV" kernels "$BAND")
check_equal "the baseline is the first kernel" csr/plain "${kernels%%$'\n'*}"
wrong=
for kernel in $kernels; do
    y=$("$SPMV" multiply "$BAND" --quiet --x "$SCRATCH/x" --kernel "$kernel" --threads 2)
    [[ ${y//-0/0} == "$expected" ]] || wrong+=" $kernel"
done
check_equal "every listed kernel can be forced, and is right" "" "$wrong"

run "$SPMV" advise "$BAND" --calls 1e6 --threads 1 --json
advice=$stdout
check_json "advise follows its options" '.calls == 1000000 and .recommendation.threads == 1' "$advice"
check_json "advise estimates" '.used_daemon == false and .recommendation.source == "estimate"' "$advice"
check_contains "advise says that there was no daemon" "no daemon" "$stderr"
kernel=$(jq -r .recommendation.kernel <<<"$advice")
check "the advice is a listed kernel" grep -Fxq "$kernel" <("$SPMV" kernels "$BAND" --threads 1)
run "$SPMV" advise "$BAND" --calls 1e6 --threads 1
check_matches "the table agrees with the JSON" "Kernel +$kernel.*Alternative" "$stdout"

hostile="$SCRATCH/it's \"\$(touch ran)\" \`touch ran\`;"$'\n'"touch ran \\.mtx"
cp "$BAND" "$hostile"
variables=$("$SPMV" advise "$hostile" --calls 1e6 --threads 1 --format=env --quiet)
# shellcheck disable=SC2016
run env -C "$SCRATCH" sh -c 'eval "$1" && printenv SPMV_MATRIX SPMV_KERNEL SPMV_THREADS SPMV_REASON' sh "$variables"
check_equal "eval exports the advice, and a hostile name stays text" \
    "$hostile"$'\n'"$kernel"$'\n1\n'"$(jq -r .recommendation.reason <<<"$advice")" "$stdout"
check "eval runs nothing" test ! -e "$SCRATCH/ran"

run "$SPMV" bench "$BAND" --all --threads 1 --json
check_json "bench has the fixed fields, fastest first" \
    '.results | all(.seconds > 0 and .speedup > 0 and .setup_seconds >= 0) and . == sort_by(.seconds)' "$stdout"
check_json "the baseline's speedup is 1" '.results[] | select(.kernel == "csr/plain") | .speedup == 1' "$stdout"
check_equal "--all times every candidate" "$("$SPMV" kernels "$BAND" --threads 1 | sort)" \
    "$(jq -r '.results[].kernel' <<<"$stdout" | sort)"
run "$SPMV" bench "$BAND" --kernel sell --kernel sell --threads 1 --json
check_json "--kernel completes a name" '[.results[].kernel | split("/")[0]] | sort == ["csr", "sell"]' "$stdout"
run "$SPMV" bench "$SMALL" --kernel csr/plain
check_matches "bench has a table" 'Speedup +Predicted.*csr/plain .* 1\.00x' "$stdout"

run env SPMV_SOCKET="$SCRATCH/absent.sock" "$SPMV" status --json
check_status "status succeeds with no daemon" 0
check_json "status shows where it looked, and what it assumes" \
    '.used_daemon == false and (.socket | endswith("/absent.sock")) and .machine.cpus >= 1' "$stdout"

printf '%s\n' '%%MatrixMarket matrix coordinate real general' '0 0 0' >"$SCRATCH/empty.mtx"
for command in info advise bench multiply kernels; do
    check "$command takes an empty matrix" "$SPMV" "$command" "$SCRATCH/empty.mtx"
done
