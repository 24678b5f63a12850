"""The project's own promises: what installs where, what games import, and what CI lets pass."""

import ast
import collections
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from playtable import LoadedGame, State, rules, scene

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_wheel"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "aarch64", "3.15", True),
        ("linux", "armv7l", "3.12", False),
        ("linux", "x86_64", "3.16", False),
        ("darwin", "arm64", "3.13", True),
        ("darwin", "x86_64", "3.13", False),
        ("win32", "AMD64", "3.11", True),
        ("win32", "ARM64", "3.11", False),
        ("win32", "ARM64", "3.14", True),
        ("freebsd14", "amd64", "3.12", False),
    ],
)
def test_llvmlite_is_required_only_where_it_has_a_wheel(system, machine, python, has_wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    platform = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    markers = [need.marker for need in map(Requirement, project["dependencies"]) if need.name == "llvmlite"]
    assert sum(marker.evaluate(platform) for marker in markers) == has_wheel


def imports_of(path):
    """Each name that a file imports from outside its package, after its module."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from ((node.module, alias.name) for alias in node.names)


def test_bundled_games_import_only_public_names_and_the_standard_library():
    imports = {found for path in (ROOT / "src/playtable/games").rglob("*.py") for found in imports_of(path)}
    assert ("playtable.rules", "Game") in imports
    assert not {
        (module, name)
        for module, name in imports
        if module.partition(".")[0] not in sys.stdlib_module_names
        and not module.startswith("playtable.games.")
        and not (module == "playtable.rules" and name in rules.__all__)
        and not (module == "playtable.scene" and name in scene.__all__)
    }


def test_no_package_above_the_engine_uses_the_private_members_of_games_and_states():
    private = {"_build", "_runtime", "_position", "_last", "_opening", "_flow"}
    private |= {name for owner in (State, LoadedGame) for name in vars(owner) if re.match("_[a-z]", name)}
    users = collections.defaultdict(set)
    for path in (ROOT / "src/playtable").glob("*/**/*.py"):
        source = path.read_text(encoding="utf-8")
        own = re.findall(r"def (_\w+)", source)
        for name in private.intersection(re.findall(r"(?<!\bself)(?<!super\(\))\.(_\w+)", source)):
            if name not in own:
                users[path.relative_to(ROOT / "src/playtable").parts[0]].add(name)
    assert users.pop("engine") and users.pop("rules")
    assert not users


@pytest.mark.parametrize(
    "skipping", ["@pytest.mark.skip\ndef test_other(): pass", "pytest.importorskip('nothing_of_this_name')"]
)
def test_a_skipped_test_fails_only_in_ci(tmp_path, skipping):
    shutil.copy(ROOT / "conftest.py", tmp_path)
    (tmp_path / "test_skipping.py").write_text(f"import pytest\n{skipping}\n")
    (tmp_path / "test_passing.py").write_text("def test_one(): pass\n")

    def passes(ci):
        environment = os.environ | {"CI": ci, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        run = subprocess.run(
            [sys.executable, "-m", "pytest"], cwd=tmp_path, env=environment, capture_output=True
        )
        return run.returncode == 0

    assert (passes(""), passes("true")) == (True, False)


def test_the_start_script_explains_an_unsuitable_python(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    environment = os.environ | {"PYTHON": "false"}
    run = subprocess.run(
        ["sh", "scripts/start"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 1
    assert "not Python 3.11 or later" in run.stderr
    assert not (tmp_path / ".venv").exists()
