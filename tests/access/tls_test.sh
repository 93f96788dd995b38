#!/bin/bash
# TLS, and listening beyond loopback. That is done only in a network namespace with no way in or out.
if [[ ${1:-} != inside ]] && command -v ip >/dev/null && unshare --net true 2>/dev/null; then
    exec unshare --net "$0" inside
fi
[[ ${1:-} != inside ]] || ip link set lo up || exit
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh
require openssl

for name in node other; do
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=node.example \
        -addext 'subjectAltName=DNS:node.example,IP:127.0.0.1,IP:192.0.2.1' \
        -keyout "$SCRATCH/$name.key" -out "$SCRATCH/$name.pem" 2>/dev/null
done
tls=(--tls-certificate "$SCRATCH/node.pem" --tls-key "$SCRATCH/node.key" --first-probe off)
export CURL_CA_BUNDLE=$SCRATCH/node.pem

# refused DESCRIPTION MESSAGE OPTION...
refused() {
    run "$SPMVD" --check-config "${tls[@]}" "${@:3}"
    check_matches "$1" "^1 spmvd: .*$2" "$status $stderr"
}
refused "a key that is missing" 'cannot read the TLS key' --tls-key "$SCRATCH/absent"
refused "the key of another certificate" 'do not match' --tls-key "$SCRATCH/other.key"
refused "a certificate that is not PEM" 'not a PEM certificate' --tls-certificate LICENSE
chmod 644 "$SCRATCH/node.key"
run "$SPMVD" --check-config "${tls[@]}"
check_matches "a key that is not private gets a warning" '^0 .*every user may read' "$status $stderr"
chmod 600 "$SCRATCH/node.key"

start_daemon "${tls[@]}" --listen 127.0.0.1:0
url=$(daemon_curl /v1/health | jq -r .url)
check_matches "with a certificate, TCP speaks HTTPS" '^https://127.0.0.1:' "$url"
expect "and on loopback still needs no token" 200 '.known == false' "$url/v1/caller"
run curl --silent --fail --max-time 20 --noproxy '*' "${url/https/http}/v1/caller"
check "plain HTTP is not served beside it" test "$status" -ne 0 -a -z "$stdout"
stop_daemon

if [[ ${1:-} != inside ]]; then
    skip "listening beyond loopback" "needs ip and a network namespace"
    exit
fi
ip address add 192.0.2.1/32 dev lo
start_daemon "${tls[@]}" --listen 0.0.0.0:7768 --allowed-hosts node.example
url=https://node.example:7768
reach=(--resolve node.example:7768:192.0.2.1)
signed=("${reach[@]}" --header "Authorization: Bearer $("$SPMV" token create 2>/dev/null)")
expect "beyond loopback a token is needed" 401 true "$url/v1/caller" "${reach[@]}"
expect "whatever Host claims" 401 true "$url/v1/caller" "${reach[@]}" --header 'Host: localhost'
expect "and from this host too" 401 true https://127.0.0.1:7768/v1/caller
expect "with one, a configured name is served" 200 .known "$url/v1/caller" "${signed[@]}" --header "Origin: $url"
expect "as is the address" 200 .known https://192.0.2.1:7768/v1/caller "${signed[@]}"
expect "and the host's own name" 200 .known "$url/v1/caller" "${signed[@]}" --header "Host: $HOSTNAME:7768"
expect "but no other" 403 true "$url/v1/caller" "${signed[@]}" --header 'Host: page.example'
expect "nor a page that came without TLS" 403 true "$url/v1/caller" "${signed[@]}" --header "Origin: ${url/https/http}"
expect "the Unix socket needs no token" 200 .known /v1/caller
check_json "spmv dashboard names the host, and no tunnel" \
    "(.url | startswith(\"https://$HOSTNAME:7768/#token=\")) and .ssh == null" "$("$SPMV" dashboard --json)"

open_routes=$(jq -r '.paths | to_entries[] | .key as $path | .value | keys[] | "\(ascii_upcase) \($path)"' "$OPENAPI" |
    grep ' /v1/\| /metrics' | while read -r method path; do
        code=$(curl --silent --max-time 20 --noproxy '*' "${reach[@]}" --request "$method" --output /dev/null \
            --write-out '%{http_code}' "$url${path/\{*\}/1}")
        [[ $code == 401 ]] || echo "$method $path"
    done)
check_equal "every route of the API needs a token" '' "$open_routes"
check "but the dashboard's page does not, since a browser asks for it without one" \
    curl --silent --fail --max-time 20 --noproxy '*' "${reach[@]}" "$url/"
stop_daemon

if command -v systemd-socket-activate >/dev/null && grep -qw systemd "$BUILD/optional"; then
    systemd-socket-activate --listen 192.0.2.1:7769 -E SPMVD_CONFIG "$SPMVD" --socket "$DAEMON_SOCKET" \
        --state "$DAEMON_STATE" >"$DAEMON_LOG" 2>&1 &
    DAEMON_PID=$!
    wait_until 10 grep -q Listening "$DAEMON_LOG"
    curl --silent --max-time 20 --noproxy '*' http://192.0.2.1:7769/v1/health >/dev/null
    stop_daemon
    check_matches "an inherited socket beyond loopback needs TLS too" '^1 .*needs a TLS certificate' "$? $(<"$DAEMON_LOG")"
else
    skip "an inherited socket beyond loopback" "needs systemd"
fi
