#!/bin/bash
# Real users on one daemon: none can see, change or poison what is another's, on the socket or with a token.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh
if ((EUID != 0)) || ! setpriv --reuid 4301 --regid 4301 --clear-groups true 2>/dev/null; then
    skip "$0" "needs root and setpriv"
    exit
fi

require taskset

# Ada and Bob are users. Cy and Di are administrators, through group 4300.
declare -A ids=([root]=0 [ada]=4301 [bob]=4302 [cy]=4303 [di]=4304) tokens=()
who=root

# as NAME COMMAND...: every curl and spmv in the command runs as that user.
as() {
    local who=$1
    "${@:2}"
}
become() {
    local groups=--clear-groups
    [[ $who != cy && $who != di ]] || groups=--groups=4300
    setpriv --reuid "${ids[$who]}" --regid "${ids[$who]}" "$groups" "$@"
}
curl() { become curl --disable "$@"; }
spmv() { become "$SCRATCH/spmv" "$@"; }

# with NAME DESCRIPTION STATUS JQ_CONDITION ROUTE [CURL_OPTION...]: over TCP, with that user's token.
with() {
    expect "${@:2:3}" "$url$5" --header "Authorization: Bearer ${tokens[$1]}" "${@:6}"
}

grid=$SCRATCH/ada-secret.mtx
write_grid 30 "$grid"
chmod 755 "$SCRATCH"
chmod 644 "$grid"
install -m 755 "$SPMV" "$SCRATCH/spmv"
install -m 666 /dev/null "$SCRATCH/answer"
# So that callers on the socket and on TCP have the same share of the machine.
taskset --cpu-list --pid "$(awk -F '[-,\t]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)" $$ >/dev/null
start_daemon --listen 127.0.0.1:0 --first-probe off --admin-group 4300
url=$(daemon_url)
json=(--header 'Content-Type: application/json' --data-binary)
for name in ada bob cy; do tokens[$name]=$(as "$name" spmv token create --label "$name-label" 2>/dev/null); done

as ada expect "a user is known by the kernel's word" 200 '.user == 4301 and .name == null and (.administrator | not)' /v1/caller
with ada "and by their token, whoever sends it" 200 '.user == 4301 and (.administrator | not)' /v1/caller
as ada expect_json "a user cannot ask for an administrator's token" 201 '.administrator | not' /v1/tokens \
    '{"administrator": true}'
as ada expect_json "or another user's" 422 true /v1/tokens '{"user": 0}'
with cy "a member whom the directory does not know has an ordinary token" 200 '.user == 4303 and (.administrator | not)' /v1/caller
as bob expect "a user lists only their own tokens" 200 '[.tokens[].user] == [4302]' /v1/tokens
as bob expect "and may not list all" 403 true '/v1/tokens?all'
as bob expect "or revoke another's" 404 true /v1/tokens/1 -X DELETE
as cy expect "an administrator may list all" 200 '[.tokens[].user] == [4301, 4302, 4303, 4301]' '/v1/tokens?all'
as cy expect "and revoke anyone's" 200 '.user == 4301' /v1/tokens/4 -X DELETE
check "no user can read the state" as ada become test ! -r "$DAEMON_STATE/spmvd.db" -a ! -r "$DAEMON_STATE"

description=$("$SPMV" info --json "$grid")
report() {
    jq --argjson seconds "$1" '. + {timings: [{kernel: "csr/plain", revision: 1, threads: 1, seconds: $seconds,
        setup_seconds: 0, extra_bytes: 0}]}' <<<"$description"
}
as ada expect_json "Ada's timings teach the model nothing" 200 '.stored == 1 and (.kept_for_training | not)' \
    /v1/timings "$(report 5)"
for name in bob root; do
    as "$name" expect_json "and do not serve $name" 200 '.remembered | not' /v1/recommend "$description"
done
expect_json "or a stranger" 200 '.remembered | not' "$url/v1/recommend" "$description"
with bob "Bob's timings for the same matrix teach nothing either" 200 '.kept_for_training | not' /v1/timings \
    "${json[@]}" "$(report 9 | jq '. + {user: 4301, user_id: 4301}')"
as ada expect_json "and leave Ada's alone" 200 '.remembered and .baseline_seconds == 5' /v1/recommend "$description"
with ada "which her token reaches too" 200 '.baseline_seconds == 5' /v1/recommend "${json[@]}" "$description"

as ada spmv advise --quiet "$grid" >/dev/null
as ada spmv observe --label ada-secret -- true >/dev/null 2>&1
as ada expect "Ada has a matrix" 200 '.total == 1 and (.matrices[0].name | test("ada-secret"))' /v1/matrices
matrix=$(jq '.matrices[0].id' <<<"$answer")
as ada expect "decisions" 200 '.total > 0' /v1/decisions
decision=$(jq '.decisions[0].id' <<<"$answer")
as ada expect "and an observed run" 200 '.total == 1 and (tostring | test("ada-secret"))' /v1/observations
observation=$(jq '.observations[0].id' <<<"$answer")
records() { for route in matrices decisions observations; do as ada daemon_curl "/v1/$route"; done; }
before=$(records)

for name in bob cy root; do
    for route in "decisions/$decision" "observations/$observation"; do
        as "$name" expect "$name cannot read her $route" 404 true "/v1/$route"
    done
    for route in "matrices/$matrix" "decisions/$decision" "observations/$observation"; do
        as "$name" expect "or delete her $route" 404 true "/v1/$route" -X DELETE
    done
done
as bob expect "nor list by her matrix" 200 '.total == 0' "/v1/decisions?matrix=$matrix"
with bob "nor read with a token" 404 true "/v1/decisions/$decision"

as cy expect "Cy keeps a file for a job" 201 true '/v1/uploads?name=cy-secret' --data-binary "@$grid"
upload=$(jq -r .id <<<"$answer")
job="{\"kind\": \"bench\", \"uploads\": [\"$upload\"], \"kernels\": [\"csr/plain\"]}"
as di expect "another administrator cannot withdraw it" 404 true "/v1/uploads/$upload" -X DELETE
as di expect_json "or use it" 422 '.detail | test("of yours")' /v1/jobs "$job"
as cy expect_json "Cy can" 202 '.id == 1' /v1/jobs "$job"
has_ended() { [[ $(daemon_curl /v1/jobs/1 | jq -r .state) != running ]]; }
wait_until 60 has_ended
as cy expect "and sees the job whole" 200 '.results and (tostring | test("cy-secret"))' /v1/jobs/1
as bob expect "others see only that it ran" 200 '[.settings, .results, .uploads] == [null, null, null]' /v1/jobs/1

# Whatever routes there are: all that can be read, in each form, with the first ids.
everything() {
    local path targets=()
    for path in $(jq -r '.paths | to_entries[] | select(.value.get) | .key' "$OPENAPI" | grep -v '^/web\|^/dashboard\|examples'); do
        targets+=("${path/\{*\}/[1-4]}" "${path/\{*\}/1}?search=secret" "${path/\{*\}/1}?format=csv")
    done
    curl --silent --max-time 60 --noproxy '*' --unix-socket "$DAEMON_SOCKET" "${targets[@]/#/http://localhost}"
}
secrets() { as "$1" everything | grep -ao '\(ada\|bob\|cy\)-\(secret\|label\)' | sort -u | xargs; }
check_equal "of all that can be read, Ada finds her own names" 'ada-label ada-secret' "$(secrets ada)"
check_equal "Bob only his" bob-label "$(secrets bob)"
check_equal "and an administrator none" '' "$(secrets di)"
check_equal "nor are names of matrices in the log" '' "$(grep secret "$DAEMON_LOG")"

as bob expect "Bob forgets his history" 200 '.deleted > 0' /v1/history -X DELETE
check_equal "after all of which Ada's is as it was" "$before" "$(records)"
as ada expect_json "and so are her timings" 200 '.baseline_seconds == 5' /v1/recommend "$description"

# A route that changes anything but the caller's own records is for administrators. A new one must be put here
# on purpose.
allowed() {
    local method path
    jq -r '.paths | to_entries[] | .key as $path | .value | keys[] | select(. != "get") | "\(ascii_upcase) \($path)"' "$OPENAPI" |
        sort | while read -r method path; do
        [[ $(curl --silent --max-time 60 --noproxy '*' --request "$method" --output /dev/null --write-out '%{http_code}' \
            "${@:2}" "$1${path/\{*\}/999}") == 40[13] ]] || echo "${path#/v1/}"
    done | cut -d / -f 1 | sort -u | xargs
}
own='decisions describe explain history matrices observations partitions recommend reorder scaling timings tokens'
check_equal "what a user may send" "$own" "$(as bob allowed http://localhost --unix-socket "$DAEMON_SOCKET")"
check_equal "what their token may" "$own" "$(allowed "$url" --header "Authorization: Bearer ${tokens[bob]}")"
check_equal "what a stranger may" 'describe recommend reorder' "$(allowed "$url")"
