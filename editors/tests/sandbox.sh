# Sourced by the terminal editors' tests: fresh projects in $WORK/project and $WORK/bookless, and none of the user's settings.
set -eu
EDITORS_SOURCE=$(cd "$(dirname "$0")/.." && pwd)
WORK=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$WORK"' EXIT
sh "$EDITORS_SOURCE/tests/project.sh" "$WORK/project"
mkdir "$WORK/bin" "$WORK/bookless" "$WORK/config"
echo 'class Warehouse: ...' >"$WORK/bookless/stock.py"
printf 'from stock import Warehouse\n\ndepot = Warehouse()\n' >"$WORK/bookless/main.py"
echo 'source-navigation = true' >"$WORK/bookless/kwlsp.toml"
ln -s "$KWLSP" "$WORK/bin/kwlsp"
export WORK EDITORS_SOURCE PATH="$WORK/bin:$PATH" KWLSP_CACHE_DIR="$WORK/index"
export XDG_CONFIG_HOME="$WORK/config" XDG_DATA_HOME="$WORK/data" XDG_STATE_HOME="$WORK/state" XDG_CACHE_HOME="$WORK/cache"
