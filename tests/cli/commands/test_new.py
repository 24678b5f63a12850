"""`playtable new` makes a game that plays and passes its own tests, and never replaces a file."""

import runpy

import pytest

import playtable


@pytest.mark.parametrize(
    ("template", "rules"), [("board", "sea_fort.py"), ("deck", "sea_fort.py"), ("JSON", "sea_fort.json")]
)
def test_a_new_game_is_sound_and_passes_its_tests(command, tmp_path, template, rules):
    run = command("new", "games/sea-fort", "--template", template, engine=None)
    assert (run.status, f"playtable serve {rules} --watch" in run.out) == (0, True)
    tests = [
        test
        for name, test in runpy.run_path("games/sea-fort/test_sea_fort.py").items()
        if name.startswith("test_")
    ]
    assert len(tests) == 3
    for test in tests:
        test()
    assert command("check", f"games/sea-fort/{rules}", "--games", "1").status == 0


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("random", "game_random.py", "Random"),
        ("Board", "board.py", "Board"),
        ("7 seas", "game_7_seas.py", "7 Seas"),
        ('Königs """ Weg', "königs_weg.py", "Königs Weg"),
    ],
)
def test_any_name_gives_rules_that_load(command, tmp_path, name, file, title):
    assert command("new", name, engine=None).status == 0
    assert playtable.load(tmp_path / name / file, engine="interpreted").title == title


def test_nothing_is_written_if_any_file_exists(command, tmp_path):
    (tmp_path / "fort").mkdir()
    (tmp_path / "fort" / "cards.csv").write_text("mine")
    run = command("new", "fort", "--template", "deck", engine=None)
    assert (run.status, "already has cards.csv" in run.err) == (2, True)
    assert [(path.name, path.read_text()) for path in (tmp_path / "fort").iterdir()] == [
        ("cards.csv", "mine")
    ]


def test_a_misspelt_template_is_explained(command):
    assert 'Did you mean "deck"?' in command("new", "fort", "--template", "dek", engine=None).err
