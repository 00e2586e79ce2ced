#!/usr/bin/env bash
# Runs the tests in a Windows build of Python, under Wine on x86-64 Linux.
#
#   tools/windows.sh FOLDER [PYTEST ARGUMENTS]
#
# FOLDER keeps the Wine prefix from one run to the next. Delete it to start afresh.
set -euo pipefail

mkdir -p "${1:?usage: tools/windows.sh FOLDER [PYTEST ARGUMENTS]}"
folder=$(realpath "$1")
shift
cd "$(dirname "$0")/.."

version=3.11 # Python 3.12 needs more of Windows than Wine 8 has.
host_python=${PYTHON:-python3}
drive=$folder/prefix/drive_c
environment=$drive/python
site_packages=$environment/Lib/site-packages

export WINEPREFIX=$folder/prefix
export WINEPATH='C:\python;C:\python\Scripts;C:\python\Library\bin'
export WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=' # Each of these would open a dialog and wait.
export LC_ALL=C.UTF-8                                 # Wine decodes file names by the locale.

# Python cannot start in Wine 8 unless its standard streams are pipes or a terminal.
windows() {
    true | wine "$@" 2>&1 | cat
}

# once NAME INPUTS runs the function NAME, unless it has already succeeded with the same INPUTS.
once() {
    if [ "$(cat "$folder/$1.done" 2>/dev/null)" != "$2" ]; then
        echo "${1//_/ }" >&2
        "$1"
        echo "$2" >"$folder/$1.done"
    fi
}

create_prefix() {
    wine winecfg -v win10 </dev/null >"$folder/winecfg.log" 2>&1
}

install_python() {
    rm -rf "$environment"
    micromamba create --yes --root-prefix "$folder/mamba" --prefix "$environment" \
        --platform win-64 --channel conda-forge "python=$version" pip
    # Pure Python packages arrive in the layout of the host.
    cp -r "$environment"/lib/python3.*/site-packages/. "$site_packages"
    rm -r "${environment:?}/lib"
    # Extensions written in Rust need ProcessPrng. Wine 8 only has an older function that takes the same arguments.
    echo "EXPORTS ProcessPrng=advapi32.SystemFunction036" >"$folder/random.def"
    ld -m i386pep --dll --entry 0 "$folder/random.def" --output "$environment/bcryptprimitives.dll"
}

install_requirements() {
    local full_version
    full_version=$(windows python -c 'import platform; print(platform.python_version(), end="")')
    # The host's pip downloads the wheels. It evaluates markers for the host, so the one for Windows is removed.
    sed -E "s/ ; .*'win32'.*//" requirements-dev.txt >"$folder/requirements.txt"
    "$host_python" -m pip install --quiet --upgrade --no-deps --no-compile --target "$site_packages" \
        --platform win_amd64 --python-version "$full_version" --only-binary :all: --requirement "$folder/requirements.txt"
}

# The tests run on drive C, where file names behave as on Windows. Changes that are not committed are copied too.
copy_checkout() {
    rm -rf "$drive/kwlsp"
    mkdir "$drive/kwlsp"
    git ls-files -z --cached --others --exclude-standard |
        tar --create --null --files-from - --ignore-failed-read | tar --extract --directory "$drive/kwlsp"
}

install_kwlsp() {
    windows python -m pip install --quiet --no-index --no-deps --no-build-isolation --editable 'C:\kwlsp'
}

for program in wine micromamba ld; do
    if ! command -v $program >/dev/null; then
        echo "The Windows tests need $program. Debian's packages are wine, wine64 and binutils; conda-forge has micromamba." >&2
        exit 1
    fi
done

once create_prefix win10
once install_python "$version"
once install_requirements "$version $(cksum <requirements-dev.txt)"
copy_checkout
once install_kwlsp "$version $(cksum <pyproject.toml)"

# Some tests need a second drive, which Wine maps through a symlink.
rm -rf "$folder/drive_p"
mkdir "$folder/drive_p"
ln -sfn "$folder/drive_p" "$WINEPREFIX/dosdevices/p:"
export KWLSP_TEST_DRIVE=P:

reference=$(realpath "${KWLSP_REFERENCE:-../shared}")
export KWLSP_REFERENCE=Z:$reference
export PYTHONPYCACHEPREFIX='C:\pycache' # Compiled modules outlive the copy of the checkout.
unset PYTHONDONTWRITEBYTECODE           # Without them, each server that a test starts takes seconds longer.
cd "$drive/kwlsp"
windows python -u -m pytest "$@"
