#!/bin/sh
. "$(dirname "$0")/sandbox.sh"
cp -r "$EDITORS_SOURCE/nvim" "$WORK/plugin"
cd "$WORK/project"
nvim --clean -n --headless -l "$EDITORS_SOURCE/tests/nvim.lua" || { cat "$XDG_STATE_HOME"/nvim*/lsp.log; exit 1; }
