#!/bin/sh
# Emacs with the client $1, which is Eglot or lsp-mode.
. "$(dirname "$0")/sandbox.sh"
cp "$EDITORS_SOURCE/emacs/kwlsp.el" "$WORK"
emacs -Q --batch --eval '(setq byte-compile-error-on-warn t)' -f batch-byte-compile "$WORK/kwlsp.el"
cd "$WORK/project"
CLIENT=$1 HOME=$XDG_CONFIG_HOME LC_ALL=C.UTF-8 emacs --batch --eval '(setq native-comp-deferred-compilation nil)' \
    -f package-initialize -L "$WORK" -l "$EDITORS_SOURCE/tests/emacs.el"
