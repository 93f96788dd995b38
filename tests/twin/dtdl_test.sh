#!/bin/bash
# The DTDL export, before Microsoft's parser.
# shellcheck source=tests/support/shell.sh
source tests/support/shell.sh
require node jq
if [[ ! -d tests/node_modules/@azure/dtdl-parser ]]; then
    skip "DTDL" "Microsoft's parser is not installed; 'make node-modules' installs it"
    exit
fi

judge() { run node tests/twin/check_dtdl.js "$SCRATCH/models.json" "$SCRATCH/graph.json"; }

# accepted DESCRIPTION [OPTION...]
accepted() {
    "$SPMV" machine --dtdl "${@:2}" >"$SCRATCH/models.json"
    "$SPMV" machine --dtdl-graph "${@:2}" >"$SCRATCH/graph.json"
    judge
    check_equal "$1" "$("$SPMV" machine --json "${@:2}" | jq '.topology | length')" "$stdout$stderr"
}

accepted "this host is accepted"
HWLOC_SYNTHETIC='pack:2 numa:4 l3:2 l2:8 l1d:1 core:1 pu:2' accepted "so are 256 threads"
check_json "each of which is an instance" \
    '[.digitalTwinsGraph.digitalTwins[] | select(any(.[] | objects | .[]; endswith(":cpu;1")))] | length == 256' \
    "$(<"$SCRATCH/graph.json")"
HWLOC_XMLFILE=tests/twin/topologies/devices.xml accepted "and devices"
HWLOC_XMLFILE=tests/twin/topologies/hybrid.xml accepted "and hybrid cores"
jq '.name = "7 odd-näme.__"' profiler/machine/twin/sheets/a64fx.json >"$SCRATCH/odd.json"
accepted "and a data sheet whose name is no DTMI" --machine "$SCRATCH/odd.json"
check_json "whose values keep their basis" '.digitalTwinsGraph.digitalTwins[0] |
    .total_bandwidth == 1024e9 and .basis.total_bandwidth == "stated" and .basis.latency == "estimated"' \
    "$(<"$SCRATCH/graph.json")"

sed -i 's/"byte"/"gigabyte"/' "$SCRATCH/models.json" "$SCRATCH/graph.json"
judge
check_status "the parser refuses a unit that DTDL lacks" 1
