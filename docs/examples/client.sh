#!/bin/sh
# A contest client in curl, which always checks or calls: sh client.sh http://127.0.0.1:8000 NAME GAME_ID
server=$1 name=$2 game_id=$3

call() {
    path=$1
    shift
    curl -s "$server$path" --data-urlencode "name=$name" --data-urlencode "game_id=$game_id" \
        -d "player_key=$key" "$@"
}
field() { printf '%s' "$reply" | sed -n "s/.*[{,]\"$1\":\"\{0,1\}\([^\",}]*\).*/\1/p"; }

reply=$(call /registration)
key=$(field player_key)
[ -n "$key" ] || { echo "$reply" >&2; exit 1; }

until [ "$(field game_over)" = true ]; do
    sleep 0.1
    reply=$(call /game_state --get)
    if [ "$(field play)" = true ]; then
        if [ "$(field replacement)" = true ]; then action=replacement
        elif [ "$(field bet)" = "$(field min_bet)" ]; then action=check
        else action=call
        fi
        call /player -d "player_action=$action" >/dev/null
    fi
done
echo "$reply"
