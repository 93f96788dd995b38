#!/bin/bash
# Every operation of the OpenAPI document has had a successful answer held to it by `expect`. This reads the
# ledgers of the other scripts, and runs those that have left none with this build.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh

# defaults_test.sh covers /tmp with a mount, and with it the ledger of a build that lies there.
ledgers=()
while read -r script; do
    ledgers+=("$(ledger_of "$script")")
    [[ ${ledgers[-1]} -nt $SPMVD ]] || check "$script passes" bash "$script" </dev/null
done < <(grep -lE '^ *expect(_json)? "' tests/*/*_test.sh | grep -v /defaults_test)

# Of the document on standard input.
unexercised() {
    jq -r --rawfile seen <(cat "${ledgers[@]}") '.paths | to_entries[] | .key as $path
        | (.value | to_entries[] | select(.value | objects.responses).key | ascii_upcase) + " " + $path
        | gsub("{[a-z]+}"; "[^/]+") as $pattern
        | select(any($seen | split("\n")[]; test("^\($pattern)$")) | not)'
}

check_equal "every operation is exercised" '' "$(unexercised <"$OPENAPI")"
check_equal "one that is not would be found" 'PUT /v1/health' \
    "$(unexercised <<<'{"paths": {"/v1/health": {"get": {"responses": {}}, "put": {"responses": {}}}}}')"
