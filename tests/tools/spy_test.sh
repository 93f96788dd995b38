#!/bin/bash
# spmv spy.
source tests/support/shell.sh
source tests/tools/matrices.sh
require jq
cd "$SCRATCH" || exit
unset COLUMNS NO_COLOR

run "$SPMV" spy "$TANGLED" --orderings none,rcm
check_equal "in the C locale, panels are ASCII and side by side" "4 x 4 with 6 entries in float64
none        rcm
+--------+  +--------+
|      ##|  |  ##    |
|    ####|  |##  ##  |
|  ##    |  |  ##  ##|
|####    |  |    ##  |
+--------+  +--------+
an entry:  # 1" "$stdout"

for columns in 40 80 133; do
    run env COLUMNS=$columns "$SPMV" spy "$BAND" --orderings none,rcm,degree,gray,rabbit
    check_equal "five panels fit $columns columns" "5 0" \
        "$(grep -oE '\+-+\+' <<<"$stdout" | awk 'END { print NR / 2 }') $(grep -cE "^[+|].{$columns}" <<<"$stdout")"
done

if [[ $(LC_ALL=C.UTF-8 locale charmap 2>/dev/null) == UTF-8 ]]; then
    run env LC_ALL=C.UTF-8 "$SPMV" spy "$BAND"
    check_contains "UTF-8 has block characters" "█" "$stdout"
    check_equal "and a pipe gets no colour codes" 0 "$(grep -c $'\033' <<<"$stdout")"
    if command -v script >/dev/null; then
        on_terminal() {
            env LC_ALL=C.UTF-8 TERM=xterm SHELL=/bin/sh "$@" script -qc "'$SPMV' spy '$BAND'" /dev/null </dev/null
        }
        check_contains "a terminal does" $'\033[38;5;' "$(on_terminal)"
        check_equal "unless NO_COLOR is set" 0 "$(on_terminal NO_COLOR=1 | grep -c $'\033')"
    else
        skip "colour on a terminal" "script is not installed"
    fi
else
    skip "block characters" "there is no C.UTF-8 locale"
fi

run "$SPMV" spy "$BAND" --size 4 --json
check_json "JSON has the counts" \
    '.cell_side == 500 and .panels[0].counts == [[1498,1,0,0], [1,1498,1,0], [0,1,1498,1], [0,0,1,1498]]' "$stdout"

check "a PNG is written" "$SPMV" spy "$BAND" --orderings "none,rcm$(outside_orderings)" --output band.png --size 64
check_equal "with its signature" PNG "$(head -c 4 band.png | tail -c 3)"
check "an SVG is written" "$SPMV" spy "$BAND" --orderings none,rcm --output band.svg --size 64
check_matches "with labels and a legend" '^<svg .*>none<.*>rcm<.*>entries in each 63 x 63 cell<.*</svg>$' "$(<band.svg)"
check_equal "and cells that are a whole PNG" IEND \
    "$(grep -om 1 'base64,[^"]*' band.svg | cut -d , -f 2 | base64 -d | tail -c 8 | head -c 4)"
for matrix in "$EMPTY" "$WIDE" "$COMPLEX"; do
    check "${matrix##*/} is drawn as text" "$SPMV" spy "$matrix" --orderings none,gray
    check "and as the smallest picture" "$SPMV" spy "$matrix" --orderings none,gray --output odd.png --size 4
done

refused 1 "square matrix" spy "$WIDE" --orderings none,rcm
refused 2 ".png or .svg" spy "$BAND" --output band.jpg
refused 2 "empty item" spy "$BAND" --orderings rcm,
refused 2 "from 4 to 4096" spy "$BAND" --size 100000
refused 1 "absent/band.png" spy "$BAND" --output absent/band.png
