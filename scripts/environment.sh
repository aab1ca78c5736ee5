# Sourced by `run` and `test`, with $root set. Once set up, it starts no Python.

# set_up REQUIREMENTS: make .venv match that file.
set_up() {
    wanted=$(printf '%s\n' "$root" && cat "$root/$1" "$root/pyproject.toml")
    if [ -x "$root/.venv/bin/python" ] && [ -x "$root/.venv/bin/crawlsuite" ] &&
        [ "$wanted" = "$(cat "$root/.venv/installed-$1" 2>/dev/null)" ]; then
        return
    fi
    for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" "$root/scripts/set_up.py" "$1" >&2 </dev/null
            return
        fi
    done
    echo "error: crawlsuite needs Python 3.11 or later, and found none on PATH." >&2
    exit 1
}
