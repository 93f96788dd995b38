#!/bin/bash
# A user's own daemon serves that user, and others only with a token.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh
if ((EUID != 0)) || ! setpriv --reuid 4311 --regid 4311 --clear-groups true 2>/dev/null; then
    skip "$0" "needs root and setpriv"
    exit
fi

owner=4311 other=4312 who=4311
# as UID COMMAND...: every curl in the command runs as that user.
as() {
    local who=$1
    "${@:2}"
}
become() { setpriv --reuid "$who" --regid "$who" --clear-groups "$@"; }
curl() { become curl --disable "$@"; }

grid=$SCRATCH/grid.mtx
write_grid 5 "$grid"
chmod 644 "$grid"
chmod 755 "$SCRATCH"
install -m 666 /dev/null "$SCRATCH/answer"
install -m 755 "$SPMVD" "$SCRATCH/spmvd"
install -d -m 755 -o "$owner" "$SCRATCH/home"
DAEMON_SOCKET=$SCRATCH/home/spmvd.sock DAEMON_STATE=$SCRATCH/home/state
printf '#!/bin/sh\nexec setpriv --reuid %d --regid %d --clear-groups "%s" "$@"\n' $owner $owner "$SCRATCH/spmvd" >"$SCRATCH/own"
chmod +x "$SCRATCH/own"

SPMVD=$SCRATCH/own start_daemon --first-probe off --listen 127.0.0.1:0 --connections-per-user 4
url=$(daemon_url)
expect "the owner needs no token for advice" 200 '.matrix.rows == 25' "$url/v1/recommend" --data-binary "@$grid"
expect "but for their records" 403 true "$url/v1/matrices"
for route in health machine caller; do
    as $other expect "another user may not read /v1/$route" 401 '.detail | test("own")' "$url/v1/$route"
done
as 0 expect "nor may root, as which a proxy may run" 401 true "$url/v1/health"
check_equal "their upload is refused before a byte of it is sent" '401 0' \
    "$(as $other curl --silent --noproxy '*' --output /dev/null --write-out '%{http_code} %{size_upload}' \
        --header 'Expect: 100-continue' --expect100-timeout 60 --data-binary "@$grid" "$url/v1/recommend")"
as $other expect "the socket refuses them too, wherever it is" 403 true /v1/recommend --data-binary "@$grid"
as $other expect_json "so they get no token" 403 true /v1/tokens '{}'
as 0 expect "it serves an administrator" 200 .administrator /v1/caller
token=$(daemon_curl /v1/tokens --header 'Content-Type: application/json' --data '{}' | jq -r .token)
as $other expect "the dashboard's files are for all" 200 true "$url/"
as $other expect "and the owner's token holds, whoever sends it" 200 ".user == $owner" "$url/v1/caller" \
    --header "Authorization: Bearer $token"

lines=()
for _ in 1 2 3 4; do
    dial ''
    lines+=("$line")
done
expect "others' connections do not use up the owner's" 200 true "$url/v1/health"
for line in "${lines[@]}"; do exec {line}<&-; done

if grep -qs ' lo$' /proc/net/if_inet6; then
    # check_both WAY URL
    check_both() {
        expect "the owner is known $1" 200 true "$2/v1/health" --header 'Host: localhost'
        as $other expect "and so is another" 401 true "$2/v1/health" --header 'Host: localhost'
    }
    check_both "by a mapped address" "http://[::ffff:127.0.0.1]:${url##*:}"
    stop_daemon
    SPMVD=$SCRATCH/own start_daemon --first-probe off --listen '[::1]:0'
    check_both "over IPv6" "$(daemon_url)"
else
    skip "IPv6" "there is no ::1"
fi
stop_daemon

who=0
mkdir "$SCRATCH/runtime"
DAEMON_SOCKET=$SCRATCH/runtime/spmvd/spmvd.sock DAEMON_STATE=$SCRATCH/state
XDG_RUNTIME_DIR=$SCRATCH/runtime start_daemon --first-probe off --listen 127.0.0.1:0
url=$(daemon_url)
expect "a daemon in root's runtime folder serves root" 200 true "$url/v1/health"
kill -s STOP "$DAEMON_PID"
# shellcheck disable=SC2016
as $other become bash -c 'printf "GET /v1/machine HTTP/1.1\r\nHost: localhost\r\n\r\n" >"/dev/tcp/127.0.0.1/$1"' - "${url##*:}"
kill -s CONT "$DAEMON_PID"
check "a caller who has already closed their socket does not pass for root" \
    wait_until 10 metric_is 'spmvd_requests_total{method="GET",route="/v1/machine",status="401"}' 1
stop_daemon

DAEMON_SOCKET=$SCRATCH/spmvd.sock
start_daemon --first-probe off --listen 127.0.0.1:0
as $other expect "the system's daemon advises anyone" 200 true "$(daemon_url)/v1/recommend" --data-binary "@$grid"
check "the user's unit allows the question to the kernel" \
    grep -q '^RestrictAddressFamilies=.*AF_NETLINK' packaging/systemd/user/spmvd.service.in
