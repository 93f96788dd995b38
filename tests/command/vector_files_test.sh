#!/bin/bash
# Vectors as other tools write them: what a file states is followed, or quoted in a refusal.
source tests/support/shell.sh
cd "$SCRATCH" || exit

# Identities, so that y is x.
printf '%s\n' '0 0 1' '1 1 1' >two
printf '%s\n' '%%MatrixMarket matrix coordinate pattern general' '3 3 3' '1 1' '2 2' '3 3' >real
printf '%s\n' '%%MatrixMarket matrix coordinate complex general' '3 3 3' '1 1 1 0' '2 2 1 0' '3 3 1 0' >complex

# reads DESCRIPTION TEXT [Y [MATRIX]]
reads() {
    run "$SPMV" multiply "${4:-real}" --quiet --x <(printf %b "$2")
    check_equal "$1" "0 ${3:-4.5,-2,7}" "$status $(paste -sd, <<<"$stdout")"
}

# refuses DESCRIPTION TEXT MESSAGE [MATRIX]
refuses() {
    run "$SPMV" multiply "${4:-real}" --quiet --x <(printf %b "$2")
    check_contains "$1 is refused" "$3" "$([[ $status$stdout == 1 ]] && echo "$stderr")"
}

reads "an index from 0 and a value" '0,4.5\n1,-2.0\n2,7.0\n'
reads "R's row numbers without quotation marks" 'x\n1 4.5\n2 -2\n3 7\n'
refuses "the same for a complex matrix" '0,4.5\n1,-2.0\n2,7.0\n' ":1: '0,4.5' could be an index" complex
reads "one of its remedies" 'index,value\n0,4.5\n1,-2.0\n2,7.0\n' '4.5 0,-2 0,7 0' complex
reads "the other" 're,im\n0,4.5\n1,-2.0\n2,7.0\n' '0 4.5,1 -2,2 7' complex
reads "a header in a comment" '# index value\n0.0 4.5\n1.0 -2.0\n2.0 7.0\n'
reads "an index of another name" 'node,value\n1,4.5\n2,-2\n3,7\n' '4.5 0,-2 0,7 0' complex
reads "the index last" 'value,index\n4.5,0\n-2,1\n7,2\n'
reads "the imaginary part first" 'im,re\n1,4.5\n5,-2\n3,7\n' '4.5 1,-2 5,7 3' complex
reads "a complex vector for a real matrix" '4.5 1\n-2 5\n7 3\n' '4.5 1,-2 5,7 3'
refuses "an index out of order" '2 7\n0 4\n1 -2\n' ":1: '2 7' could be an index"
refuses "a column of ids" '17 4.5\n12 -2\n30 7\n' ":1: '17 4.5' could be an index"
refuses "an index with a point" '0.0 4.5\n1.0 -2.0\n2.0 7.0\n' ":1: '0.0 4.5' could be an index"
refuses "a pair of other columns" 'u,v\n0.5,4.5\n1.5,-2\n2.5,7\n' ":2: '0.5,4.5' could be"
refuses "an index or a decimal comma" '0,4\n1,2\n2,7\n' ":1: '0,4' could be an index and a value, or have a decimal comma"
reads "one of its remedies" 'index,value\n0,4\n1,2\n2,7\n' 4,2,7
reads "the other" 'x\n0,4\n1,2\n2,7\n' 0.4,1.2,2.7
reads "a row of two" '4.5 -2\n' 4.5,-2 two

reads "pandas' default header" '0\n4.5\n-2.0\n7.0\n'
reads "a first value of 0" '0\n4.5\n7\n' 0,4.5,7
refuses "a 0 too many among whole numbers" '0\n1\n2\n3\n' ":1: the vector has 4 values, one more than the matrix needs; if '0'"
refuses "a missing first value" 'x\n""\n-2\n7\n' ":2: the cell is empty"
refuses "an index without its value" 'index,value\n0,\n1,-2\n2,7\n' ":2: cell 2 is empty"
refuses "a real part alone" 're,im\n4.5,\n-2,1\n7,1\n' ":2: cell 2 is empty"
reads "an empty row under a title" 'Loads\n""\nx\n4.5\n-2\n7\n'
refuses "a missing value that a header would make up for" '0\n4.5\n""\n7.0\n' ":3: the cell is empty"
reads "a count" '3\n4.5\n-2\n7\n'
reads "a count above a row" '3\n4.5 -2 7\n'
reads "a count above indices" '3\n1 4.5\n2 -2\n3 7\n'
reads "a shape" '3 1\n4.5\n-2\n7\n'
refuses "a count that is wrong" '5\n4.5\n-2\n7\n' "if '5' is a header"
for statement in '# length: 4' '% n = 4' '# vector of 4 values' '# 4 x 1' '# shape: (4,)'; do
    refuses "a vector shorter than '$statement'" "$statement\n4.5\n-2\n7\n" ":1: '$statement' states a length of 4"
    reads "one that is as long" "${statement/4/3}\n4.5\n-2\n7\n"
done
reads "a comment on something else" '# beam length 10\n4.5\n-2\n7\n'

octave='# Created by Octave\n# name: x\n# type: '
reads "Octave's complex column" "${octave}complex matrix\n# rows: 3\n# columns: 1\n (4.5,1)\n (-2,0)\n (7,0)\n\n\n" '4.5 1,-2 0,7 0'
reads "Octave's row in single precision" "${octave}float matrix\n# rows: 1\n# columns: 3\n 4.5 -2 7\n"
refuses "Octave's column cut short" "${octave}matrix\n# rows: 4\n# columns: 1\n 4.5\n -2\n 7\n" ":4: '# rows: 4' states"
refuses "Octave's workspace" "${octave}scalar\n4.5\n${octave}matrix\n# rows: 2\n# columns: 1\n -2\n 7\n" "a second variable"
refuses "Octave's sparse vector" "${octave}sparse matrix\n# nnz: 1\n# rows: 3\n# columns: 1\n2 1 7\n" "Octave"

reads "hypre's range and indices" '0 2\n0 4.5e+00\n1 -2.0e+00\n2 7.0e+00\n'
refuses "hypre's second rank" '3 5\n3 4.5e+00\n4 -2.0e+00\n5 7.0e+00\n' ":1: '3 5' is hypre's range"
refuses "PETSc's text view of two ranks" 'Vec Object: 2 MPI processes\n  type: mpi\nProcess [0]\n4.5\nProcess [1]\n-2.\n7.\n' \
    ":3: 'Process [0]' is from PETSc's text view"
view='%Vec Object: b 2 MPI processes\n%  type: mpi\nb = [\n4.5e+00\n-2.0e+00\n7.0e+00\n'
reads "its remedy, the view for MATLAB" "$view];\n"
refuses "that view cut short" "$view" "ends before the closing bracket"
refuses "two such views" "$view];\n$view];\n" ":10: the file goes on"

# boeing FIFTH_LINE LAST_LINE...: A = diag(2, 4).
boeing() {
    printf '%s\n' 'A system' "$((2 + $#)) 1 1 1 $(($# - 1))" 'RUA 2 2 2 0' '(3I2) (2I2) (2F4.1) (2F5.1)' "$1" ' 1 2 3' ' 1 2' \
        ' 2.0 4.0' "${@:2}"
}
boeing 'FGX 1 0' '  1.0-10.0' '  9.0  9.0' '  0.5 -2.5' >system.hb
check_equal "a Harwell-Boeing file gives its right-hand side" $'0.5\n-2.5' \
    "$("$SPMV" solve system.hb --rhs system.hb --method cg --quiet)"
refuses "one with two" "$(boeing 'F 2 0' '  1.0  2.0' '  3.0  4.0')\n" ":5: 'F 2 0': only a single" two
refuses "one with none" "$("$SPMV" convert real - --output-format rb)\n" "no right-hand side"
check_equal "a real system may have a complex right-hand side" $'-1 1\n2 -2' \
    "$("$SPMV" solve system.hb --rhs <(printf '%s\n' '-2 2' '8 -8') --method cg --quiet)"

for weights in '2 -1 -1' '0.3 -0.1 -0.2'; do
    read -r degree first second <<<"$weights"
    run "$SPMV" solve - --method cg < <(printf '%s\n' '%%MatrixMarket matrix coordinate real symmetric' '3 3 5' "1 1 $degree" \
        "2 1 $first" "3 1 $second" "2 2 ${first#-}" "3 3 ${second#-}")
    check_matches "a Laplacian with weights $weights has no solution of ones" '^1 .*sums to zero.*--rhs' "$status$stdout $stderr"
done
