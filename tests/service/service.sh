#!/bin/bash
# Runs inside.sh in a container that has only what the packages say they depend on, and prints its results.
source tests/service/root.sh
((checks_failed == 0)) || exit

mkdir -p "$SCRATCH"/shared/tests/{service,support} "$SCRATCH/root"
cp "$BUILD"/deb/*.deb "$BUILD/tests/daemon/list_timings" "$SCRATCH/shared"
cp --parents tests/support/shell.sh tests/service/inside.sh "$SCRATCH/shared"
check "a program links the library" "${CC:-cc}" client/examples/poisson.c -Iclient/include \
    "$BUILD/deb/spmvd/build/lib/libspmvclient.so" -o "$SCRATCH/shared/poisson"
chmod -R a+rX "$SCRATCH/shared"
cp -a --reflink=auto "$cached_root/." "$SCRATCH/root"

cat >"$SCRATCH/root/etc/systemd/system/trial.service" <<END
[Unit]
Wants=multi-user.target
After=multi-user.target
SuccessAction=exit
FailureAction=exit

[Service]
Type=oneshot
WorkingDirectory=/shared
ExecStart=bash tests/service/inside.sh
StandardOutput=file:/shared/results
END
touch "$SCRATCH/shared/results"
run container_run "$SCRATCH/root" trial.service 240 --bind="$SCRATCH/shared:/shared"

while IFS= read -r line; do
    case $line in
    "ok "*) pass "${line#* - }" ;;
    "not ok "*) fail "${line#* - }" ;;
    1..*) ;;
    *) echo "# ${line#\#}" ;;
    esac
done <"$SCRATCH/shared/results"
check_status "the container ends well" 0
