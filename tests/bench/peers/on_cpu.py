"""Each case yields its peers' names and work. It imports them itself, since a host may lack some."""

from functools import partial

import arrays
import numpy as np
from arrays import BINS


def finish():
    """Nothing here goes on after its call returns."""


def histogram(skewed):
    import dask.dataframe
    import datashader
    import pandas
    from fast_histogram import histogram2d

    x, y = arrays.cloud(np, 26, skewed)
    frame = pandas.DataFrame({"x": x, "y": y})
    parts = dask.dataframe.from_pandas(
        frame, npartitions=dask.system.CPU_COUNT
    ).persist()
    canvas = datashader.Canvas(BINS, BINS, x_range=(0, 1), y_range=(0, 1))
    yield "Datashader", lambda: canvas.points(frame, "x", "y")
    yield "Datashader, with Dask on all cores", lambda: canvas.points(parts, "x", "y")
    yield "fast-histogram", lambda: histogram2d(x, y, BINS, [(0, 1), (0, 1)])


def expression():
    import numexpr

    x, y = arrays.cloud(np, 26)
    text = "where(x > 0.5, sqrt(x*x + y*y), (x - y) / (x + y))"
    yield "numexpr", lambda: numexpr.evaluate(text, {"x": x, "y": y})
    yield "NumPy", lambda: arrays.expression(np, x, y)


def correlation():
    values = arrays.tracers(np)
    yield "NumPy", lambda: arrays.correlation(np, values, 8192)


def one_filter(name):
    from scipy import ndimage

    yield "SciPy", arrays.filters(np, ndimage, 4096, 256)[name]


def mixtures():
    random = np.random.default_rng(1)
    minerals = random.random((16, 224))
    cube = random.dirichlet(np.full(16, 0.3), (512, 614)) @ minerals
    return (cube + random.normal(0, 0.01, cube.shape)).astype(np.float32), minerals


def unmix_freely():
    import spectral

    cube, minerals = mixtures()
    yield "Spectral Python", lambda: spectral.unmix(cube, minerals)


def classify():
    import spectral

    cube, minerals = mixtures()
    yield (
        "Spectral Python",
        lambda: spectral.spectral_angles(cube, minerals).argmin(axis=2),
    )


def unmix_without_negatives():
    from scipy.optimize import nnls

    cube, minerals = mixtures()
    q, r = np.linalg.qr(minerals.T)
    yield (
        "SciPy, after a QR reduction",
        lambda: [nnls(r, b) for b in cube.reshape(-1, 224) @ q],
    )


CASES = {
    "histogram_uniform": partial(histogram, False),
    "histogram_skewed": partial(histogram, True),
    "expression": expression,
    "correlation": correlation,
    "classify_sam": classify,
    "unmix_none": unmix_freely,
    "unmix_nonneg": unmix_without_negatives,
} | {f"filter_{name}": partial(one_filter, name) for name in arrays.FILTERS}
