"""A plane that is too large to copy, or to keep the areas of, gives the answers of a small one."""

import numpy as np
import pyproj
import pytest
from osgeo import gdal
from program import answer, evaluate, stats
from rasters import geotiff

SIDE = 2100
ROW, COLUMN = np.mgrid[:SIDE, :SIDE]


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:32611", (6e5, 100, 0, 4e6, 0, -100)),
        ("EPSG:3413", (-2e6, 2000, 0, 2.5e6, 0, -2000)),
        ("EPSG:4326", (10, 0.03, 0, 85, 0, -0.03)),
    ],
)
def test_a_mean_by_area(crs, transform):
    values = ((ROW > 1500) & (COLUMN > 1200)).astype("u1")
    geotiff("a.tif", values[None], transform, crs)
    x = transform[0] + transform[1] * (COLUMN[5::10, 5::10])
    y = transform[3] + transform[5] * (ROW[5::10, 5::10])
    if crs == "EPSG:4326":
        areas = np.cos(np.radians(y))
    else:
        projection = pyproj.Proj(crs)
        areas = 1 / projection.get_factors(*projection(x, y, inverse=True)).areal_scale
    # Squares of ten by ten cells, weighed at their middles.
    expected = np.average(values.reshape(210, 10, 210, 10).mean((1, 3)), weights=areas)
    assert stats("a.tif", "b1", "--weight", "area")["mean"] == pytest.approx(expected, rel=2e-5)


def test_a_band_and_the_cube_share_their_values():
    cube = np.stack([ROW, COLUMN]).astype("i2")
    geotiff("a.tif", cube)
    assert np.array_equal(evaluate("a.tif", "data - b2"), cube - cube[1])


def test_an_export_takes_no_overview():
    geotiff("a.tif", (COLUMN[None] > 1000).astype("u1"), options=["TILED=YES"])
    answer("render", "a.tif", "--out", "plain.png")
    data = gdal.Open("a.tif", gdal.GA_Update)
    data.BuildOverviews("NONE", [2, 4])
    del data
    answer("render", "a.tif", "--out", "with.png")
    assert np.array_equal(gdal.Open("plain.png").ReadAsArray(), gdal.Open("with.png").ReadAsArray())
