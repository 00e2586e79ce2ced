#!/bin/sh
# Helix in tmux, with the languages.toml that the docs give.
. "$(dirname "$0")/sandbox.sh"
mkdir -p "$XDG_CONFIG_HOME/helix"
# This takes the example for Python out of its comment.
sed -E 's/^# (\[|[a-z-]+ =)/\1/' "$EDITORS_SOURCE/helix/languages.toml" >"$XDG_CONFIG_HOME/helix/languages.toml"
terminal() { tmux -u -f /dev/null -S "$WORK/tmux" "$@"; }
trap 'terminal kill-server; rm -rf "$WORK"' EXIT

# see WHAT TEXT [KEY...]: presses the keys until the screen shows the text. Helix drops keys that come before its server.
see() {
    what=$1 text=$2
    shift 2
    for attempt in $(seq 0 599); do
        # Escape closes what the last attempt opened. Sent together with a key, it would mean Alt.
        [ $# = 0 ] || [ $((attempt % 20)) != 0 ] || terminal send-keys Escape
        [ $# = 0 ] || [ $((attempt % 20)) != 2 ] || terminal send-keys "$@"
        if terminal capture-pane -p | grep -qF "$text"; then
            echo "✔ Helix: $what"
            return
        fi
        sleep 0.1
    done
    echo "✖ Helix: $what: never saw '$text'"
    terminal capture-pane -p
    cat "$XDG_CACHE_HOME/helix/helix.log"
    exit 1
}

# search WHAT TEXT QUERY
search() {
    see "$1 opens" " kind " Space S
    terminal send-keys -l "$3"
    see "$1" "$2"
}

echo '- **`total_price`**: [about](./nowhere.md)' >>"$WORK/project/docs/shop/cart.py_kw.md"
terminal new-session -d -x 140 -y 40 -c "$WORK/project" hx docs/shop/cart.py_kw.md:13:8
see "a broken link is marked" "● 1"
see "hover" "Holds items until they are paid for." Space k
see "definition" "class ShoppingCart:" g d
see "the declaration's file is open" "return 0"
search "symbol search" BankDepositPlan bdp

terminal respawn-pane -k -c "$WORK/bookless" hx main.py:3:10
see "a source file with no book opens" "depot = Warehouse()"
see "definition from there" "class Warehouse" g d
search "symbol search from there" "1/1" Wareh
