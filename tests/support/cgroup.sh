# shellcheck shell=bash
# A limit on memory, in a control group below the test's own. Source it after shell.sh.

# Sets $own_cgroup, and the names that its version uses.
if own_cgroup=$(grep -m 1 :memory: /proc/self/cgroup); then
    own_cgroup=/sys/fs/cgroup/memory${own_cgroup#*:memory:} limit_file=memory.limit_in_bytes events_file=memory.oom_control
else
    own_cgroup=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup) limit_file=memory.max events_file=memory.events
fi

LIMITED_CGROUP=$own_cgroup/spmv-test.$$

# limit_begin BYTES
limit_begin() {
    mkdir "$LIMITED_CGROUP" || return
    echo "$1" >"$LIMITED_CGROUP/$limit_file" || ! rmdir "$LIMITED_CGROUP"
}

# limit_join PID
limit_join() {
    echo "$1" >"$LIMITED_CGROUP/cgroup.procs"
}

# Once its processes have ended. Fails if the kernel killed one.
limit_end() {
    local events
    events=$(<"$LIMITED_CGROUP/$events_file")
    wait_until 10 rmdir "$LIMITED_CGROUP" 2>/dev/null && [[ $events != *'oom_kill '[1-9]* ]]
}

# within_memory BYTES COMMAND...: the command's status, or 137 if the kernel killed any process of it.
within_memory() {
    local result=0
    limit_begin "$1" || return
    (limit_join "$BASHPID" && exec "${@:2}") || result=$?
    limit_end || result=137
    return "$result"
}

# Skips the rest of the script where within_memory cannot work.
require_memory_limits() {
    if grep -q __asan_init "$SPMV"; then
        skip "$0 under a limit on memory" "the sanitizer takes memory of its own"
    elif ! within_memory 64M true 2>/dev/null; then
        skip "$0 under a limit on memory" "this user cannot make a control group with one"
    else
        return 0
    fi
    exit
}
