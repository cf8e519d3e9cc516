"""Small inputs, made on the spot."""

import hashlib
from dataclasses import replace
from xml.sax.saxutils import escape

import numpy as np
from PIL import Image

from athar.store import changes
from athar.workflows.counsel import Counsel
from athar.workflows.layout import LayoutEditor, band_of
from athar.workflows.models.installed import load_model
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.calibration import UNCALIBRATED
from recognizer.codec import Codec
from recognizer.direction import Direction
from recognizer.geometry import Track, rounded
from recognizer.posteriors import Posteriors
from recognizer.reading import Reading

DATED = "سنة ١٢٣٤ (ص 12)"
# These are parts for `read_as`. The language model changes two words of the visual reading, and both stay doubtful.
MISREAD = (
    "صلى الله عل",
    {"ب": 0.8, "ي": 0.2},
    "ه وسلم انه قال في ال",
    {"ك": 0.5, "ع": 0.45},
    {"ت": 0.6, "ب": 0.4},
    "ا",
    {"د": 0.6, "ب": 0.4},
)
VISUAL = "صلى الله علبه وسلم انه قال في الكتاد"
PROPOSED = "صلى الله عليه وسلم انه قال في الكتاب"


def image(path, shade=230, size=(400, 300)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", size, shade).save(path)
    return path


def line(name, text="", top=10, points=None, attributes=""):
    points = f"10,{top} 390,{top} 390,{top + 40} 10,{top + 40}" if points is None else points
    equiv = f"<TextEquiv {attributes}><Unicode>{escape(text)}</Unicode></TextEquiv>"
    return f'<TextLine id="{name}"><Coords points="{points}"/>{equiv}</TextLine>'


def page(path, *lines, picture=None, size=(400, 300), shade=230):
    """A PAGE file with its image, unless `shade` is None."""
    picture = picture or path.stem + ".png"
    path.parent.mkdir(parents=True, exist_ok=True)
    if shade is not None:
        image(path.with_name(picture), shade)
    path.write_text(
        '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15">'
        f'<Page imageFilename="{picture}" imageWidth="{size[0]}" imageHeight="{size[1]}">'
        f'<TextRegion id="r">{"".join(lines)}</TextRegion></Page></PcGts>',
        "utf-8",
    )
    return path


def lines_of(project):
    return [record for page in project.pages() for record in project.record(page).lines]


def proposals(project, page_index=0):
    """The proposal of each line of a page, worked out without the window."""
    record = project.record(project.pages()[page_index])
    counsel = Counsel.of(project, Report())
    counsel.learn()
    texts = [counsel.advised(record, index).advice.text for index in range(len(record.lines))]
    counsel.close()
    return texts


def editor(project, **given):
    return LayoutEditor(Review(project, "editor"), project.pages()[0], **given)


def point(record, share=0.5):
    band = band_of(record)
    return rounded(band.at([band.length * share]))[0]


def contents(folder):
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in folder.rglob("*") if path.is_file()}


def posteriors(frames, alphabet=None, direction=Direction.RTL):
    """From one {character: probability} for each frame, or a sure character. "" is the blank."""
    frames = [frame if isinstance(frame, dict) else {frame: 1} for frame in frames]
    codec = Codec(alphabet or "".join(sorted({char for frame in frames for char in frame})), direction)
    table = np.full((len(frames), codec.size), 1e-9)
    for row, frame in zip(table, frames, strict=True):
        for char, probability in frame.items():
            row[codec.labels.get(char, 0)] = probability
    return Posteriors.prune(np.log(table), codec)


def spaced(frames):
    """With a blank before and after each frame."""
    return ["", *(item for frame in frames for item in (frame, ""))]


def reading(frames, alphabet=None):
    return Reading.decode("model", posteriors(frames, alphabet), Track(0, 0, 1), UNCALIBRATED)


def frames_of(*parts):
    """Each part is sure text, or one frame's {character: probability}."""
    return spaced([frame for part in parts for frame in ([part] if isinstance(part, dict) else part)])


def read_as(project, index, *parts):
    """Give a line a reading whose posteriors are known. The parts are those of `frames_of`."""
    read = reading(frames_of(*parts))
    line_id = lines_of(project)[index].line.id
    with project.database.writing() as connection:
        model = replace(load_model(), codec=read.posteriors.codec, calibration=read.calibration)
        changes.add_readings(connection, changes.add_run(connection, model), {line_id: read})
