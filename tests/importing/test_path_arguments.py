"""The Python API takes a string for a path, and one path where it takes several."""

import shutil

import pytest

from athar.errors import InputError
from athar.workflows import teaching
from athar.workflows.aligning import align, approve_imported, awaiting
from athar.workflows.collating import Witness, collate
from athar.workflows.exporting import export
from athar.workflows.importing import import_pages
from athar.workflows.library.known_texts import add_to_library
from athar.workflows.models.build_and_choose_language_model import build_language_model
from athar.workflows.models.installed import RESOURCES, add_model, naskh_font
from athar.workflows.report import Report
from athar.workflows.review import Review
from athar.workflows.training.calibrate_confidence import calibrate
from athar.workflows.training.evaluate_lines import evaluate
from athar.workflows.training.generate_book_pages import Printing, synthesise
from athar.workflows.training.train_test_split import leaks
from athar.workflows.transcription import transcribe


@pytest.fixture
def report(demo_pages, tmp_path, monkeypatch):
    """Work in a folder that holds more than is asked for, and check that nothing failed."""
    folder = shutil.copytree(demo_pages, tmp_path / "working")
    shutil.copytree(RESOURCES / "demo", folder, dirs_exist_ok=True)
    monkeypatch.chdir(folder)
    made = Report()
    yield made
    assert made.failures == []


def test_one_name_imports_one_page(empty, report):
    import_pages(empty, "1v.jpg", report)
    assert [page.name for page in empty.pages()] == ["1v"]


@pytest.mark.parametrize("inputs", ["", [""]])
def test_an_empty_name_is_not_the_working_folder(empty, report, inputs):
    with pytest.raises(InputError, match="empty"):
        import_pages(empty, inputs, report)
    assert empty.pages() == []


def test_one_name_is_transcribed_with_one_text_as_the_library(report):
    written = transcribe("1r.jpg", "out", report, kind="jsonl", library="edition.txt")
    assert [path.name for path in written] == ["1r.jsonl"]
    assert '"unique"' in written[0].read_text("utf-8")


def test_texts_are_named_by_strings(project, report, tmp_path):
    assert add_to_library(project, "edition.txt", report).sources == 1
    words = len((RESOURCES / "demo" / "muqaddima.txt").read_text("utf-8").split())
    assert build_language_model("muqaddima.txt", "a.arpa", report) == words
    assert align(project, "muqaddima.txt", report).placed == 33
    assert collate(project, [Witness("ب", tmp_path / "working" / "edition.txt")], report).variants
    assert len(synthesise("muqaddima.txt", "printed", Printing(1, fonts=str(naskh_font())), report)) == 1


def test_transcribed_pages_are_named_by_strings(project, report):
    align(project, RESOURCES / "demo" / "muqaddima.txt", report)
    for page in project.pages():
        approve_imported(Review(project), awaiting(project, page))
    export(project, "page", "truth.d", report)
    assert evaluate("truth.d/1r.xml", report)["lines"] == 11
    assert [leak.kind for leak in leaks("truth.d/1r.xml", "truth.d/1v.xml", report)] == ["document"]
    calibrate("truth.d", "tuned.safetensors", report)
    assert add_model("tuned.safetensors").name == "tuned"
    assert [path.name for path in teaching.Plan(guards="truth.d").guards] == ["truth.d"]
