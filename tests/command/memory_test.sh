#!/bin/bash
# Under a limit on memory, a subcommand does its work or says what is too large. The kernel never ends it.
# shellcheck source=tests/support/shell.sh
source tests/support/shell.sh
# shellcheck source=tests/support/cgroup.sh
source tests/support/cgroup.sh
require_memory_limits

# Its row pointers take 40 MB, and one vector 80 MB.
gaps=$SCRATCH/gaps.txt
{ seq 0 999 | awk '{ print $1, $1 + 1 }' && echo 9999999 0; } >"$gaps"

# refused LIMIT SIZE SUBCOMMAND FILE [OPTION...]
refused() {
    run within_memory "$1" "$SPMV" "${@:3}"
    check_matches "$3 ${*:5} names what does not fit in $1" "^1 .*memory.*: the matrix is $2" "$status $stderr"
}

# served LIMIT SUBCOMMAND FILE [OPTION...]
served() {
    run within_memory "$1" "$SPMV" "${@:2}"
    check_status "$2 ${*:4} fits in $1" 0
}

has() {
    grep -qw "$1" "$BUILD/optional"
}

size='10,000,000 x 10,000,000 with 1,001 entries.*without gaps'
for words in multiply explain bench 'solve --method cg' 'spy --orderings rcm' 'advise --ranks 2 --objective blocks' \
    'partition --parts 4 --objective blocks' 'reorder --method '{rcm,degree,gray,rabbit}; do
    read -ra words <<<"$words"
    refused 120M "$size" "${words[0]}" "$gaps" "${words[@]:1}"
done
! has amd || refused 120M "$size" reorder "$gaps" --method amd
for subcommand in info kernels advise spy; do served 120M "$subcommand" "$gaps"; done
served 120M convert "$gaps" "$SCRATCH/copy.npz"

# This one's graph fits, and what the libraries make of it does not.
mesh=$SCRATCH/mesh.npz
"$SPMV" generate diagonals --rows 400000 --per-row 3 --output "$mesh" 2>/dev/null
if has metis; then
    refused 60M 400,000 partition "$mesh" --parts 4
    refused 60M 400,000 reorder "$mesh" --method metis
    served 120M partition "$mesh" --parts 4
    OMP_STACKSIZE=1G served 120M reorder "$mesh" --method metis
else
    skip "METIS keeps to the limit" "this build has no METIS"
fi
if [[ -x $BUILD/bin/spmv-zoltan ]]; then
    refused 100M 400,000 partition "$mesh" --parts 4 --objective connectivity
else
    skip "Zoltan keeps to the limit" "make mpi builds spmv-zoltan"
fi
