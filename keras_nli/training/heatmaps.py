"""Labelled heatmaps as pixels. Pillow draws them, as it comes with TensorBoard and loads fast."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONT_SIZE, GAP = 18, 10  # Pixels
MAX_LABEL = 20  # Characters
WHITE, BLUE = np.array([255, 255, 255]), np.array([8, 69, 148])


def heatmap(
    shares: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    axes: tuple[str, str],
    counts: np.ndarray | None = None,
) -> np.ndarray:
    """(height, width, 3) bytes.

    Args:
        shares: (rows, columns) shades, from 0 for white to 1 for dark blue.
        rows, columns: Their labels.
        axes: What the rows are, and what the columns are.
        counts: (rows, columns) numbers to print in the cells.
    """
    cell = FONT_SIZE + GAP if counts is None else 4 * FONT_SIZE
    side = _labels(rows, cell, axes[0], at_left=True)
    top = _labels(columns, cell, axes[1], at_left=False).rotate(90, expand=True)
    image = Image.new(
        "RGB", (side.width + top.width + GAP, top.height + side.height + GAP), "white"
    )
    image.paste(side, (0, top.height))
    image.paste(top, (side.width, 0))
    draw = ImageDraw.Draw(image)
    for (row, column), share in np.ndenumerate(np.nan_to_num(shares).clip(0, 1)):
        x, y = side.width + column * cell, top.height + row * cell
        colour = tuple(int(part) for part in WHITE + share * (BLUE - WHITE))
        draw.rectangle((x, y, x + cell, y + cell), colour, outline="lightgray")
        if counts is not None:
            ink = "white" if share > 0.55 else "black"
            draw.text((x + cell / 2, y + cell / 2), f"{counts[row, column]:,}", ink, _font(), "mm")
    return np.asarray(image)


def _labels(labels: Sequence[str], cell: int, title: str, at_left: bool) -> Image.Image:
    """A strip with a label on each line. The labels hug the grid, and the title runs outside."""
    labels = [_shortened(label) for label in labels]
    font = _font()
    length = max(len(labels) * cell, int(font.getlength(title)))
    banner = Image.new("RGB", (length, 2 * FONT_SIZE), "white")
    ImageDraw.Draw(banner).text((length / 2, FONT_SIZE), title, "dimgray", font, "mm")

    width = banner.height + int(max(map(font.getlength, labels), default=0)) + GAP
    strip = Image.new("RGB", (width, length), "white")
    if at_left:
        strip.paste(banner.rotate(90, expand=True))
    else:
        strip.paste(banner.rotate(-90, expand=True), (width - banner.height, 0))
    x, anchor = (width - GAP, "rm") if at_left else (GAP, "lm")
    for line, label in enumerate(labels):
        ImageDraw.Draw(strip).text((x, (line + 0.5) * cell), label, "black", font, anchor)
    return strip


def _shortened(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= MAX_LABEL else f"{label[: MAX_LABEL - 3]}..."


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font has few letters besides English ones."""
    try:
        return ImageFont.truetype("DejaVuSans.ttf", FONT_SIZE)
    except OSError:
        return ImageFont.load_default(FONT_SIZE)
