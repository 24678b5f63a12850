# Sourced by the other scripts, with $root set. Defines `prepare`, which leaves .venv's programs in $bin.

find_python() {
    # A Python that can make environments comes first; environment.py explains one that cannot.
    for modules in "sys, ensurepip" "sys"; do
        for python in ${PYTHON:+"$PYTHON"} python3 python python3.15 python3.14 python3.13 python3.12 python3.11; do
            if "$python" -I -c "import $modules; sys.exit(sys.version_info < (3, 11))" >/dev/null 2>&1; then
                return
            fi
            if [ -n "${PYTHON:-}" ]; then
                break
            fi
        done
    done
    if [ -n "${PYTHON:-}" ]; then
        echo "PYTHON is set to $PYTHON, which is not Python 3.11 or later. Change it or unset it." >&2
    else
        echo "Playtable needs Python 3.11 or later, and there is none on PATH." >&2
        echo "Install it from https://www.python.org/downloads/, or set PYTHON to its path." >&2
    fi
    exit 1
}

find_bin() {
    bin=$root/.venv/bin
    if [ -d "$root/.venv/Scripts" ]; then
        bin=$root/.venv/Scripts
    fi
}

# prepare [EXTRA]: make .venv match pyproject.toml, with that extra's packages too.
prepare() {
    find_bin
    if ! "$bin/python" -I -S "$root/scripts/environment.py" --check "$@" 2>/dev/null; then
        find_python
        "$python" -I "$root/scripts/environment.py" "$@"
        find_bin
    fi
}
