#!/bin/bash
# The library in a process that unloads it, forks, may not start threads, or is one rank of several.
source tests/support/shell.sh
require flock nm taskset
if nm -D "$BUILD/lib/libspmvclient.so" | grep -q __asan_; then
    skip "$0" "a sanitized library needs the sanitizer's runtime"
    exit
fi
unset "${!OMP_@}" "${!GOMP_@}" "${!SLURM_@}" "${!OMPI_@}"

host=$SCRATCH/host
library=load=$(realpath "$BUILD/lib/libspmvclient.so")
other=load=$SCRATCH/other.so
# The plug-ins take the library's OpenMP runtime, whichever compiler built that.
runtime=$(ldd "$BUILD/lib/libspmvclient.so" | awk '/libg?omp/ { print $3 }')
read -ra compile <<<"${CC:-cc} -D_GNU_SOURCE -Iclient/include -fPIC"
check "the host builds" "${compile[@]}" tests/library/programs/host.c -rdynamic -pthread -ldl -o "$host"
check "so does a plug-in with the static library" "${compile[@]}" -shared -Wl,--undefined=spmv_multiply \
    "$BUILD/lib/libspmvclient.a" "$runtime" -o "$SCRATCH/plugin.so" -lm \
    "-L$(pkg-config --variable=libdir jansson)" -ljansson
"${compile[@]}" -fopenmp -c tests/library/programs/other_plugin.c -o "$SCRATCH/other.o"
check "and another with a parallel region" "${compile[@]}" -shared "$SCRATCH/other.o" "$runtime" -o "$SCRATCH/other.so"

# check_prints DESCRIPTION OUTPUT COMMAND...
check_prints() {
    run "${@:3}"
    check_equal "$1" "$2 done, status 0" "$stdout$stderr, status $status"
}

declare -A loads=([library]=$library [plug-in]=load=$SCRATCH/plugin.so)
for form in library plug-in; do
    load=${loads[$form]}
    check_prints "the $form may be unloaded while its threads spin, and loaded again" "4 4" \
        env GOMP_SPINCOUNT=infinite "$host" "$load" multiply unload "$load" multiply unload
    check_prints "a child that loads the $form does without its parent's threads" 1 "$host" "$other" fork "$load" multiply
    check_prints "a child that loads OpenMP with the $form has threads" 4 "$host" fork "$load" multiply
done
check_prints "without a fork, OpenMP's earlier threads are used" 4 "$host" "$other" "$library" multiply
check_prints "the child of a parent without threads has its own" 4 "$host" "$library" fork multiply
check_prints "but not its child, nor that one's" "4 1 1" "$host" "$library" fork multiply fork multiply fork multiply

check_prints "under ulimit -u 1 there is one thread" "1 1" "$host" "$library" tasks=1 multiply multiply
if ((EUID == 0)); then
    check_prints "of two spare threads, one is left for the host" "2 2" "$host" "$library" tasks=3 multiply multiply
    check_prints "threads that the host's own region has ended are not started where it has taken their room" "4 10" \
        "$host" "$library" tasks=10 multiply region crowd multiply
else
    skip "of two spare threads, one is left for the host" "only root can become a user without other processes"
fi
check_prints "a process that keeps the turn to count threads stops nobody" 4 \
    bash -c 'exec 9</proc/$$/fd && flock --shared 9 && "$@"; exit' parent "$host" "$library" multiply
check_prints "with no room for a stack there is one thread" 1 env OMP_STACKSIZE=1g "$host" "$library" room=512 multiply
check_prints "with room for two, one is taken" 2 env OMP_STACKSIZE=' 204800 ' "$host" "$library" room=512 multiply
check_prints "libgomp's own variable counts too" 1 env GOMP_STACKSIZE='1024 M' "$host" "$library" room=512 multiply

"$SPMV" generate uniform --rows 40000 --output "$SCRATCH/a.mtx" 2>/dev/null
expected=$("$SPMV" multiply "$SCRATCH/a.mtx" --kernel csr/plain 2>/dev/null | cksum)
without_stacks() (
    ulimit -v 4000000 && OMP_STACKSIZE=8G "$SPMV" "$@"
)
check_equal "the command multiplies without threads" "$expected" \
    "$(without_stacks multiply "$SCRATCH/a.mtx" --kernel csr/plain --threads 4 2>/dev/null | cksum)"
check "and generates" without_stacks generate uniform --rows 40000 --output "$SCRATCH/b.mtx"
run without_stacks bench "$SCRATCH/a.mtx" --kernel csr/plain --threads 4 --json
check_json "and does not pass one thread's time off as a team's" .disturbed "$stdout"
check "and explains" without_stacks explain "$SCRATCH/a.mtx"
check "and reorders" without_stacks reorder "$SCRATCH/a.mtx" --method rcm --threads 4 --output "$SCRATCH/b.mtx"

# One part in 4000 of the free memory is more than half of one part in 4096.
mib=$(awk '/^MemAvailable/ { print int($2 / 1024 / 4000) + 1 }' /proc/meminfo)
check_prints "a process alone has room for a copy" fits "$host" "$library" "copy=$mib"
check_prints "that one of many ranks has not" refused env MPI_LOCALNRANKS=4096 "$host" "$library" "copy=$mib"

# A shell stands for the launcher. The command after the rank keeps it from replacing itself.
cpus=$(taskset --cpu-list --pid $$ | sed 's/.*: //' | tr , '\n' |
    awk -F- '{ for (cpu = $1; cpu <= $NF; cpu++) print cpu }' | head -n 2 | paste -sd,)
launch() {
    taskset --cpu-list "$cpus" bash -c '"$@"; exit' launcher env "$@"
}
if [[ $(launch "$host" "$library" plan=0) != "2 done" ]]; then
    skip "ranks divide the CPUs" "this job has one CPU"
    exit
fi
check_prints "two unbound ranks take one CPU of two, whatever ceiling their options have" "1 1 1" \
    launch OMPI_COMM_WORLD_LOCAL_SIZE=2 "$host" "$library" plan=0 plan=2 plan=3
check_prints "but OMP_NUM_THREADS gives them more" 2 launch OMPI_COMM_WORLD_LOCAL_SIZE=2 OMP_NUM_THREADS=2 "$host" "$library" plan=0
check_prints "OMP_PROC_BIND hides no CPU from them" 1 launch MPI_LOCALNRANKS=2 OMP_PROC_BIND=true "$host" "$library" plan=0
check_prints "a rank that Slurm put alone on its node takes both" 2 \
    launch SLURM_STEP_TASKS_PER_NODE='2(x3),1' SLURM_NODEID=3 "$host" "$library" plan=0
