import openpyxl
import pytest

from playtable.rules import Sheet


@pytest.fixture
def read(tmp_path, request):
    """Save text, bytes or a workbook, and read it as the test module's `Card`."""

    def read(content, kind=request.module.Card, file="cards.csv", **manner):
        path = tmp_path / file
        if isinstance(content, openpyxl.Workbook):
            content.save(path := path.with_suffix(".xlsx"))
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(Sheet(path, kind, **manner))

    return read
