#!/bin/bash
# Makes the container's root folder, $cached_root, unless it is there already.
source tests/support/shell.sh
source tests/service/container.sh

obstacle=$(container_obstacle)
if [[ -n $obstacle ]]; then
    skip "the service in a container" "$obstacle"
    exit
fi

cached_root=$BUILD/service/root
mapfile -t depends < <(for package in "$BUILD"/deb/*.deb; do dpkg-deb --field "$package" Depends; done |
    tr ',' '\n' | awk '$1 !~ /spmv/ { print $1 }' | sort -u)
check "there is a root folder" container_root "$cached_root" systemd dbus libpam-systemd curl jq "${depends[@]}"
