import json
import subprocess
import sys

import numpy as np
import pytest
from lxml import etree, html
from PIL import Image
from samples import image

import athar
from athar.workflows.report import Report

OPENING = "بسم الله الرحمن الرحيم"


@pytest.fixture
def first_page(demo_pages):
    return demo_pages / "1r.jpg"


def test_importing_athar_loads_nothing_heavy():
    code = "import athar, sys; print(sorted({'numpy', 'sqlalchemy', 'onnxruntime', 'PIL', 'click'} & {*sys.modules}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_path_a_string_an_image_and_an_array_read_alike(first_page):
    page = athar.read(first_page)
    assert page.lines[0].text == OPENING
    assert all(0 < line.confidence <= 1 and len(line.polygon) > 2 for line in page.lines)
    with Image.open(first_page) as picture:
        sources = [
            str(first_page),
            picture.copy(),
            np.asarray(picture.convert("RGBA")),
            np.asarray(picture.convert("L")),
        ]
    for source in sources:
        other = athar.read(source)
        assert (other.lines[0].text, len(other.lines)) == (OPENING, len(page.lines))


def test_one_page_of_a_pdf_is_chosen_by_its_number(first_page, tmp_path):
    with Image.open(first_page) as picture:
        Image.new("RGB", picture.size, "white").save(tmp_path / "book.pdf", save_all=True, append_images=[picture])
    assert athar.read(tmp_path / "book.pdf", page=2).lines[0].text == OPENING
    assert athar.read(tmp_path / "book.pdf", page=1).lines == []
    assert [path.name for path in athar.transcribe(tmp_path / "book.pdf", tmp_path, pages=2)] == ["book-0002.xml"]
    with pytest.raises(athar.UserError, match="has 2 pages"):
        athar.read(tmp_path / "book.pdf")


@pytest.mark.parametrize("source", ["missing.jpg", "", 3, None, b"bytes", np.zeros((2, 2, 7)), np.zeros((0, 0))])
def test_what_is_no_page_raises_a_user_error(source):
    with pytest.raises(athar.UserError):
        athar.read(source)


def test_a_page_from_memory_is_saved_with_its_image_and_can_be_read_again(first_page, tmp_path):
    with Image.open(first_page) as picture:
        page = athar.read(picture)
    page.save(str(tmp_path / "saved.xml"))
    assert athar.read(tmp_path / "saved.xml").text == page.text
    page.save(tmp_path / "saved.jsonl", format="jsonl")
    rows = [json.loads(row) for row in (tmp_path / "saved.jsonl").read_text("utf-8").splitlines()]
    assert [" ".join(word["text"] for word in row["words"]) for row in rows] == [line.text for line in page.lines]
    choices = [choice for row in rows for word in row["words"] for choice in word["alternatives"]]
    assert {tuple(choice) for choice in choices} == {("text", "source")}
    with pytest.raises(athar.UserError, match="no format called rtf"):
        page.save(tmp_path / "saved.rtf", format="rtf")
    with pytest.raises(athar.UserError):
        page.save(tmp_path / "saved.xml" / "below a file.xml")


def test_a_suffix_names_the_format_and_a_tilde_is_the_home_folder(first_page, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    athar.read(first_page).save("~/saved.txt")
    assert (tmp_path / "saved.txt").read_text("utf-8").startswith(OPENING)


def test_a_notebook_shows_each_line_s_ink_and_text_and_takes_no_name_for_markup(first_page, tmp_path):
    path = tmp_path / "a&amp;b.jpg"
    path.write_bytes(first_page.read_bytes())
    page = athar.read(path)
    shown = html.fromstring(page._repr_html_())
    assert len(shown.findall(".//img")) == len(page.lines)
    assert all(text in shown.text_content() for text in ("a&amp;b", *(line.text for line in page.lines)))


def test_transcribe_raises_for_a_bad_file_after_doing_the_rest_unless_a_report_collects_it(first_page, tmp_path):
    inputs = [first_page, tmp_path / "missing.jpg"]
    with pytest.raises(athar.UserError, match=r"missing\.jpg"):
        athar.transcribe(inputs, tmp_path / "out", format="text")
    assert OPENING in (tmp_path / "out" / "1r.txt").read_text("utf-8")
    report = Report()
    assert athar.transcribe(inputs, str(tmp_path / "out"), format="text", report=report) == [
        tmp_path / "out" / "1r.txt"
    ]
    assert len(report.failures) == 1
    with pytest.raises(athar.UserError, match="no format called rtf"):
        athar.transcribe(first_page, tmp_path / "out", format="rtf")


def test_a_warning_reaches_a_caller_who_gave_no_report(tmp_path, first_page):
    with pytest.warns(UserWarning, match="library is not used") as caught:
        athar.transcribe(image(tmp_path / "blank.png"), tmp_path / "out", library=first_page)
    assert caught[0].filename == __file__


def test_the_main_job_through_a_project(first_page, tmp_path):
    with athar.Project.open_or_create(str(tmp_path / "Book.athar")) as project:
        project.import_pages(str(first_page))
        assert project.recognize() == len(project.lines()) > 5
        first, second = project.lines("1r")[:2]
        decided = project.decide(first, "قال زيد", reviewer="editor")
        assert (decided.text, decided.status) == ("قال زيد", athar.Status.APPROVED)
        assert project.decide(second, "قال عمرو", status="doubtful").status is athar.Status.DOUBTFUL
        assert [hit.line for hit in project.search("قال زيد") if hit.span] == [first.id]
        project.export(tmp_path / "book.xml")
        assert "قال زيد" in "".join(etree.parse(tmp_path / "book.xml").getroot().itertext())
        assert project.lines(project.pages()[0]) == project.lines("1r")
        assert project.page("1r") == project.pages()[0]
        mistakes = [
            lambda: project.decide(first, "a decision on the line as it no longer is"),
            lambda: project.decide(decided, "نص", status="perfect"),
            lambda: project.decide("l1", "نص"),
            lambda: project.lines("9v"),
            lambda: project.page("9v"),
            lambda: project.lines(0),
            lambda: project.decide(decided, None),
            lambda: project.decide(athar.read(first_page).lines[0], "نص"),
            lambda: project.search(None),
            lambda: project.import_pages(Image.new("L", (9, 9))),
            lambda: project.merge(None),
            lambda: project.merge(project),
            lambda: project.teach(minutes="5"),
            lambda: project.import_pages("missing.jpg"),
            lambda: project.recognize(model="no such model"),
            lambda: project.export(tmp_path / "book.rtf", format="rtf"),
            lambda: project.teach(from_library=True),
        ]
        for mistake in mistakes:
            with pytest.raises(athar.UserError):
                mistake()
