"""The disk cache: used when it is right, and harmless when it is not."""

import os
import subprocess
import sys

import pytest

from playtable.compiler import NativeFault, compile_program
from tests.compiler.harness import load_source

SOURCE = """
BONUS = {bonus}
class Broke(Exception): pass
class Counter:
    step = 1
    def __init__(self, values):
        self.values = values
    def run(self, index: int) -> int:
        if index == 99:
            raise Broke("no funds")
        return self.values[index] + BONUS + self.step
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "code"


def built(root):
    """An instance, and whether it had to be compiled."""
    compiles = []
    program = compile_program(root, ["run"], optimise=False, on_compile=lambda: compiles.append(True))
    return program.instantiate(), bool(compiles)


def counter(values=(10, 20), bonus=100):
    return load_source(SOURCE.format(bonus=bonus)).Counter(list(values))


def test_a_program_is_compiled_once():
    root = counter()
    assert [built(root)[1], built(root)[1]] == [True, False]


def test_a_second_load_is_not_even_translated(monkeypatch):
    root = counter()
    built(root)
    monkeypatch.delattr("playtable.compiler.translation.translate")
    native, _ = built(root)
    assert native.run(1) == 121
    with pytest.raises(NativeFault) as caught:
        native.run(99)
    assert type(caught.value.exception()).__name__ == "Broke"


def test_other_data_uses_the_same_code():
    built(counter())
    native, was_compiled = built(counter([1, 2, 3, 4, 5, 6, 7]))
    assert (native.run(6), was_compiled) == (108, False)


def test_changes_to_data_globals_and_class_attributes_are_noticed():
    root = counter()
    results = [built(root)[0].run(0)]
    root.values[0] = 11
    results.append(built(root)[0].run(0))
    sys.modules[type(root).__module__].BONUS = 200
    results.append(built(root)[0].run(0))
    type(root).step = 5
    results.append(built(root)[0].run(0))
    assert results == [111, 112, 212, 216]


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: b"",
        lambda stored: stored[: len(stored) // 2],
        lambda stored: stored[:-20] + bytes([stored[-20] ^ 1]) + stored[-19:],
        lambda stored: os.urandom(len(stored)),
    ],
    ids=["emptied", "truncated", "one bit", "noise"],
)
def test_a_damaged_file_is_replaced(folder, damage):
    root = counter()
    built(root)
    for path in folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    native, was_compiled = built(root)
    assert (native.run(1), was_compiled, built(root)[1]) == (121, True, False)


def test_a_file_under_another_name_is_not_trusted(folder):
    built(counter(bonus=100))
    first = {path: path.read_bytes() for path in folder.iterdir()}
    root = counter(bonus=500)
    built(root)
    for path in set(folder.iterdir()) - set(first):
        path.write_bytes(max(first.values(), key=len))
    assert built(root)[0].run(0) == 511


def test_a_folder_that_cannot_be_made_only_costs_a_compile(folder):
    folder.parent.write_text("a file is in the way")
    root = counter()
    assert [(native.run(0), was_compiled) for native, was_compiled in (built(root), built(root))] == [
        (111, True)
    ] * 2


def test_a_read_only_cache_is_still_read(folder, monkeypatch):
    def refuse(*arguments, **keywords):
        raise PermissionError

    root = counter()
    built(root)
    # Permissions do not bind root, who may be running this.
    for name in ("os.utime", "os.replace", "tempfile.mkstemp"):
        monkeypatch.setattr(name, refuse)
    assert built(root)[1] is False
    assert built(counter(bonus=7))[0].run(0) == 18


def test_processes_can_fill_it_at_once(folder):
    command = [sys.executable, "-m", "playtable", "perft", "tic-tac-toe", "4", "--engine", "compiled"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [run.communicate()[0].split()[-1] for run in runs] == ["3024"] * 3
    assert {path.suffix for path in folder.iterdir()} == {".code"}


def test_the_least_recently_used_files_go_first(folder, monkeypatch):
    old = counter(bonus=1)
    built(old)
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    monkeypatch.setattr(
        "playtable.compiler.cache._MOST_BYTES", sum(it.stat().st_size for it in folder.iterdir()) + 200
    )
    new = counter(bonus=2)
    assert [built(new)[1], built(new)[1], built(old)[1]] == [True, False, True]
