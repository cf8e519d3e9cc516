"""`transcribe --proposal` writes the text that the window opens a line with, and never passes it for a person's."""

import json
import shutil

import pytest
from lxml import etree
from samples import lines_of

from athar.domain import Status
from athar.workflows.demo import demo_text
from athar.workflows.project import Project

TEXTS = {
    "page": lambda root: [line.findtext("{*}TextEquiv/{*}Unicode") for line in root.iter("{*}TextLine")],
    "alto": lambda root: [
        " ".join(word.get("CONTENT") for word in line.iter("{*}String")) for line in root.iter("{*}TextLine")
    ],
    "tei": lambda root: ["".join(line.itertext()) for line in root.iterfind(".//{*}body//{*}seg[@type]")],
}


@pytest.fixture
def transcribe(athar, demo_pages, tmp_path):
    """Reads the demo's first page into a folder named after the format, and gives the file."""

    def run(kind, *options):
        athar("transcribe", demo_pages / "1r.xml", "--format", kind, "-o", tmp_path / kind, *options)
        (path,) = (tmp_path / kind).glob("1r.*")
        return path

    return run


def rows_of(path):
    return [json.loads(row) for row in path.read_text("utf-8").splitlines()]


def test_every_format_has_the_proposal_and_calls_it_a_machine_s(
    athar, transcribe, shared, tei_schema, demo_pages, tmp_path
):
    rows = rows_of(transcribe("jsonl", "--proposal"))
    proposed = [row["proposal"]["text"] for row in rows]
    visual = [row["visual"] for row in rows]
    assert proposed != visual and {row["decision"] for row in rows} == {None}
    assert transcribe("text", "--proposal").read_text("utf-8").splitlines() == proposed
    schemas = {
        "page": etree.XMLSchema(file=str(shared / "schemas" / "page-2019.xsd")),
        "alto": etree.XMLSchema(file=str(shared / "schemas" / "alto-4-4.xsd")),
        "tei": tei_schema,
    }
    paths = {kind: transcribe(kind, "--proposal") for kind in schemas}
    roots = {kind: etree.parse(path) for kind, path in paths.items()}
    for kind, root in roots.items():
        schemas[kind].assertValid(root)
        assert TEXTS[kind](root) == proposed, kind
    assert [line.findall("{*}TextEquiv/{*}Unicode")[1].text for line in roots["page"].iter("{*}TextLine")] == visual
    assert {line.get("type") for line in roots["tei"].iterfind(".//{*}body//{*}seg")} == {"unreviewed"}
    assert "classical-arabic" in "".join(roots["tei"].find("{*}teiHeader").itertext())
    for kind in ("page", "alto"):
        shutil.copy(demo_pages / "1r.jpg", tmp_path / kind)
        athar("import", tmp_path / f"{kind}.athar", paths[kind], "--approved")
        with Project(tmp_path / f"{kind}.athar") as project:
            lines = lines_of(project)
        assert [(line.text, line.status) for line in lines] == [(text, Status.UNREVIEWED) for text in proposed], kind
        assert all(transcript.by_machine for line in lines for transcript in line.transcripts)


def test_a_second_run_does_not_take_one_kind_of_text_for_another(transcribe, tmp_path):
    (tmp_path / "edition.txt").write_text("\n".join(demo_text()[0]), "utf-8")
    with_library = ["--proposal", "--library", tmp_path / "edition.txt"]
    visual, proposed, helped, again = (
        transcribe("text", *options).read_text("utf-8") for options in ([], ["--proposal"], with_library, [])
    )
    assert len({visual, proposed, helped}) == 3 and again == visual
    assert helped.splitlines() == [row["proposal"]["text"] for row in rows_of(transcribe("jsonl", *with_library))]
