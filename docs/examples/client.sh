#!/bin/sh
# A contest client in curl, which always checks or calls.
if [ $# -lt 3 ] || [ $# -gt 4 ]; then
    echo "usage: sh client.sh SERVER NAME GAME_ID [KEY]" >&2
    exit 2
fi
server=$(printf '%s' "$1" | sed -E 's#(/registration|/docs)?/*$##') name=$2 game_id=$3 key=$4

# Sets $reply. It fails if it is worth another try, and exits if it is not.
call() {
    path=$1
    shift
    reply=$(curl -s -m 10 -w '%{http_code}' "$server$path" --data-urlencode "name=$name" \
        --data-urlencode "game_id=$game_id" --data-urlencode "player_key=$key" "$@")
    status=${reply#"${reply%???}"} reply=${reply%???}
    case $status in
        200) return 0 ;;
        000 | 408 | 429 | 5??) echo "No answer from $server ($status). Trying again." >&2 ;;
        *) printf '%s\n' "$reply" >&2; exit 1 ;;
    esac
    sleep 1
    reply=
    return 1
}
field() { printf '%s' "$reply" | sed -n "s/.*[{,]\"$1\":\"\{0,1\}\([^\",}]*\).*/\1/p"; }

if [ -z "$key" ]; then
    until call /registration; do :; done
    key=$(field player_key)
    [ -n "$key" ] || { printf '%s\n' "$reply" >&2; exit 1; }
fi
echo "To carry on after a restart, add this key: $key"

until call /game_state --get && [ "$(field game_over)" = true ]; do
    if [ "$(field play)" = true ]; then
        if [ "$(field replacement)" = true ]; then action=replacement
        elif [ "$(field bet)" = "$(field min_bet)" ]; then action=check
        else action=call
        fi
        call /player -d "player_action=$action" &&
            case $reply in *'was received."'*) ;; *) printf '%s: %s\n' "$action" "$reply" ;; esac
    fi
    sleep 0.1
done
printf '%s\n' "$reply"
