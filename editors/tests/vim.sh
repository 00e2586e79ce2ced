#!/bin/sh
# Vim with ALE, or with the copy of vim-lsp in the folder $1.
. "$(dirname "$0")/sandbox.sh"
export CLIENT=ALE CLIENT_FOLDER=/usr/share/vim-ale
[ $# = 0 ] || CLIENT=vim-lsp CLIENT_FOLDER=$1
cd "$WORK/project"
# Vim ends when its input does, so it reads a pipe that stays open.
mkfifo "$WORK/keys"
status=0
HOME=$XDG_CONFIG_HOME TERM=dumb vim --not-a-term -i NONE -u "$EDITORS_SOURCE/tests/vim.vim" <>"$WORK/keys" >/dev/null || status=$?
cat "$WORK/report"
exit $status
