#!/bin/bash
# --server, against daemons and a stand-in on loopback.
# shellcheck source=tests/fleet/common.sh
source tests/fleet/common.sh
require openssl python3

# fails DESCRIPTION STATUS MESSAGE ARGUMENT...: and prints no result.
fails() {
    run "$SPMV" "${@:4}"
    check_matches "$1" "^$2 spmv: .*$3" "$status $stdout$stderr"
}
for url in http://node.invalid http://127.0.0.1.invalid http://localhost.invalid:1; do
    fails "$url would see a token in clear" 2 'needs https' status --server "$url"
done
for url in 127.0.0.1:1 file:///dev/null http://127.0.0.1:1@node.invalid 'http://127.0.0.1:1/#token=x' ''; do
    fails "'$url' is no server's URL" 2 "URL is https" status --server "$url"
done
fails "a token is for a server" 1 'need --server' status --token-file /dev/null
if ! grep -qw curl "$BUILD/optional"; then
    fails "a build without libcurl says so" 1 'without libcurl' status --server http://127.0.0.1:1
    exit
fi

for name in node other; do
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=node \
        -addext subjectAltName=IP:127.0.0.1 -keyout "$SCRATCH/$name.key" -out "$SCRATCH/$name.pem" 2>/dev/null
done
become big --tls-certificate "$SCRATCH/node.pem" --tls-key "$SCRATCH/node.key"
url=$(daemon_curl /v1/health | jq -r .url)
"$SPMV" token create >"$SCRATCH/token" 2>/dev/null
SPMV_SOCKET=none

fails "an unknown certificate is refused" 1 'certificate.*--ca-file' status --server "$url"
fails "also beside a trusted one" 1 certificate status --server "$url" --ca-file "$SCRATCH/other.pem"
fails "and one for another name" 1 "no answer.*name" status --server "${url/127.0.0.1/localhost}" --ca-file "$SCRATCH/node.pem"
check_json "a trusted one is taken, with a token from a file" '.scope == "server" and .caller.administrator and .machine.cpus == 15' \
    "$("$SPMV" status --json --server "$url/" --ca-file "$SCRATCH/node.pem" --token-file "$SCRATCH/token")"

export SPMV_SERVER=$url SPMV_CA_FILE=$SCRATCH/node.pem
fails "with no token, the message says how to give one" 1 SPMV_TOKEN model
SPMV_TOKEN=spmv_1_0 fails "a wrong token is an error" 1 token advise "$grid"
SPMV_TOKEN=$'a\r\nHost: b' fails "a token cannot add a header" 1 'just a token' status
printf '\xef\xbb\xbf%s\r\n\r\n' "$(<"$SCRATCH/token")" >"$SCRATCH/edited"
SPMV_TOKEN_FILE=$SCRATCH/edited check "a token's file may come from any editor" "$SPMV" model
SPMV_TOKEN=$(<"$SCRATCH/token")
export SPMV_TOKEN

check_contains "advice is for the server's CPUs" "up to 15 threads" "$("$SPMV" advise "$grid" 2>&1)"
check_contains "so is an explanation" '"threads": 15' "$("$SPMV" explain "$grid" --json --quiet)"
check_json "the machine is the server's" '.cpus == 15 and .origin == "host"' "$("$SPMV" machine --json)"
check_json "an upload arrives" '.new_samples == 24' "$("$SPMV" import - --name node7 --json <"$FIXTURE")"
echo nonsense >"$SCRATCH/nonsense"
fails "a refused one is called by its own name" 1 "cannot import $SCRATCH/nonsense: [^u]" import "$SCRATCH/nonsense"
SPMV_TOKEN='' fails "a stranger's is refused before it is read" 1 SPMV_TOKEN import /dev/zero
check_equal "and a download, as over the socket" "$(daemon_curl '/v1/export?machine=node7' | sed '1d; $d' | cksum)" \
    "$("$SPMV" export - --machine node7 --quiet | sed '1d; $d' | cksum)"
check_json "its machines are ranked" '.machines | length == 2' "$(advice --machine all)"
check_contains "history is kept there" grid.mtx "$("$SPMV" history --csv)"
"$SPMV" partition "$grid" --parts 2 --objective blocks >/dev/null
check_contains "and partitions" grid.mtx "$("$SPMV" partitions)"
check "a machine is deleted there" "$SPMV" machine delete node7
fails "a refusal gives the daemon's reason" 1 "no machine named 'node7'" export "$SCRATCH/out" --machine node7
fails "this host's timings are not for another kind of machine" 1 'another kind of machine' bench "$grid"

become login
SPMV_SERVER=$(daemon_url)
SPMV_TOKEN=$(SPMV_SERVER='' "$SPMV" token create 2>/dev/null)
check_contains "but a like one is asked" "daemon at $SPMV_SERVER" "$("$SPMV" bench "$grid" --kernel csr/plain --threads 1 2>&1)"

python3 tests/fleet/stand_in.py >"$SCRATCH/asked" 2>/dev/null &
stop_at_exit $!
wait_until 30 test -s "$SCRATCH/asked"
stand_in=http://127.0.0.1:$(<"$SCRATCH/asked")
http_proxy=$stand_in all_proxy=$stand_in no_proxy='' NO_PROXY='' check "no proxy sees a token for loopback" "$SPMV" model
fails "a redirect is not followed" 1 redirect model --server "$stand_in/moved"
check_equal "so the stand-in has had one request" /moved/v1/models "$(tail -n +2 "$SCRATCH/asked")"
fails "a download that is cut short fails" 1 'no answer' export "$SCRATCH/out" --server "$stand_in/cut"
check "and leaves no file" test ! -e "$SCRATCH/out"
check_equal "a proxy may send it in chunks" 0123456789ab "$("$SPMV" export - --quiet --server "$stand_in/chunked")"
fails "but not without the last" 1 'no answer' export "$SCRATCH/out" --server "$stand_in/chunked-cut"
https_proxy=$stand_in no_proxy='' NO_PROXY='' fails "a proxy's refusal is told" 1 'no answer.*403' model --server https://node.invalid
check_equal "and it was asked for a tunnel" 'CONNECT node.invalid:443' "$(tail -n 1 "$SCRATCH/asked")"

# This host's daemon runs, and must not stand in.
for command in "advise $grid" "explain $grid" "bench $grid" "partition $grid --parts 2 --objective blocks" evaluate status \
    machine 'machine list' probe model train history observations monitor 'token list' 'observe true'; do
    read -ra words <<<"$command"
    SPMV_SERVER=$stand_in/cut fails "${words[0]} does not go on without its server" 1 'no answer' "${words[@]}"
done
fails "nor with one that is no daemon" 1 'as a daemon does' advise "$grid" --server "$stand_in"
