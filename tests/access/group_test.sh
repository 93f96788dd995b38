#!/bin/bash
# A token has the rights of admin_group only while its user is a member. The daemon has a directory of its own.
# shellcheck source=tests/daemon/common.sh
source tests/daemon/common.sh
if ((EUID != 0)) || ! unshare --mount setpriv --reuid 4321 --regid 4321 --clear-groups true 2>/dev/null; then
    skip "$0" "needs root, namespaces and setpriv"
    exit
fi

echo 'cy:x:4321:4321::/:/bin/false' >"$SCRATCH/passwd"
echo 'stewards:x:4320:cy' >"$SCRATCH/group"
printf '%s: files\n' passwd group >"$SCRATCH/nsswitch.conf"
cat >"$SCRATCH/apart" <<END
#!/usr/bin/env -S unshare --mount sh -e
for file in passwd group nsswitch.conf; do mount --bind "$SCRATCH/\$file" "/etc/\$file"; done
[ ! -d /run/nscd ] || mount -t tmpfs none /run/nscd
exec "$SPMVD" "\$@"
END
chmod 755 "$SCRATCH" "$SCRATCH/apart"
printf '[access]\nadmin_group = stewards\n' >"$SCRATCH/spmvd.conf"
SPMVD=$SCRATCH/apart start_daemon --first-probe off --listen 127.0.0.1:0 --config "$SCRATCH/spmvd.conf"
url=$(daemon_url)
token=$(setpriv --reuid 4321 --regid 4321 --groups 4320 curl --disable --silent --noproxy '*' --unix-socket "$DAEMON_SOCKET" \
    --header 'Content-Type: application/json' --data '{}' http://localhost/v1/tokens | jq -r .token)

# administers DESCRIPTION true|false
administers() {
    expect "$1" 200 ".user == 4321 and .administrator == $2" "$url/v1/caller" --header "Authorization: Bearer $token"
}
choice=$'{"current": null}'
head="PATCH /v1/models HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer $token\r\nConnection: close\r\n"
head+="Content-Type: application/json\r\nContent-Length: ${#choice}\r\n\r\n"

administers "a member's token is an administrator's" true
dial "$head$choice"
hear "$line"
check_contains "and may choose the model" 'HTTP/1.1 200' "$heard"

dial "$head"
echo 'stewards:x:4320:' >"$SCRATCH/group"
administers "leaving the group ends that at once" false
printf %s "$choice" >&"$line"
hear "$line"
check_contains "even for a request that had begun" 'HTTP/1.1 403' "$heard"
expect "the list says so" 200 '.tokens[0].administrator == false' '/v1/tokens?all'
expect "and the token lists no others" 403 true "$url/v1/tokens?all" --header "Authorization: Bearer $token"

echo 'cy:x:4321:4320::/:/bin/false' >"$SCRATCH/passwd"
administers "a primary group counts" true
: >"$SCRATCH/passwd"
administers "a user who has been removed is in none" false

echo 'cy:x:4321:4320::/:/bin/false' >"$SCRATCH/passwd"
printf '[access]\nadmin_group = 4399\n' >"$SCRATCH/spmvd.conf"
kill -s HUP "$DAEMON_PID"
wait_until 20 grep -q reloaded "$DAEMON_LOG"
administers "when another group administers, a token loses that right" false
