#!/bin/sh
# Installs what the editor tests run: code-server (with its Node), Neovim and Helix from conda-forge
# into the folder $1, the oldest supported Neovim beside it, and Chromium, tmux, Emacs and Vim from Debian.
# Whatever is there already is kept.
set -eu
folder=$1

fail() {
    echo "The editor tests need $1" >&2
    exit 1
}

from_debian() {
    missing=
    for package in "$@"; do
        dpkg-query --showformat '${Status}' --show "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    { [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; } || fail "these Debian packages:$missing"
    apt-get update -qq
    # shellcheck disable=SC2086 # a list of words
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        -o Dpkg::Options::=--force-unsafe-io $missing >/dev/null
}

# from_conda_forge FOLDER PACKAGES
from_conda_forge() {
    [ "$(cat "$1/installed" 2>/dev/null)" != "$2" ] || return 0
    command -v micromamba >/dev/null || fail "micromamba, to install $2 from conda-forge."
    # shellcheck disable=SC2086
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge $2
    echo "$2" >"$1/installed"
}

emacs='emacs-nox'
! command -v emacs >/dev/null || emacs=
# shellcheck disable=SC2086
from_debian chromium-headless-shell fonts-dejavu-core tmux $emacs elpa-eglot elpa-markdown-mode vim vim-ale &
debian=$!
from_conda_forge "$folder" "code-server=4.114 nvim=0.12 helix=25.07"
from_conda_forge "$folder-nvim-0.11" "nvim=0.11"
wait $debian
