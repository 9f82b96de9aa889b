"""A GeoTIFF gives its values however it is cut and compressed, and each tile is read about once."""

import os
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from program import answer, evaluate, refusal, stats
from rasters import geotiff

TILES = ["TILED=YES", "BLOCKXSIZE=64", "BLOCKYSIZE=48"]
DEFLATE = "COMPRESS=DEFLATE"


def noise(kind, bands=3, rows=700, columns=150):
    values = np.random.default_rng(3).uniform(1, 250, (bands, rows, columns))
    return (values * (1 if kind == "u1" else 100)).astype(kind)


@pytest.mark.parametrize("interleave", ["PIXEL", "BAND"])
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("u1", [DEFLATE, "PREDICTOR=2", *TILES]),
        ("i2", [DEFLATE, "PREDICTOR=2", "ENDIANNESS=BIG", "BLOCKYSIZE=9"]),
        ("u4", [DEFLATE, "PREDICTOR=2", "BIGTIFF=YES", *TILES]),
        ("f4", [DEFLATE, "ENDIANNESS=BIG", *TILES]),
        ("f4", [DEFLATE, "PREDICTOR=3", *TILES]),
        ("f8", [DEFLATE, "PREDICTOR=3", "BLOCKYSIZE=700"]),
        ("f8", [DEFLATE, "PREDICTOR=2"]),
        ("u2", [DEFLATE, "NBITS=15", *TILES]),
        ("u2", ["COMPRESS=LZW", "PREDICTOR=2", *TILES]),
        ("f4", ["COMPRESS=ZSTD"]),
        ("i2", TILES),
    ],
)
def test_every_layout_gives_the_same_values(kind, options, interleave):
    cube = noise(kind)
    geotiff("a.tif", cube, options=[*options, "INTERLEAVE=" + interleave])
    assert np.array_equal(evaluate("a.tif", "data"), cube)
    part = evaluate("a.tif", "b2", "--at", "y=45:650", "--at", "x=60:131")
    assert np.array_equal(part, cube[1, 45:651, 60:132])


def test_one_long_strip_of_bytes():
    cube = noise("u1", rows=2500)
    geotiff("a.tif", cube, options=[DEFLATE, "BLOCKYSIZE=2500"])
    assert np.array_equal(evaluate("a.tif", "data"), cube)


@pytest.mark.parametrize("options", [["PHOTOMETRIC=CMYK", DEFLATE], ["COMPRESS=JPEG", *TILES]])
def test_colours_are_those_that_gdal_gives(options):
    geotiff("made.tif", noise("u1", bands=4 if DEFLATE in options else 3))
    gdal.Translate("a.tif", "made.tif", creationOptions=options)
    assert np.array_equal(evaluate("a.tif", "data")[:3], gdal.Open("a.tif").ReadAsArray()[:3])


def test_tiles_that_were_never_written_are_missing():
    cube = noise("i2")
    cube[:, 48:480, 64:] = -9
    geotiff(
        "a.tif",
        cube,
        options=[DEFLATE, "SPARSE_OK=YES", *TILES],
        edit=lambda data: data.GetRasterBand(1).SetNoDataValue(-9),
    )
    assert gdal.Open("a.tif").ReadAsArray()[0, 100, 100] == -9
    expected = np.where(cube == -9, np.nan, cube)
    assert np.array_equal(evaluate("a.tif", "data"), expected, equal_nan=True)


def bytes_read_by(call):
    """A process's count includes those of its children that have ended."""

    def count():
        return int(Path("/proc/self/io").read_text().split()[1])

    before = count()
    result = call()
    return count() - before, result


@pytest.mark.skipif(not os.path.exists("/proc/self/io"), reason="the kernel counts no reads")
@pytest.mark.parametrize(("limit", "readings"), [([], 1.2), (["--memory-limit", "16M"], 3.6)])
def test_going_through_the_bands_does_not_read_the_file_for_each(limit, readings):
    """Beyond memory, the file is read twice and its temporary copy once."""
    cube = noise("u2", bands=24, rows=900, columns=1000)
    geotiff("a.tif", cube, options=[DEFLATE, "ZLEVEL=1", "TILED=YES"])
    start, _ = bytes_read_by(lambda: answer("info", "a.tif"))
    total, found = bytes_read_by(lambda: stats("a.tif", "data", *limit))
    assert total - start < readings * os.path.getsize("a.tif")
    assert found["count"] == cube.size
    assert found["mean"] == pytest.approx(cube.mean(), rel=1e-12)
    assert np.array_equal(evaluate("a.tif", "data", *limit), cube)


def first_byte_of_a_late_tile(path):
    data = gdal.Open(path)
    return int(data.GetRasterBand(1).GetMetadataItem("BLOCK_OFFSET_1_12", "TIFF"))


@pytest.mark.parametrize(
    ("compression", "at"), [("DEFLATE", 1), ("DEFLATE", 700), ("DEFLATE", 2001), ("LZW", 1)]
)
def test_a_damaged_tile_is_an_error_and_leaves_no_output(compression, at):
    geotiff("a.tif", noise("u1") // 16, options=["COMPRESS=" + compression, *TILES])
    with open("a.tif", "r+b") as file:
        file.seek(first_byte_of_a_late_tile("a.tif") + at)
        file.write(b"\xff" * 8)
    message = refusal("eval", "a.tif", "--expr", "data", "--out", "out.nc")
    assert "a.tif: can't read data: " in message
    assert os.listdir() == ["a.tif"]


def test_a_file_that_was_cut_short_is_an_error():
    geotiff("a.tif", noise("u2"), options=[DEFLATE, *TILES])
    os.truncate("a.tif", first_byte_of_a_late_tile("a.tif") + 10)
    assert "a.tif: can't read data: " in refusal("stats", "a.tif", "--var", "data")
