"""Writes GeoTIFF and ENVI files for the tests, and asks GDAL where their pixels lie."""

from pathlib import Path

import numpy as np
import pyproj
from osgeo import gdal, gdal_array, osr
from program import evaluate

gdal.UseExceptions()
UTM = {"transform": (5e5, 30, 0, 4e6, 0, -30), "crs": "EPSG:32611"}
ENVI_TYPES = {"uint8": 1, "int16": 2, "int32": 3, "float32": 4, "float64": 5, "uint16": 12}


def ramp(bands=1, rows=4, columns=6, kind="f4"):
    return np.arange(bands * rows * columns).reshape(bands, rows, columns).astype(kind)


def wkt(crs):
    system = osr.SpatialReference()
    system.SetFromUserInput(crs)
    return system.ExportToWkt(["FORMAT=WKT2"])


def geotiff(path, cube, transform=None, crs=None, options=(), edit=None):
    """`edit` is called with GDAL's data set before that is closed."""
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(cube.dtype)
    data = gdal.GetDriverByName("GTiff").Create(path, *cube.shape[::-1], kind, list(options))
    if transform:
        data.SetGeoTransform(transform)
    if crs:
        data.SetProjection(wkt(crs))
    if edit:
        edit(data)
    for number, plane in enumerate(cube, 1):
        data.GetRasterBand(number).WriteArray(plane)
    return path


def header(path, cube, *entries):
    sizes = zip(("bands", "lines", "samples"), cube.shape, strict=True)
    lines = ["ENVI", *(f"{key} = {size}" for key, size in sizes), "byte order = 0"]
    lines += [f"data type = {ENVI_TYPES[cube.dtype.name]}", "header offset = 0", "interleave = bsq"]
    Path(path).write_text("\n".join([*lines, *entries]) + "\n")


def envi(path, cube, *entries):
    cube.tofile(path)
    header(Path(path).with_suffix(".hdr"), cube, *entries)
    return path


def to_wgs84(crs, x, y):
    return np.array(pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(x, y))


def gdal_positions(path):
    """The longitudes and latitudes of the pixels' centres, by GDAL's transform or control points."""
    data = gdal.Open(str(path))
    row, column = np.mgrid[: data.RasterYSize, : data.RasterXSize] + 0.5
    if data.GetGCPCount():
        transformer = gdal.Transformer(data, None, ["METHOD=GCP_TPS"])
        points, _ = transformer.TransformPoints(0, np.c_[column.ravel(), row.ravel()].tolist())
        x, y, _ = np.transpose(points).reshape(3, *row.shape)
        return to_wgs84(data.GetGCPProjection() or "EPSG:4326", x, y)
    t = data.GetGeoTransform()
    x, y = t[0] + t[1] * column + t[2] * row, t[3] + t[4] * column + t[5] * row
    return to_wgs84(data.GetSpatialRef().ExportToWkt(["FORMAT=WKT2"]), x, y)


def positions(path, variable="data"):
    """The longitudes and latitudes that Sounder has for a variable."""
    return np.array([evaluate(path, f"`{variable}:{part}`") for part in ("longitude", "latitude")])


def metres_apart(one, other):
    """The greatest distance between two sets of longitudes and latitudes."""
    assert np.shape(one) == np.shape(other)
    return np.max(pyproj.Geod(ellps="WGS84").inv(*one, *other)[2])
