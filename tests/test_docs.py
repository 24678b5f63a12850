"""The Python examples in the README and the docs run as written."""

import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FENCE = re.compile(r"(?P<indent> *)(?P<mark>`{3,}|~{3,})\s*(?P<language>\w*)(?P<rest>.*)")


def program_of(page):
    """A page's Python blocks, with every other line left blank so that tracebacks have its line numbers."""
    lines, fence, runs = [], None, False
    for line in page.splitlines():
        code = ""
        if fence is None:
            if fence := FENCE.fullmatch(line):
                runs = (
                    fence["language"].lower() in ("python", "py") and 'title="fragment"' not in fence["rest"]
                )
        elif line.strip() == fence["mark"]:
            fence = None
        elif runs:
            code = line.removeprefix(fence["indent"])
        lines.append(code)
    assert fence is None, "a block is never closed"
    return "\n".join(lines) + "\n"


PROGRAMS = {
    page.relative_to(ROOT).as_posix(): program
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]
    if (program := program_of(page.read_text(encoding="utf-8"))).strip()
}


def test_only_fragments_and_other_languages_are_left_out():
    page = (
        '```python\na\n```\n```python title="fragment"\nb\n```\n```\nc\n```\n  ```py title="d.py"\n  d\n  ```'
    )
    assert [(number, line) for number, line in enumerate(program_of(page).split("\n"), 1) if line] == [
        (2, "a"),
        (11, "d"),
    ]


@pytest.mark.parametrize("page", PROGRAMS)
def test_a_page_s_examples_run_in_order_and_compile(page, tmp_path):
    if "import pyspiel" in PROGRAMS[page]:
        pytest.importorskip("pyspiel")
    # The compiler reads a game's source, so the examples need a real file.
    script = tmp_path / "examples.py"
    script.write_text(PROGRAMS[page], encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-X", "utf8", script],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert run.returncode == 0, run.stderr.replace(str(script), page)
    if importlib.util.find_spec("llvmlite"):
        assert "FallbackWarning" not in run.stderr, run.stderr.replace(str(script), page)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    broken, count = [], 0
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target, count = page.parent / path if path else page, count + 1
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert count > 100 and not broken
