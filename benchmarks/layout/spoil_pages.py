"""Each function here spoils a page in one way, with a severity that it draws at random."""

import zlib
from dataclasses import dataclass, field
from io import BytesIO

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from athar.workflows.models.installed import naskh_font
from recognizer.array_types import Floats, Pixels
from recognizer.direction import Direction
from recognizer.geometry import Points, bounds
from recognizer.synthesis.render_type import TypeRenderer
from recognizer.synthesis.shape_text_to_outlines import Font

NOTICES = (
    "مكتبة الجامعة قسم المخطوطات",
    "جميع الحقوق محفوظة لدار الكتب والوثائق",
    "صورت هذه النسخة في مركز المخطوطات ولا يجوز نشرها إلا بإذن",
)
PALE_INKS = ((215, 70, 50), (200, 60, 90), (190, 50, 40), (230, 90, 60))


@dataclass(frozen=True)
class Original:
    """A transcribed page has RGB pixels, and the outlines and texts of its running text."""

    pixels: Pixels
    outlines: list[Points]
    texts: list[str]

    @property
    def grey(self) -> Pixels:
        return cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)


@dataclass(frozen=True)
class Spoilt:
    """This is a file, and the matrix that takes the original's coordinates to shares of the new width and height."""

    suffix: str
    data: bytes
    matrix: Floats = field(repr=False)


def _file(pixels: Pixels, kind: str = "JPEG", **options: object) -> bytes:
    file = BytesIO()
    Image.fromarray(pixels).save(file, kind, **{"quality": 88, **options} if kind == "JPEG" else options)
    return file.getvalue()


def _shares(pixels: Pixels, left: int = 0, top: int = 0) -> Floats:
    height, width = pixels.shape[:2]
    return np.array([[1 / width, 0, left / width], [0, 1 / height, top / height], [0, 0, 1]])


def _ink(grey: Pixels) -> Floats:
    """Return how much ink each pixel has, from 0 to 1."""
    side = max(grey.shape) // 60 | 1
    paper = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8)), (side, side))
    loss = 1 - grey / np.maximum(paper, 1).astype(np.float32)
    grain, darkest = np.quantile(loss[::3, ::3], [0.6, 0.99])
    return np.asarray(np.clip((loss - grain) / (darkest - grain), 0, 1), np.float32)


def unaltered(page: Original, rng: Generator) -> Spoilt:
    return Spoilt(".png", _file(page.pixels, "PNG", compress_level=1), _shares(page.pixels))


def negative(page: Original, rng: Generator) -> Spoilt:
    """Make a frame of negative film in a light surround, sometimes with sprocket holes and a caption."""
    height, width = page.grey.shape
    black, white = rng.uniform(0, 60), rng.uniform(190, 255)
    film = (black + (255 - page.grey) * (white - black) / 255).astype(np.uint8)
    top, bottom, left, right = (rng.uniform(0.08, 0.35, 4) * (height, height, width, width)).astype(int).tolist()
    pixels = np.pad(film, ((top, bottom), (left, right)), constant_values=int(rng.uniform(215, 255)))
    if rng.random() < 0.6:
        pixels[: top // 2] = 20
        for x in range(0, pixels.shape[1], width // 8):
            pixels[top // 8 : 3 * top // 8, x : x + width // 20] = 250
        place = (left, top + height + 2 * bottom // 3)
        cv2.putText(pixels, "MS OR 1234 REEL 7", place, cv2.FONT_HERSHEY_SIMPLEX, width / 700, (15,), width // 300 + 1)
    return Spoilt(".jpg", _file(pixels), _shares(pixels, left, top))


def _image_object(pixels: Pixels, extra: str = "") -> tuple[str, bytes]:
    """Return the dictionary and the stream of a colour JPEG, a grey image, or a stencil that paints where true."""
    start = f"/Subtype/Image/Width {pixels.shape[1]}/Height {pixels.shape[0]}{extra}"
    if pixels.dtype == bool:
        return f"{start}/ImageMask true/Filter/FlateDecode", zlib.compress(np.packbits(~pixels, axis=1).tobytes())
    if pixels.ndim == 2:
        return f"{start}/BitsPerComponent 8/ColorSpace/DeviceGray/Filter/FlateDecode", zlib.compress(pixels.tobytes())
    return f"{start}/BitsPerComponent 8/ColorSpace/DeviceRGB/Filter/DCTDecode", _file(pixels)


def layered_pdf(
    paper: Pixels, ink: Pixels, layout: str, *, tile: tuple[int, int] = (200, 500), rotate: int = 0
) -> bytes:
    """Return a PDF that draws `ink`, which is true where there is some, over the coarse RGB image `paper`.

    `layout` is "Mask" or "SMask" for a coarse colour behind such a mask, or "tiles" for stencils of the shape `tile`.
    """
    height, width = ink.shape
    streams = [_image_object(paper)]
    whole = f"q {width} 0 0 {height} 0 0 cm"
    drawing = f"{whole} /I6 Do Q 0.15 g"
    if layout == "tiles":
        for top in range(0, height, tile[0]):
            for left in range(0, width, tile[1]):
                part = ink[top : top + tile[0], left : left + tile[1]]
                if part.any():
                    rows, columns = part.shape
                    drawing += f" q {columns} 0 0 {rows} {left} {height - top - rows} cm /I{len(streams) + 6} Do Q"
                    streams.append(_image_object(part))
    else:
        streams.append(_image_object(np.full_like(paper, 40), f"/{layout} 8 0 R"))
        streams.append(_image_object(ink if layout == "Mask" else ink.astype(np.uint8) * 255))
        drawing += f" {whole} /I7 Do Q"
    names = "".join(f"/I{number} {number} 0 R" for number in range(6, len(streams) + 6))
    form = f"/Subtype/Form/BBox[0 0 {width} {height}]/Resources<</XObject<<{names}>>>>"
    streams = [("", b"0.25 0 0 0.25 0 0 cm /F Do"), (form, drawing.encode()), *streams]
    box = f"/MediaBox[0 0 {width / 4} {height / 4}]/Rotate {rotate}"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R{box}/Resources<</XObject<</F 5 0 R>>>>/Contents 4 0 R>>".encode(),
        *(f"<<{entries}/Length {len(data)}>>stream\n".encode() + data + b"\nendstream" for entries, data in streams),
    ]
    file = b"%PDF-1.4\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    return file + f"{table}trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF".encode()


def _layered(page: Original, layout: str, rng: Generator) -> Spoilt:
    enlargement = max(1.0, rng.uniform(2200, 3000) / max(page.pixels.shape))
    ink = cv2.resize(_ink(page.grey), None, fx=enlargement, fy=enlargement, interpolation=cv2.INTER_CUBIC) > 0.4
    reduction = enlargement / rng.uniform(4, 9)
    paper = cv2.resize(page.pixels, None, fx=reduction, fy=reduction, interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(paper, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    turns = int(rng.integers(2))
    tile = (int(rng.integers(60, 400)), int(rng.choice([300, 700, 10_000])))
    data = layered_pdf(np.rot90(paper, turns), np.rot90(ink, turns), layout, tile=tile, rotate=90 * turns)
    return Spoilt(".pdf", data, _shares(page.pixels))


def pdf_mask(page: Original, rng: Generator) -> Spoilt:
    return _layered(page, str(rng.choice(["Mask", "SMask"])), rng)


def pdf_tiles(page: Original, rng: Generator) -> Spoilt:
    return _layered(page, "tiles", rng)


def unequal_resolution(page: Original, rng: Generator) -> Spoilt:
    across, down = rng.permutation([300, rng.choice([100, 150, 200])]).tolist()
    enlargement = max(1.0, 2400 / max(page.pixels.shape)) / 300
    pixels = np.asarray(
        Image.fromarray(page.pixels).resize(
            (round(page.pixels.shape[1] * across * enlargement), round(page.pixels.shape[0] * down * enlargement))
        )
    )
    suffix, kind = [(".tif", "TIFF"), (".png", "PNG"), (".jpg", "JPEG")][rng.integers(3)]
    return Spoilt(suffix, _file(pixels, kind, dpi=(across, down)), _shares(page.pixels))


def perspective(page: Original, rng: Generator) -> Spoilt:
    """Photograph the page askew on a table, with the edge of a shadow across it."""
    height, width = page.grey.shape
    size = np.array([width, height]) * 1.4
    narrowing = rng.uniform(0.05, 0.16)
    corners = np.array([(0.1 + narrowing, 0.14), (0.9 - narrowing, 0.14), (0.92, 0.88), (0.08, 0.88)])
    corners = (corners + rng.uniform(-0.04, 0.04, (4, 2))) * size
    frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    matrix = cv2.getPerspectiveTransform(frame, corners.astype(np.float32))
    photograph = cv2.warpPerspective(page.pixels, matrix, size.astype(int).tolist(), borderValue=(110, 75, 45))
    rows, columns = np.indices(photograph.shape[:2], np.float32)
    angle = rng.uniform(0, 2 * np.pi)
    distance = (columns - size[0] / 2) * np.cos(angle) + (rows - size[1] / 2) * np.sin(angle)
    shadow = np.clip(distance / (width * rng.uniform(0.01, 0.1)), 0, 1) * rng.uniform(0.3, 0.6)
    photograph = (photograph * (1 - shadow[..., None])).astype(np.uint8)
    return Spoilt(".jpg", _file(photograph), _shares(photograph) @ matrix)


def faded_ink(page: Original, rng: Generator) -> Spoilt:
    """Write a stretch of most lines in a pale red. The paper keeps its grain."""
    chosen = np.zeros_like(page.grey)
    for outline in page.outlines:
        left, _, right, _ = bounds(outline)
        length = (right - left) * rng.uniform(0.2, 0.5)
        start = rng.uniform(left, right - length)
        if rng.random() < 0.7:
            stretch = np.clip(outline, (start, 0), (start + length, np.inf))
            cv2.fillPoly(chosen, [stretch.astype(np.int32)], (1,))
    ink = _ink(page.grey)
    side = max(ink.shape) // 60 | 1
    paper = cv2.blur(cv2.morphologyEx(page.pixels, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8)), (side, side))
    blank = ink < 0.1
    paper = paper * (page.pixels[blank].mean(0) / paper[blank].mean(0))
    paper += rng.normal(0, 2, ink.shape)[..., None]
    colour = np.array(PALE_INKS[rng.integers(len(PALE_INKS))])
    losses = 1 - colour / 240
    # In grey, the faded ink takes from a tenth to three tenths of the paper's light.
    losses *= rng.uniform(0.1, 0.3) / (losses @ (0.299, 0.587, 0.114))
    faded = paper * (1 - ink[..., None] * losses)
    pixels = np.where(chosen[..., None], faded, page.pixels).clip(0, 255).astype(np.uint8)
    return Spoilt(".jpg", _file(pixels), _shares(pixels))


def notice(page: Original, rng: Generator) -> Spoilt:
    """Add a banner with a library's printed Arabic notice at one of the four edges."""
    edge = int(rng.integers(4))
    length = page.pixels.shape[1 - edge % 2]
    strip, _ = TypeRenderer(Font(naskh_font()), Direction.RTL).set(str(rng.choice(NOTICES)), 100)
    scale = min(length * rng.uniform(0.5, 0.9) / strip.shape[1], 0.045 * length / len(strip) * 1.5)
    strip = cv2.resize(strip, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    margin = int(len(strip) * rng.uniform(0.15, 0.6))
    before = int((length - strip.shape[1]) * rng.choice([0.5, 0.5, 0.1, 0.9]))
    ink = np.pad(strip, ((margin, margin), (before, length - strip.shape[1] - before)))
    banner = np.rot90(np.dstack([ink if rng.random() < 0.25 else 255 - ink] * 3), edge % 2)
    parts = [page.pixels, banner] if edge < 2 else [banner, page.pixels]
    pixels = np.concatenate(parts, axis=edge % 2)
    left, top = {2: (0, len(ink)), 3: (len(ink), 0)}.get(edge, (0, 0))
    return Spoilt(".jpg", _file(pixels), _shares(pixels, left, top))


KINDS = (unaltered, negative, pdf_mask, pdf_tiles, unequal_resolution, perspective, faded_ink, notice)
