"""Make or refresh the checkout's .venv. Usage: environment.py [--check] [EXTRA]."""

import os
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
VENV = os.path.join(ROOT, ".venv")
PYTHON = os.path.join(VENV, "Scripts/python.exe" if os.name == "nt" else "bin/python")
HOME_STAMP = os.path.join(VENV, "playtable-home")
"""Holds the checkout's path, because an environment stops working when it is moved."""

# `--check` runs before every command, so slow imports wait inside the functions that install.


def read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def write(path: str, content: bytes) -> None:
    with open(path, "wb") as file:
        file.write(content)


def stamp(extra: str) -> str:
    """The file that holds pyproject.toml as it was when this extra was installed."""
    return os.path.join(VENV, f"playtable-{extra or 'base'}.toml")


def project() -> bytes:
    return read(os.path.join(ROOT, "pyproject.toml")) or b""


def is_current(extra: str) -> bool:
    return read(HOME_STAMP) == os.fsencode(ROOT) and read(stamp(extra)) == project()


def is_usable() -> bool:
    import subprocess

    if read(HOME_STAMP) not in (None, os.fsencode(ROOT)):
        return False
    probe = [PYTHON, "-I", "-c", "import pip, sys; sys.exit(sys.version_info < (3, 11))"]
    try:
        return subprocess.run(probe, capture_output=True).returncode == 0
    except OSError:
        return False


def create() -> None:
    import importlib.util
    import venv

    if importlib.util.find_spec("ensurepip") is None:
        sys.exit(
            f"{sys.executable} cannot make environments: it has no ensurepip module.\n"
            "On Debian and Ubuntu, run: apt install python3-venv"
        )
    if os.path.isdir(VENV) and os.listdir(VENV) and not os.path.exists(os.path.join(VENV, "pyvenv.cfg")):
        sys.exit(f"{VENV} is in the way and is not a Python environment. Move it, then try again.")
    venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)


def pip_install(*arguments: str) -> None:
    import subprocess

    command = [PYTHON, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments]
    # Standard input and output belong to the command that runs afterwards.
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit("pip could not install the packages, for the reason above. Mend that, then try again.")


def packages_of(extra: str, extras: dict[str, list[str]]) -> list[str]:
    """An extra may name others of this project, which pip would look for in the package index."""
    found = []
    for package in extras.get(extra, []):
        if package.startswith("playtable["):
            for other in package.removeprefix("playtable[").removesuffix("]").split(","):
                found += packages_of(other, extras)
        else:
            found.append(package)
    return found


def install(extra: str) -> None:
    import platform
    import tomllib

    if sys.platform == "linux" and platform.libc_ver()[0] != "glibc":
        print("llvmlite has no wheel for this C library, so games will run under CPython.", file=sys.stderr)
        table = tomllib.loads(project().decode())["project"]
        needed = table["dependencies"] + packages_of(extra, table["optional-dependencies"])
        pip_install(*(package for package in needed if not package.startswith("llvmlite")))
        pip_install("--no-deps", "--editable", ".")
    else:
        pip_install("--editable", f".[{extra}]" if extra else ".")


def precompile() -> None:
    """pip does this for what it copies. Without it, PYTHONDONTWRITEBYTECODE would slow every start."""
    import subprocess

    subprocess.run([PYTHON, "-I", "-m", "compileall", "-qq", os.path.join(ROOT, "src")])


def wait_for_others() -> None:
    """Lock the scripts folder until this process ends, so that two first runs do not install at once."""
    if os.name != "nt":
        import contextlib
        import fcntl

        with contextlib.suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(os.open(os.path.join(ROOT, "scripts"), os.O_RDONLY), fcntl.LOCK_EX)


def prepare(extra: str) -> None:
    wait_for_others()
    usable = is_usable()
    if usable and is_current(extra):
        return
    print(f"{'Updating' if usable else 'Setting up'} {VENV}; this can take a minute.", file=sys.stderr)
    wanted = project()
    if not usable:
        create()
    write(HOME_STAMP, os.fsencode(ROOT))
    install(extra)
    precompile()
    for installed in {"", extra}:
        write(stamp(installed), wanted)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--check"]:
        sys.exit(not is_current("".join(arguments[1:])))
    try:
        prepare("".join(arguments))
    except OSError as error:
        sys.exit(f"Could not set up {VENV}: {error.strerror or error}.")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main(sys.argv[1:])
