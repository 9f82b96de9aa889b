"""Renders pictures, and measures how two differ."""

import re
from pathlib import Path

import numpy as np
from PIL import Image
from program import answer


def pixels_of(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


def picture(files, *options, size="600x400"):
    answer("render", files, *options, "--size", size, "--out", "picture.png")
    return pixels_of("picture.png")


def words_in(files, *options):
    """The pieces of text in the figure."""
    answer("render", files, *options, "--out", "words.svg")
    return [t.strip() for t in re.findall(r"<text[^>]*>([^<]*)<", Path("words.svg").read_text())]


def difference(a, b):
    """The share of squares of 4 x 4 pixels whose mean colours differ clearly. Lettering and lines
    that another renderer shades a little differently don't count."""
    if a.shape != b.shape:
        return 1.0
    rows, columns = a.shape[0] // 4, a.shape[1] // 4
    squares = (a - b)[: 4 * rows, : 4 * columns].reshape(rows, 4, columns, 4, 3).mean((1, 3))
    return (abs(squares).max(2) > 24).mean()


def count_of(pixels, color):
    return int((abs(pixels - color).sum(2) < 6).sum())
