"""Reads the lines of a figure back from its SVG."""

import re
from pathlib import Path

import numpy as np
from program import answer

INK = "#123456"


class Drawn:
    """What is drawn in `INK`, in the plot's coordinates. `window` is its left, right, bottom and
    top, and the plot is where the largest picture lies."""

    def __init__(self, window, *call):
        answer("render", call[0], *call[1:], "--size", "900x600", "--out", "drawn.svg")
        svg = Path("drawn.svg").read_text()
        images = re.findall(r'<image x="(.+?)" y="(.+?)" width="(.+?)" height="(.+?)"', svg)
        self.box = max(np.array(images, float), key=lambda own: own[2])
        self.window, self.lines, self.labels = window, [], []
        for head, body in re.findall(r"<g ([^>]*)>(.*?)</g>", svg, re.S):
            if f'stroke="{INK}"' not in head:
                continue
            for points in re.findall(r'<polyline[^>]* points="([^"]+)"', body):
                self.lines.append(np.array(re.split("[ ,]", points.strip()), float).reshape(-1, 2))
            for text in re.findall(r"<text[^>]*>([^<]*)<", body):
                matrix = re.search(r"matrix\((.+?)\)", head)[1].split(",")
                self.labels.append((text.strip(), np.array(matrix, float)))
        # The sample in the key lies under the plot.
        self.lines = [own for own in self.lines if own[:, 1].min() <= self.box[1] + self.box[3]]

    def on_screen(self, points):
        left, right, bottom, top = self.window
        shares = (np.asarray(points, float) - (left, top)) / (right - left, bottom - top)
        return self.box[:2] + shares * self.box[2:]

    def in_plot(self, points):
        left, right, bottom, top = self.window
        return (left, top) + (points - self.box[:2]) / self.box[2:] * (right - left, bottom - top)


def farthest(lines, others):
    """How far any point of some lines lies from the others."""
    starts = np.concatenate([own[:-1] for own in others])
    steps = np.concatenate([np.diff(own, axis=0) for own in others])
    worst = 0
    for point in np.concatenate(lines):
        share = ((point - starts) * steps).sum(1) / np.maximum((steps**2).sum(1), 1e-30)
        feet = starts + np.clip(share, 0, 1)[:, None] * steps
        worst = max(worst, np.hypot(*(feet - point).T).min())
    return worst
