#!/bin/bash
# The life of the packages, as an administrator and two users see it. Only for service.sh's container.
[[ $PWD == /shared && $(systemd-detect-virt --container) == systemd-nspawn ]] || exit 2
source tests/support/shell.sh
unset SPMV_SOCKET SPMVD_CONFIG
readonly configuration=/etc/spmvd/spmvd.conf matrix=/shared/grid.mtx
DAEMON_SOCKET=/run/spmvd/spmvd.sock

property() {
    systemctl show spmvd.service --value --property "$1"
}

as() {
    setpriv --reuid "$1" --regid "$1" --init-groups --reset-env env XDG_RUNTIME_DIR="/run/user/$(id -u "$1")" "${@:2}"
}

journal_has() {
    journalctl --quiet --unit spmvd.service --output cat | grep -qE "$1"
}

runs_other_than() {
    [[ $(property ActiveState) == active && $(property MainPID) != "$1" ]]
}

upload_status() {
    daemon_curl /v1/recommend --data-binary @$matrix --output /dev/null --write-out '%{http_code}'
}

uploads_are_refused() {
    [[ $(upload_status) == 403 ]]
}

useradd --create-home alice
useradd --create-home bob

# Installation and activation.
check "the packages install, needing nothing that they do not name" dpkg --install ./*.deb
check_equal "the socket is enabled and listens" "enabled active" \
    "$(systemctl is-enabled spmvd.socket) $(systemctl is-active spmvd.socket)"
check_equal "the daemon waits to be asked" inactive "$(property ActiveState)"
check_equal "systemd has no complaint about the units" "" \
    "$(systemd-analyze verify --man=no spmvd.socket spmvd.service 2>&1)"
check "the exposure is 2.5 or lower" systemd-analyze security --threshold=25 spmvd.service
systemd-analyze security spmvd.service | tail -n 1

spmv generate stencil --rows 40000 --output $matrix
chmod a+r $matrix
check_json "an ordinary user's request starts the daemon" '.status == "ok"' \
    "$(as alice curl --silent --max-time 120 --unix-socket $DAEMON_SOCKET http://localhost/v1/health)"
check_equal "it says that it is ready" active "$(property ActiveState)"
check_matches "with a status" . "$(property StatusText)"
process=$(property MainPID)
check_equal "it runs as spmvd" spmvd "$(stat --format %U "/proc/$process")"
check_matches "with no capability, under a filter" $'CapBnd:\t0+\n.*NoNewPrivs:\t1\nSeccomp:\t2' \
    "$(<"/proc/$process/status")"
check_equal "its state is its own" "spmvd 700" "$(stat --format '%U %a' /var/lib/spmvd)"
check "its log is in the journal" wait_until 20 journal_has "listening on $DAEMON_SOCKET"

# Work inside the sandbox.
machine=$(daemon_curl /v1/machine)
check_json "the probe ran" '.probed_at and .memory_levels[-1].total_bytes_per_second > 0' "$machine"
check_json "hwloc sees the machine" ".cpus == $(nproc) and .cores >= 1" "$machine"
check_json "the command finds the system's daemon" ".used_daemon and .socket == \"$DAEMON_SOCKET\"" \
    "$(as alice spmv status --json)"
check_json "it advises an ordinary user" '.recommendation.predicted_speedup > 0' \
    "$(as alice spmv advise $matrix --quiet --json)"
check_contains "a program runs with the packaged library" "u(1/2) = 0.125000" "$(as alice ./poisson 2>&1)"
check_json "a worker reads an upload" '.matrix.rows == 40000' "$(daemon_curl /v1/recommend --data-binary @$matrix)"
first_cpu=$(sed -nE 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status)
check_json "the daemon reads another user's CPU set" '[.recommendation, .alternatives[]] | all(.threads == 1)' \
    "$(as alice taskset --cpu-list "$first_cpu" curl --silent --unix-socket $DAEMON_SOCKET --data-binary @$matrix \
        'http://localhost/v1/recommend?calls=1e6')"
check_contains "the dashboard is on loopback TCP" "<title>" "$(curl --silent http://127.0.0.1:7768/)"

# A second unit with the very same sandbox, since the daemon's workers count only what hardware they find.
sed -E '/^(Exec|Type|Watchdog|Restart|Requires|After)/d; /^\[Install/,$d' "$(property FragmentPath)" \
    >/run/systemd/system/counting.service
cat >>/run/systemd/system/counting.service <<END
Type=oneshot
Environment=SPMV_SOCKET=none
ExecStart=spmv observe --no-store --json --events task-clock --output /var/lib/spmvd/counted -- spmv bench $matrix
END
check "a command runs in the same sandbox" systemctl start counting.service
check_json "where perf_event_open counts" '.events[] | select(.name == "task-clock") | .count.value > 0' \
    "$(cat /var/lib/spmvd/counted)"

run as alice spmv train --budget 5s
check_status "an ordinary user may not train" 1
# On a loaded machine every measurement is dropped, so the model rests on planted samples.
report=$(spmv info --all --json $matrix | jq --argjson usual "$(daemon_curl '/v1/recommend?threads=1' \
    --data-binary @$matrix | jq .baseline_seconds)" --argjson timings "$(spmv kernels --threads 1 $matrix | ./list_timings)" \
    '.share = {threads: 1} | .timings = ($timings | map(.seconds = $usual / if .kernel | test("^csr/unrolled/") then 4 else 1 end))')
for number in {1..24}; do
    jq ".fingerprint = \"$(printf %016x "$number")\"" <<<"$report" |
        daemon_curl /v1/timings --header 'Content-Type: application/json' --data @- --output /dev/null
done
check_json "root fits a model" '.results.model.served' "$(spmv train --refit --budget 1s --quiet --json)"
check_json "and trains: workers measure, and none crashes" \
    '.state == "done" and (.results | .generated + .busy > 0 and .crashed + .wrong == 0)' \
    "$(spmv train --budget 12s --quiet --json)"
model=$(daemon_curl /v1/health | jq '.model // "none"')

# Configuration.
printf '[daemon]\nuploads = off\n[monitor]\nmonitor = on\nmonitor_interval = 1s\n' >>$configuration
check "the service reloads" systemctl reload spmvd
check "and follows the new file" wait_until 20 uploads_are_refused
cp $configuration "$SCRATCH/good.conf"
echo "nonesuch = 1" >>$configuration
run systemctl reload spmvd
check_status "a reload of a bad file fails" 1
check "the journal names the line" wait_until 20 journal_has "spmvd.conf.*\b$(wc -l <$configuration)\b.*nonesuch"
check_equal "the same process serves throughout" "$process" "$(property MainPID)"
cp "$SCRATCH/good.conf" $configuration

# The watchdog.
mkdir /run/systemd/system/spmvd.service.d
printf '[Service]\nWatchdogSec=5\nLimitCORE=0\n' >/run/systemd/system/spmvd.service.d/quick.conf
systemctl daemon-reload
check "the service restarts" systemctl restart spmvd
process=$(property MainPID)
sleep 7
check_equal "an idle daemon keeps the watchdog content" "$process" "$(property MainPID)"
check_json "the monitor reads /proc meanwhile" '.samples | any(.load and .memory)' "$(daemon_curl /v1/monitor)"
kill -STOP "$process"
check "a hung daemon is replaced" wait_until 60 runs_other_than "$process"
check "by the watchdog" journal_has "Watchdog timeout"
rm -r /run/systemd/system/spmvd.service.d
systemctl daemon-reload

check "the service stops" systemctl stop spmvd.service
check_equal "cleanly" success "$(property Result)"
check_json "and the socket starts it again" ".model == $model" "$(daemon_curl /v1/health)"

# A user's own daemon.
systemctl start "user@$(id -u bob)"
check_equal "no user's unit is enabled unasked" disabled "$(as bob systemctl --user is-enabled spmvd.socket)"
check "a user enables a socket of their own" as bob systemctl --user enable --now spmvd.socket
own_socket=/run/user/$(id -u bob)/spmvd/spmvd.sock
check_json "which starts another daemon" '.status == "ok" and .model == null' \
    "$(as bob curl --silent --max-time 120 --unix-socket "$own_socket" http://localhost/v1/health)"
check_json "that the command prefers" ".used_daemon and .socket == \"$own_socket\"" "$(as bob spmv status --json)"
check "its state is per host" test -d "/home/bob/.local/state/spmvd/$(uname -n)"
check "it reloads" as bob systemctl --user reload spmvd
systemctl stop "user@$(id -u bob)"

# Upgrade, to the same files under a later version.
for package in ./*.deb; do
    dpkg-deb --raw-extract "$package" "$SCRATCH/$package.d"
    version=$(dpkg-deb --field "$package" Version)
    sed -i "/^Version:/s/\$/+1/; s/(= $version)/(= $version+1)/" "$SCRATCH/$package.d/DEBIAN/control"
    dpkg-deb -Znone --build "$SCRATCH/$package.d" "$SCRATCH/$package" >/dev/null
done
process=$(property MainPID) socket_file=$(stat --format '%i %z' $DAEMON_SOCKET)
check "the packages upgrade" dpkg --install "$SCRATCH"/*.deb
check "which restarts the daemon" runs_other_than "$process"
check_equal "on a socket that never closed" "$socket_file" "$(stat --format '%i %z' $DAEMON_SOCKET)"
check_json "with its model" ".model == $model" "$(daemon_curl /v1/health)"
check_equal "and its profile" "$(jq .probed_at <<<"$machine")" "$(daemon_curl /v1/machine | jq .probed_at)"
check "the edited configuration stays" cmp "$SCRATCH/good.conf" $configuration

# Removal.
process=$(property MainPID)
check "the daemon's package is removed" dpkg --remove spmvd
check "which stops the daemon and its socket" test ! -e "/proc/$process" -a ! -e $DAEMON_SOCKET
check "and keeps state and configuration" test -d /var/lib/spmvd -a -e $configuration
check_json "advice goes on without it" '.recommendation.source == "estimate"' \
    "$(as alice spmv advise $matrix --quiet --json)"
check "it is purged" dpkg --purge spmvd
check_equal "which leaves nothing" "" "$(find /etc /var/lib -name '*spmvd*')"

((checks_failed == 0)) || journalctl --no-pager --output cat --lines 80 --unit spmvd.service --unit counting.service
