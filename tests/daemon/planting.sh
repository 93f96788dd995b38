# shellcheck shell=bash
# Samples from a machine on which one kernel is always several times faster than the cost model expects, and than
# any other. They give a model without measuring a speed.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh

grid=$SCRATCH/grid.mtx
write_grid 60 "$grid"
description=$("$SPMV" info --all --json "$grid")

# Once a daemon runs. It asks anonymously if it can, which leaves no history.
prepare_planting() {
    local url
    url=$(daemon_url)
    expect_json "advice is an estimate" 200 '.model == null and .recommendation.source == "estimate"' \
        "$url/v1/recommend?threads=1" "$description"
    usual_seconds=$(jq .baseline_seconds <<<"$answer")
    timings=$("$SPMV" kernels --threads 1 "$grid" | "$BUILD/tests/daemon/list_timings")
    favourite=$(jq 'first(.[].kernel | select(startswith("csr/unrolled/")))' <<<"$timings")
}

# report NUMBER: timings of a matrix with that fingerprint.
report() {
    jq --argjson timings "$timings" --argjson favourite "$favourite" --argjson usual "$usual_seconds" \
        --arg fingerprint "$(printf %016x "$1")" \
        '. + {$fingerprint, share: {threads: 1}, timings: $timings | map(.seconds = $usual / if .kernel == $favourite then 4 else 1 end)}' \
        <<<"$description"
}
plant() { daemon_curl /v1/timings -H 'Content-Type: application/json' -d "$(report "$1")" >/dev/null; }
