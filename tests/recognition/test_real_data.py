"""Real manuscripts and other programs' files, judged by scorers and schemas that are not Athar's."""

import json
import shutil
import subprocess
import sys

import pytest
from lxml import etree
from PIL import Image
from samples import line, lines_of, page

from athar.domain import Citation, Proposal, Region, Source, Status
from athar.workflows.project import Project
from athar.workflows.review import Review
from recognizer.text import tidy


def score(shared, tool, truth, output):
    command = [sys.executable, "-B", shared / "tools" / tool, truth, output]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


@pytest.fixture(scope="session")
def page_schema(shared):
    return etree.XMLSchema(file=str(shared / "schemas" / "page-2019.xsd"))


@pytest.fixture
def assert_valid_exports(athar, page_schema, tei_schema, tmp_path):
    def check(project):
        athar("export", project, "-o", tmp_path / "page")
        paths = list((tmp_path / "page").glob("*.xml"))
        assert paths
        for path in paths:
            page_schema.assertValid(etree.parse(path))
        for options in ([], ["--audit"]):
            athar("export", project, "--format", "tei", "-o", tmp_path / "tei.xml", *options)
            tei_schema.assertValid(etree.parse(tmp_path / "tei.xml"))

    return check


# The limits in this file lie just beyond the figures of docs/figures.md. Change the two together.
def test_accuracy(athar, shared, page_schema, tmp_path):
    truth = shared / "data" / "manuscripts" / "dev"
    athar("transcribe", truth, "-o", tmp_path)
    scored = score(shared, "score.py", truth, tmp_path)
    # The inputs hold their truth, so a rate far below the published one means that it has leaked into the output.
    assert scored["cer_letters"] == pytest.approx(11.9, abs=0.3)
    for path in tmp_path.iterdir():
        page_schema.assertValid(etree.parse(path))
    own = json.loads(athar("evaluate", truth).stdout)
    keys = ("lines", "cer_raw", "wer_raw", "cer_letters", "wer_letters")
    assert [own[key] for key in keys] == [scored[key] for key in keys]


def test_exports_of_real_projects_are_valid(athar, shared, assert_valid_exports, tmp_path):
    athar("import", tmp_path / "P.athar", shared / "data" / "manuscripts" / "dev")
    athar("recognize", tmp_path / "P.athar")
    with Project(tmp_path / "P.athar") as project:
        review = Review(project, "المحقق")
        for record, status in zip(lines_of(project), [*Status] * 2, strict=False):
            record = review.reject(record, Proposal(Source.VISUAL, "مرفوض", "model"))
            review.decide(record, record.text if record.line.name[-1] in "13579" else "", status)
        review.undo()
    assert_valid_exports(tmp_path / "P.athar")


def test_sources_and_overlapping_variants_give_valid_tei(project, assert_valid_exports, tmp_path):
    review, citation = Review(project), Citation("كتاب <&>", "", "p. 1")
    for record, status in zip(lines_of(project), Status, strict=False):
        for reading, lemma in (
            ("ا", ("قال", "زيد بن", "ثابت")),
            ("", ("قال زيد", "بن ثابت", "")),
            ("ثم", ("", "", "قال")),
        ):
            record = review.note_variant(record, Proposal(Source.PARALLEL, reading, "", citation, lemma))
        review.decide(record, "قال زيد بن ثابت", status)
    assert_valid_exports(project.path)
    apps = etree.parse(tmp_path / "tei.xml").findall(".//{*}seg[@type='approved']/{*}app")
    assert [[part.text or "" for part in app] for app in apps] == [["", "ثم "], ["زيد بن ثابت", "ا ثابت", "زيد"]]


def test_evidence_on_a_real_manuscript(athar, shared, tmp_path):
    truth = shared / "data" / "milal"
    athar("transcribe", truth, "--format", "jsonl", "-o", tmp_path / "alone")
    alone = score(shared, "effort.py", truth, tmp_path / "alone")
    assert alone["cer_visual"] == pytest.approx(7.6, abs=0.3)
    assert alone["cer_suggested"] == alone["cer_opening"] <= 5.4
    assert alone["work"] <= 4.8
    assert alone["word_auroc"] >= 0.785
    assert alone["word_ece"] <= 0.055
    assert alone["caught"] >= 63
    assert alone["marked"] <= 1.75 * alone["wrong"]
    assert alone["overruled"] <= 0.1
    # Where a line has no proposal, the scorer judges the words of the visual reading.
    rows = [row for path in (tmp_path / "alone").iterdir() for row in path.read_text("utf-8").splitlines()]
    without_proposals = [json.dumps(json.loads(row) | {"proposal": None}) for row in rows]
    (tmp_path / "visual.jsonl").write_text("\n".join(without_proposals), "utf-8")
    visual = score(shared, "effort.py", truth, tmp_path / "visual.jsonl")
    assert visual["word_auroc"] >= 0.895
    assert visual["word_ece"] <= 0.037
    editions = shared / "data" / "text" / "editions"
    athar("transcribe", truth, "--format", "jsonl", "-o", tmp_path / "helped", "--library", editions)
    helped = score(shared, "effort.py", truth, tmp_path / "helped")
    assert helped["parallels"]["unique_right"] >= 0.97 * helped["lines"]
    assert helped["parallels"].get("unique_wrong", 0) == 0
    assert helped["cer_opening"] <= 3.8
    assert helped["work"] <= 3.2
    assert helped["word_ece"] <= 0.05
    assert helped["caught"] >= 53
    assert helped["overruled"] <= 0.3


def test_a_model_of_another_language_does_no_harm(athar, shared, tmp_path):
    athar("lm", "build", shared / "data" / "text" / "persian.txt", "-o", tmp_path / "persian.arpa")
    result = athar("evaluate", shared / "data" / "manuscripts" / "dev", "--decoding", "--lm", tmp_path / "persian.arpa")
    rates = json.loads(result.stdout)["letters"]
    assert rates["language_gated"] <= rates["greedy"] + 0.2 < rates["language_always"]


def test_awkward_ids_and_names_give_valid_exports(athar, assert_valid_exports, tmp_path):
    lines = (
        line("1"),
        line("_1"),
        line("r", points=""),
        line("سطر ١", points="-5,-5 90,0 90,40"),
        line("a:b"),
        line("ªµ"),
    )
    athar("import", tmp_path / "P.athar", page(tmp_path / "1 صفحة #%.xml", *lines), page(tmp_path / "bare.xml"))
    assert_valid_exports(tmp_path / "P.athar")


def test_every_dialect_is_read_with_its_lines_text_and_order(athar, shared, assert_valid_exports, tmp_path):
    expected = {}
    for path in (shared / "dialects").glob("*.xml"):
        root = etree.parse(shutil.copy(path, tmp_path))
        element = root.find(".//{*}Page")
        size = [int(element.get(a) or element.get(b)) for a, b in (("imageWidth", "WIDTH"), ("imageHeight", "HEIGHT"))]
        name = element.get("imageFilename") or root.findtext(".//{*}fileName").strip() or f"{path.stem}.png"
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.new("1", size, 1).save(tmp_path / name)
        expected[path.stem] = {
            e.get("id") or e.get("ID"): tidy(
                e.findtext("{*}TextEquiv/{*}Unicode") or " ".join(s.get("CONTENT") for s in e.iter("{*}String"))
            )
            for e in root.iter("{*}TextLine")
        }
    athar("import", tmp_path / "P.athar", tmp_path)
    with Project(tmp_path / "P.athar") as project:
        pages = {item.name: project.record(item).lines for item in project.pages()}
    assert {name: {r.line.name: r.text for r in lines} for name, lines in pages.items()} == expected
    assert all(record.line.polygon for record in pages["calfa-empty-points"])
    assert {r.line.region for r in pages["calfa-marginalia"]} == {Region.BODY, Region.MARGIN, Region.CATCHWORD}
    assert list(dict.fromkeys(r.line.block for r in pages["aletheia-2018"]))[:6] == [
        "r1",
        "r3",
        "r4",
        "r5",
        "r44",
        "r45",
    ]
    assert [r.line.name for r in pages["calfa-marginalia"]] == list(expected["calfa-marginalia"])
    assert_valid_exports(tmp_path / "P.athar")
