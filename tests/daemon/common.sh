# shellcheck shell=bash
# Shared by the daemon's test scripts.
# shellcheck source=tests/support/shell.sh
source tests/support/shell.sh
require curl jq

OPENAPI=$SCRATCH/openapi.json
"$SPMVD" --openapi >"$OPENAPI"

# ledger_of SCRIPT: where it lists the requests that succeeded, for tests/whole/coverage_test.sh.
ledger_of() {
    local name=${1#*tests/}
    realpath -m "$BUILD/tests/ledgers/${name//\//-}"
}
LEDGER=$(ledger_of "$0")
mkdir -p "${LEDGER%/*}"
: >"$LEDGER"

# write_grid SIDE FILE: a five-point stencil with varied values.
write_grid() {
    awk -v side="$1" 'BEGIN {
        n = side * side
        print "%%MatrixMarket matrix coordinate real general"
        print n, n, 5 * n - 4 * side
        for (i = 1; i <= n; i++) {
            if (i > side) print i, i - side, -1 - i / n
            if ((i - 1) % side) print i, i - 1, -1
            print i, i, 4 + i / n
            if (i % side) print i, i + 1, -1
            if (i <= n - side) print i, i + side, -1
        }
    }' >"$2"
}

# Later daemons run on one CPU, where a training's threads cannot spin against the machine's other work.
confine_daemon() {
    local cpu
    cpu=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
    printf '#!/bin/sh\nexec taskset -c %s "%s" "$@"\n' "$cpu" "$SPMVD" >"$SCRATCH/confined"
    chmod +x "$SCRATCH/confined"
    SPMVD=$SCRATCH/confined
}

# The URL that the daemon logged.
daemon_url() {
    grep -o 'http://[^ ]*$' "$DAEMON_LOG"
}

# expect DESCRIPTION STATUS JQ_CONDITION TARGET [CURL_OPTION...]: makes a request, over TCP if TARGET is a URL.
# The answer must have that status, meet the condition, and conform to openapi.json. It is left in $answer,
# and in $SCRATCH/answer. Of one that is not JSON, only the status and the content type are checked.
expect() {
    local description=$1 wanted=$2 condition=$3 target=$4 method code type faults
    shift 4
    local options=(--output "$SCRATCH/answer" --write-out '%{method} %{http_code} %{content_type}\n' "$@")
    : >"$SCRATCH/answer"
    if [[ $target == /* ]]; then
        daemon_curl "$target" "${options[@]}"
    else
        curl --silent --max-time 60 --noproxy '*' "${options[@]}" "$target"
    fi >"$SCRATCH/outcome"
    read -r method code type <"$SCRATCH/outcome"
    type=${type%%;*}
    answer=$(tr -d '\0' <"$SCRATCH/answer")
    local json=$answer
    [[ $type == application/json || $type == *+json ]] || json=null condition=true
    local path=${target#http*://*/}
    path=/${path#/}
    [[ $code != 2* ]] || echo "$method ${path%%\?*}" >>"$LEDGER"
    faults=$(jq -r --slurpfile api "$OPENAPI" --arg method "$method" --arg path "${path%%\?*}" \
        --arg code "$code" --arg type "$type" -f tests/daemon/conforms.jq <<<"$json" 2>&1)
    if [[ $code != "$wanted" || -n $faults ]]; then
        fail "$description" "status $code, wanted $wanted" "$faults" "$answer" "$(tail -n 20 "$DAEMON_LOG")"
    else
        check_json "$description" "($condition) and ($code < 300 or .status == $code)" "$json"
    fi
}

# expect_json DESCRIPTION STATUS JQ_CONDITION TARGET BODY [CURL_OPTION...]
expect_json() {
    expect "${@:1:4}" --header 'Content-Type: application/json' --data-binary "${@:5}"
}

# write_slow FILE: an edge list that unpacks to 16 GB, long enough in the reading to be caught in the act. It is
# nearly all comments, with an entry in each thousand bytes so that the reader does not give up on it.
write_slow() {
    yes "1 1$(printf '\n%%%.0s' {1..498})" | head -c 16000000 | gzip >"$SCRATCH/comments.gz"
    for _ in {1..1000}; do echo "$SCRATCH/comments.gz"; done | xargs cat >"$1"
}

# metric SERIES: its value.
metric() {
    daemon_curl /metrics | awk -v series="$1" '$1 == series { print $2 }'
}

# metric_is SERIES VALUE
metric_is() {
    [[ $(metric "$1") == "$2" ]]
}

# dial TEXT: connects to the daemon's TCP port as descriptor $line, and sends the text with printf's escapes.
dial() {
    local url
    url=$(daemon_url)
    exec {line}<>"/dev/tcp/127.0.0.1/${url##*:}"
    printf '%b' "$1" >&"$line"
}

# hear DESCRIPTOR: leaves in $heard all that comes until the daemon ends the connection, and closes it.
hear() {
    local descriptor=$1
    # shellcheck disable=SC2034
    heard=$(timeout 30 cat <&"$descriptor")
    exec {descriptor}<&-
}
