"""Regions' outlines survive files, turns, undoing and merging, and those made from lines are tight."""

import shutil
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from PIL import Image
from samples import editor, image, line

from athar.domain import Line, LineRecord, Page, PageRecord, Region
from athar.domain.regions.outline_around_lines import encloses, holds
from athar.domain.regions.page_regions import page_regions
from athar.domain.regions.stored_outlines import RegionOutline
from athar.formats import xml
from athar.formats.images.exif_orientation import Orientation
from athar.formats.layout_xml import alto, page_xml
from athar.formats.layout_xml.shared_by_alto_and_page_xml import Layout, completed
from athar.workflows.checking import check
from athar.workflows.exporting import export
from athar.workflows.importing import import_pages
from athar.workflows.merging import merge
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.geometry import box

REGIONS = """
<TextRegion id="main" type="heading" custom="structure {{type:MainZone;}}"><Coords points="{}"/>{}</TextRegion>
<TextRegion id="blank" type="marginalia"><Coords points="10,200 90,200 50,280"/></TextRegion>
<GraphicRegion id="seal" type="stamp"><Coords points="300,200 380,200 380,280 300,280"/></GraphicRegion>
"""
MAIN = ((20, 5), (395, 5), (395, 120), (200, 130), (20, 120))


def write_file(folder, main=MAIN):
    """A PAGE file whose lines stick out of their region, with a region that has no lines and one that has no text."""
    image(folder / "a.png")
    regions = REGIONS.format(" ".join(f"{x},{y}" for x, y in main), line("l1", "اول") + line("l2", "ثان", top=60))
    page = f'<Page imageFilename="a.png" imageWidth="400" imageHeight="300">{regions}</Page>'
    (folder / "a.xml").write_text(f'<PcGts xmlns="{page_xml.NAMESPACE}">{page}</PcGts>', "utf-8")
    return folder / "a.xml"


@pytest.fixture
def imported(empty, tmp_path):
    import_pages(empty, [write_file(tmp_path / "in")], Report())
    return empty


def record_of(project):
    return project.record(project.pages()[0])


def read(data):
    root = xml.parse(BytesIO(data), "file")
    layout = (alto if xml.local_name(root) == alto.ROOT else page_xml).read(root, "file", "file")
    width, height = map(round, layout.size)
    layout = completed(layout, width, height)
    return PageRecord(Page("p", width, height, None), layout.lines, layout.outlines)


def described(record):
    regions = page_regions(record)
    return [(each.name, each.kind, each.polygon, [item.line.name for item in each.lines]) for each in regions]


def test_every_dialect_keeps_its_regions_through_both_formats(shared):
    schemas = {page_xml: "page-2019.xsd", alto: "alto-4-4.xsd"}
    schemas = {module: etree.XMLSchema(file=str(shared / "schemas" / name)) for module, name in schemas.items()}
    for path in sorted((shared / "dialects").glob("*.xml")):
        first = record = read(path.read_bytes())
        stated = etree.parse(path).iter("{*}TextRegion", "{*}TextBlock", "{*}ImageRegion")
        assert {each.get("id") or each.get("ID") for each in stated} <= {name for name, *_ in described(first)}
        for module in (page_xml, alto, page_xml, alto):
            data = module.write(record, "p.png", "")
            schemas[module].assertValid(etree.fromstring(data))
            record = read(data)
            assert described(record) == described(first), path.name
            later = {outline.name: outline for outline in record.outlines}
            for outline in first.outlines:
                assert later[outline.name].label == outline.label, path.name
                assert later[outline.name].page_type == outline.page_type or not outline.page_type, path.name


corners = st.lists(st.tuples(st.integers(0, 400), st.integers(0, 300)), min_size=3, max_size=7, unique=True)


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(corners, st.sampled_from(["", "Main", "heading", "body", "a;b{c}", "متن"]), st.booleans()), max_size=4
    )
)
def test_any_outline_and_label_comes_back_from_page_and_alto(regions):
    outlines, lines = [], []
    for number, (polygon, label, has_line) in enumerate(regions):
        outlines.append(RegionOutline(f"r{number}", Region.BODY, tuple(polygon), "heading", label))
        if has_line:
            lines.append(LineRecord(Line(f"l{number}", box(5, 5, 300, 40), block=f"r{number}")))
    record = PageRecord(Page("p", 400, 300, None), tuple(lines), tuple(outlines))
    for module in (page_xml, alto, page_xml):
        record = read(module.write(record, "p.png", ""))
        assert record.outlines == tuple(outlines)


def test_an_outline_made_from_lines_holds_them_and_goes_round_a_gloss():
    shapes = [box(100, 100, 900, 150), box(400, 160, 900, 210), box(100, 220, 900, 270), box(700, 600, 900, 650)]
    lines = [Line(f"l{number}", shape, block="body") for number, shape in enumerate(shapes)]
    lines.append(Line("gloss", box(20, 165, 350, 205), region=Region.MARGIN, block="gloss"))
    body, _ = page_regions(PageRecord(Page("p", 1000, 1000, None), tuple(map(LineRecord, lines))))
    assert all(encloses(body.polygon, shape) for shape in shapes)
    assert not any(holds(body.polygon, point) for point in ((150, 185), (340, 185), (300, 450)))


@pytest.mark.parametrize("kind", ["page", "alto"])
def test_a_project_exports_outlines_unchanged_until_a_line_leaves_one(imported, tmp_path, kind):
    def exported(folder):
        export(imported, kind, tmp_path / folder, Report())
        return read((tmp_path / folder / "a.xml").read_bytes())

    assert exported("first").outlines == read((tmp_path / "in" / "a.xml").read_bytes()).outlines
    assert [outline.name for outline in record_of(imported).outlines] == ["main", "blank", "seal"]
    editor(imported).move(record_of(imported).lines[1].line.id, (0, 90))
    moved = exported("second")
    assert encloses(moved.outlines[0].polygon, moved.lines[1].line.polygon)
    editor(imported).undo()
    assert exported("third").outlines[0].polygon == MAIN


def test_outlines_follow_a_turn_its_undoing_a_new_file_and_exif(imported, tmp_path):
    before = record_of(imported).outlines
    editor(imported).turn(1)
    assert record_of(imported).outlines[1].polygon == ((100, 10), (100, 90), (20, 50))
    import_pages(imported, [write_file(tmp_path / "in", box(0, 0, 400, 150))], Report())
    editor(imported).undo()
    assert record_of(imported).outlines[0].polygon == box(0, 0, 400, 150)
    assert record_of(imported).outlines[1:] == before[1:]
    displayed = Orientation.of_tag(3).displayed_layout(Layout("", (400, 300), (), outlines=before), 400, 300)
    assert displayed.outlines[1].polygon == ((390, 100), (310, 100), (350, 20))


def test_outlines_are_scaled_to_a_larger_image(empty, tmp_path):
    path = write_file(tmp_path)
    Image.new("L", (800, 600), 230).save(tmp_path / "a.png")
    import_pages(empty, [path], Report())
    assert record_of(empty).outlines[1].polygon == ((20, 400), (180, 400), (100, 560))


def test_a_merge_takes_each_copy_s_changes_to_regions(imported, tmp_path):
    imported.save_copy(tmp_path / "Theirs.athar")
    with Project(tmp_path / "Theirs.athar") as theirs:
        editor(theirs).remove_region("seal")
        editor(theirs).retype_region("main", Region.FOOTNOTES)
        editor(imported).retype_region("blank", Region.CATCHWORD)
        editor(imported).turn(2)
        assert merge(imported, theirs.path).pages == 1
        merge(theirs, imported.path)
        assert described(record_of(theirs)) == described(record_of(imported))
    main, blank = page_regions(record_of(imported))
    assert (main.name, main.kind, len(main.lines), main.polygon[0]) == ("main", Region.FOOTNOTES, 2, (380, 295))
    assert (blank.kind, blank.polygon[0]) == (Region.CATCHWORD, (390, 100))


def test_check_finds_damaged_outlines(imported):
    with imported.database.writing() as connection:
        connection.exec_driver_sql("UPDATE region_outlines SET outlines = '[{'")
    check(imported, report := Report())
    assert "region_outlines" in " ".join(report.failures)


@pytest.mark.parametrize(("version", "is_drawn"), [("0001", False), ("0004", False), ("0005", True)])
def test_released_projects_have_regions_even_when_read_only(tmp_path, version, is_drawn):
    path = shutil.copytree(Path(__file__).parents[1] / "released" / f"{version}.athar", tmp_path / "old.athar")
    with Project(path, read_only=True) as project:
        (region,) = page_regions(record_of(project))
    assert (len(region.lines), bool(region.polygon), bool(region.stored)) == (3, True, is_drawn)
