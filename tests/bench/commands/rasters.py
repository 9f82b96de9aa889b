"""Tiled GeoTIFFs, a large plane, and the window's first picture. The answers come from NumPy."""

import os
import re
import shutil
import statistics
from pathlib import Path

import numpy as np
from harness import Skipped, case, run_once
from screen import window_of

TILED = ["TILED=YES", "COMPRESS=DEFLATE", "INTERLEAVE=PIXEL", "NUM_THREADS=ALL_CPUS"]
STRIP_ROWS = 256


def load_gdal():
    from osgeo import gdal, gdal_array

    gdal.UseExceptions()
    return gdal, gdal_array


def write_geotiff(path, shape, kind, strips, options=(), overviews=()):
    gdal, gdal_array = load_gdal()
    code = gdal_array.NumericTypeCodeToGDALTypeCode(np.dtype(kind))
    data = gdal.GetDriverByName("GTiff").Create(path, *shape[::-1], code, [*TILED, *options])
    data.SetGeoTransform((5e5, 10, 0, 4e6, 0, -10))
    data.SetProjection("EPSG:32611")
    for number, strip in enumerate(strips):
        data.WriteArray(strip, 0, number * STRIP_ROWS)
    if overviews:
        data.BuildOverviews("AVERAGE", list(overviews))


def scene(shape, kind):
    """Strips of three materials in changing shares, with noise."""
    bands, rows, columns = shape
    spectra = np.random.default_rng(0).uniform(300, 1500, (bands, 3)).astype("f4")
    x = np.arange(columns, dtype="f4")
    for first in range(0, rows, STRIP_ROWS):
        y = np.arange(first, min(first + STRIP_ROWS, rows), dtype="f4")[:, None]
        shares = 1.1 + np.stack(
            [np.sin(x / 90 + y / 70), np.cos(x * y / 9e4), np.sin((x - y) / 50)]
        )
        noise = np.random.default_rng(first).random((bands, y.size, columns), "f4")
        yield (np.tensordot(spectra, shares, 1) + 60 * noise).astype(kind)


def covariance(strips):
    count, sums, products = 0, 0, 0
    for strip in strips:
        pixels = strip.reshape(len(strip), -1).astype(float)
        count += pixels.shape[1]
        sums += pixels.sum(1)
        products += pixels @ pixels.T
    return products / count - np.outer(sums, sums) / count**2


def read_with_gdal(bench, path):
    for label, threads in ("GDAL reads it", "1"), ("GDAL, on all cores", "ALL_CPUS"):
        opening = f"osgeo.gdal.OpenEx({path!r}, open_options=['NUM_THREADS={threads}'])"
        bench.python_peer(label, "osgeo.gdal", opening + ".ReadAsArray()")


@case
def correlate(bench):
    """A spectrometer's cube, as a GeoTIFF whose tiles hold all bands, and as ENVI."""
    shape = (200, bench.scaled(632, 2), bench.scaled(632, 2))

    def write_envi(path):
        np.concatenate(list(scene(shape, "f4")), axis=1).tofile(path)
        sizes = "bands = {}\nlines = {}\nsamples = {}\n".format(*shape)
        layout = "data type = 4\ninterleave = bsq\nbyte order = 0\nheader offset = 0\n"
        Path(path).with_suffix(".hdr").write_text("ENVI\n" + sizes + layout)

    tiff = bench.file("cube.tif", lambda p: write_geotiff(p, shape, "f4", scene(shape, "f4")))
    matrix = covariance(scene(shape, "f4"))
    expected = matrix / np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
    for label, path, options in (
        ("sounder", tiff, []),
        ("sounder, from ENVI", bench.file("planes.img", write_envi), []),
        ("sounder, within 256 MB", tiff, ["--memory-limit", "256M"]),
    ):
        run = bench.sounder("correlate", path, "--order", "listed", *options, label=label)
        np.testing.assert_allclose(run.answer["r"], expected, atol=1e-6)
    read_with_gdal(bench, tiff)


@case
def components(bench):
    """Three principal components of a part of a Sentinel-2 granule."""
    shape = (13, bench.scaled(2048), 10980)
    tiff = bench.file(
        "granule.tif", lambda p: write_geotiff(p, shape, "u2", scene(shape, "u2"), ["PREDICTOR=2"])
    )
    expected = np.linalg.eigvalsh(covariance(scene(shape, "u2")))[::-1]
    for label, options in ("sounder", []), ("sounder, within 256 MB", ["--memory-limit", "256M"]):
        run = bench.sounder(
            "components", tiff, "--count", 3, "--out", "pc.nc", *options, label=label
        )
        np.testing.assert_allclose(run.answer["variances"][:3], expected[:3], rtol=1e-5)
    os.remove("pc.nc")
    read_with_gdal(bench, tiff)


@case
def large_plane(bench):
    """A map of 400 MB with five selections, in `render` and in the window."""
    shape = (1, bench.scaled(10000, 2), bench.scaled(10000, 2))
    tiff = bench.file(
        "plane.tif", lambda p: write_geotiff(p, shape, "f4", scene(shape, "f4"), [], [4, 8, 16])
    )
    ranges = [(low, low + 400) for low in range(1000, 3500, 500)]
    selections = [word for own in ranges for word in ("--highlight", "{} < b1 < {}".format(*own))]
    counts = sum(
        np.array([np.count_nonzero((low < strip) & (strip < high)) for low, high in ranges])
        for strip in scene(shape, "f4")
    )
    bench.sounder("render", tiff, *selections, "--out", "plane.svg", label="sounder render")
    shown = re.findall(
        r"\d[\d,]+", " ".join(re.findall(">([^<]+)<", Path("plane.svg").read_text()))
    )
    # The heading has room for the last few.
    assert {f"{count:,}" for count in counts[-2:]} <= set(shown), (counts, shown)

    run_once(bench.program, "render", tiff, *selections, "--out", "w.sounder")
    with window_of(bench.program, tiff) as window:
        bench.report("the window's first picture", window.seconds_to_picture())
    with window_of(bench.program, "w.sounder") as window:
        seconds = window.seconds_to_rest()
        bench.report("the window at rest", seconds, window.cpu_seconds(), window.peak_megabytes())


@case
def first_picture(bench):
    """From the start of the process until a map of Levitus is on the screen."""
    if not bench.levitus.exists():
        raise Skipped(f"there is no {bench.levitus}")

    def time(label, *command):
        seconds = []
        # The first run fills the caches of fonts and shaders.
        for _ in range(1 + 3 * bench.options.runs):
            with window_of(*command) as window:
                seconds.append(window.seconds_to_picture())
        bench.report(label, statistics.median(seconds[1:]))

    time("sounder", bench.program, bench.levitus)
    if bench.options.no_peers:
        return
    if shutil.which("ncview") and shutil.which("ncks"):
        # With several variables it would wait for a choice.
        copy = bench.file(
            "temp.nc", lambda p: run_once("ncks", "-O", "-v", "TEMP", bench.levitus, p)
        )
        time("Ncview", "ncview", copy)
    if shutil.which("paraview"):
        script = Path(__file__).parents[1] / "peers" / "paraview_levitus.py"
        time("ParaView", "paraview", f"--script={script}")
