import pytest

pytest.register_assert_rewrite("tests.games.shapes_and_tiles.positions")
