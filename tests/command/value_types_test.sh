#!/bin/bash
# A file's value type is kept, or another stated, by every command and by the daemon.
source tests/support/shell.sh
source tests/command/matrices.sh
require jq curl
cd "$SCRATCH" || exit

# The 1 x 1 matrix 0.1, as a PETSc in single precision writes it.
printf '\x00\x12\x7b\x50\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0\0\x3d\xcc\xcc\xcd' >tenth
check_json "a PETSc file keeps its single precision" '.value_type == "float32"' "$("$SPMV" info tenth --json)"
check_equal "its product has a float's digits" 0.1 "$("$SPMV" multiply tenth --quiet)"
check_equal "unless another type is stated" 0.10000000149011612 "$("$SPMV" multiply tenth --quiet --value-type float64)"
check_json "a PETSc file is written in double precision" '.value_type == "float64"' \
    "$("$SPMV" convert tenth - --output-format petsc | "$SPMV" info - --json)"
check "or in the type that is stated" cmp tenth <("$SPMV" convert tenth - --output-format petsc --value-type float32)

"$SPMV" convert "$SMALL" small.petsc
for command in info advise 'explain --estimate' 'bench --kernel csr/plain' spy 'advise --ranks 1'; do
    read -ra words <<<"$command"
    check_contains "$command says which type was read" "5 entries in float64" "$("$SPMV" "${words[@]}" small.petsc 2>&1)"
    check_json "and so does its JSON" 'any(..; .value_type? == "float64")' "$("$SPMV" "${words[@]}" small.petsc --json 2>/dev/null)"
done

check_contains "so does multiply" "read as float32" "$("$SPMV" multiply tenth 2>&1)"
check_contains "and solve" "read as float32 and converted to float64" "$("$SPMV" solve tenth --method cg 2>&1)"
check_contains "and convert" "read as float32" "$("$SPMV" convert tenth tenth.npz 2>&1)"

run "$SPMV" info "$COMPLEX" --value-type float64
check_matches "a complex matrix is not made real" '^1 .*is complex' "$status $stderr"
run "$SPMV" info <(printf '0 0 1e39\n') --value-type float32
check_matches "nor a value infinite" '^1 .*1e\+39 is too large for float32' "$status $stderr"
run "$SPMV" multiply tenth --x <(echo 1e39)
check_matches "nor one of x" '^1 .*1e\+39, too large .* --value-type float64' "$status $stderr"

start_daemon
"$SPMV" info "$BAND" --json >band.json
recommend() {
    daemon_curl "/v1/recommend?calls=1e9&alternatives=31&$1" "${@:2}"
}
for type in float32 complex64 complex128; do
    "$SPMV" convert "$BAND" $type.npz --value-type $type
    check_equal "an .npz keeps $type" "$("$SPMV" info "$BAND" --value-type $type --json)" "$("$SPMV" info $type.npz --json)"
    answers=$("$SPMV" advise $type.npz --calls 1e9 --json --quiet
        recommend '' --data-binary @$type.npz
        recommend value_type=$type --data-binary "@$BAND"
        recommend value_type=$type --header 'Content-Type: application/json' --data-binary @band.json)
    check_json "each way to ask is answered for it" "length == 4 and all(.value_type == \"$type\")" "$(jq -s . <<<"$answers")"
    expected=$("$SPMV" multiply $type.npz --kernel csr/plain --quiet) wrong=
    for kernel in $(jq -r '.recommendation.kernel, .alternatives[].kernel' <<<"$answers" | sort -u); do
        [[ $("$SPMV" multiply $type.npz --kernel "$kernel" --quiet | sed 's/-0/0/g') == "$expected" ]] || wrong+=" $kernel"
    done
    check_matches "and each advised kernel can be forced" '^1( 0)?,$' "$(head -n 1 <<<"$expected"),$wrong"
done
check_json "a description is not made real" '.detail | contains("is complex")' \
    "$(recommend value_type=float32 --header 'Content-Type: application/json' --data-binary "$("$SPMV" info "$COMPLEX" --json)")"
for route in 'explain?' 'reorder?method=rcm&'; do
    check_json "/v1/${route%%\?*} takes the type too" '.value_type == "float32"' \
        "$(daemon_curl "/v1/${route}value_type=float32" --data-binary @small.petsc)"
done
stop_daemon

run "$SPMV" solve float32.npz --method cg --json --quiet
check_json "solve widens a file to reach its tolerance" '.converged and .tolerance == 1e-8' "$stdout"
printf '%s\n' '0 0 4' '0 1 1' '1 0 1' '1 1 3' >pair.txt
for method in jacobi cg bicgstab; do
    for type in float32 complex64; do
        run "$SPMV" solve pair.txt --value-type $type --method $method --rhs <(printf '%s\n' 5e-50 4e-50) --json --quiet
        check_json "$method works in $type if told to" \
            '.tolerance == 1e-5 and (.solution | length == 2 and all([.] | flatten[0] / 1e-50 - 1 | fabs < 1e-4))' "$stdout"
    done
done
