"""The examples in the manual and in the docstrings run, on the demo's pages."""

import doctest
import importlib
import re
import shutil
from pathlib import Path

import pytest

import athar
from athar.workflows.models.installed import RESOURCES

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL_EXAMPLES = [
    pytest.param(code, id=f"{path.stem}-{number}")
    for path in MANUAL
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.S))
]


def docstring_examples():
    for path in sorted([*(ROOT / "athar").rglob("*.py"), *(ROOT / "recognizer").rglob("*.py")]):
        if ">>> " in path.read_text("utf-8"):
            name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            for test in doctest.DocTestFinder().find(importlib.import_module(name)):
                if test.examples:
                    yield pytest.param(test, id=test.name)


@pytest.fixture
def working_folder(demo_pages, tmp_path, monkeypatch):
    """The working folder has three pages in `pages/`, and their text as `edition.txt`."""
    (tmp_path / "pages").mkdir()
    for path in demo_pages.glob("*.jpg"):
        shutil.copy(path, tmp_path / "pages")
    shutil.copy(RESOURCES / "demo" / "muqaddima.txt", tmp_path / "edition.txt")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("code", MANUAL_EXAMPLES)
def test_an_example_in_the_manual_runs_and_prints_its_result(code, working_folder, capsys):
    exec(code, {})
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("example", list(docstring_examples()))
def test_an_example_in_a_docstring_is_true(example, working_folder, read_project):
    """An example may use `athar`, and the read demo as the open `project`, which is in `Book.athar`."""
    with athar.Project(shutil.copytree(read_project, working_folder / "Book.athar")) as project:
        example.globs |= {"athar": athar, "project": project}
        result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert result.failed == 0
