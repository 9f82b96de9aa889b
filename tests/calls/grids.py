"""Made-up grids of each kind, with their corners, for tests that regrid between them."""

import itertools
import shutil
import subprocess

import numpy as np
import pytest
import xarray as xr
from program import EAST, NORTH, write

FILL = -999.0


def cdo(*words):
    if not shutil.which("cdo"):
        pytest.skip("cdo isn't installed")
    subprocess.run(["cdo", "-s", "-b", "F64", *map(str, words)], check=True, timeout=200)


def interpolated(array, **points):
    """Linear along the named axes at once, onto an axis `point`, as xarray does with SciPy."""
    array = array.sortby(list(points))
    sides = []
    for name, wanted in points.items():
        knots, at = array[name].values.astype(float), np.asarray(wanted).astype(float)
        place = np.interp(at, knots, np.arange(knots.size), left=np.nan, right=np.nan)
        before, after = (np.nan_to_num(own(place)).astype(int) for own in (np.floor, np.ceil))
        sides.append([(before, 1 - place % 1), (after, place % 1)])
    array = array.drop_vars(list(points))
    total = 0
    for corner in itertools.product(*sides):
        indices = {
            name: xr.DataArray(own[0], dims="point")
            for name, own in zip(points, corner, strict=True)
        }
        weight = xr.DataArray(np.prod([own[1] for own in corner], axis=0), dims="point")
        total = total + array.isel(indices) * weight
    return total


def vectors(lon, lat):
    lon, lat = np.radians(lon), np.radians(lat)
    return np.stack(
        np.broadcast_arrays(np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat))
    )


def degrees(x, y, z):
    return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y)))


def smooth(lon, lat):
    """A field that is smooth across the seam and the poles."""
    x, y, z = vectors(lon, lat)
    return 10 + 5 * x + 3 * y * z + 4 * z * z


def is_land(lon, lat):
    return (vectors(lon, lat).T @ vectors(33.0, 47.0)).T > np.cos(np.radians(17))


class Regular:
    def __init__(self, lon_edges, lat_edges):
        self.edges = np.asarray(lon_edges, float), np.asarray(lat_edges, float)
        self.axes = [(edges[1:] + edges[:-1]) / 2 for edges in self.edges]
        self.lon, self.lat = np.meshgrid(*self.axes)

    def coordinates(self):
        pairs = [np.stack([edges[:-1], edges[1:]], axis=1) for edges in self.edges]
        return {
            "x": ("x", self.axes[0], {**EAST, "bounds": "x_bnds"}),
            "y": ("y", self.axes[1], {**NORTH, "bounds": "y_bnds"}),
            "x_bnds": ("x two", pairs[0]),
            "y_bnds": ("y two", pairs[1]),
        }, {}


class Curved:
    """`place` takes a column and a row, counted from the first corner, to degrees."""

    def __init__(self, nx, ny, place, corners=True):
        i, j = np.meshgrid(np.arange(nx, dtype=float), np.arange(ny, dtype=float))
        self.lon, self.lat = place(i + 0.5, j + 0.5)
        ring = [place(i + di, j + dj) for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))]
        self.corners = np.moveaxis(np.array(ring), 0, -1) if corners else None

    def coordinates(self):
        listed = self.corners is not None
        own = {
            "lon": ("y x", self.lon, {**EAST, **({"bounds": "lon_bnds"} if listed else {})}),
            "lat": ("y x", self.lat, {**NORTH, **({"bounds": "lat_bnds"} if listed else {})}),
        }
        if listed:
            own |= {
                "lon_bnds": ("y x nv", self.corners[0]),
                "lat_bnds": ("y x nv", self.corners[1]),
            }
        return own, {"coordinates": "lon lat"}


def globe(step, west=0.0):
    return Regular(np.arange(west, west + 360.1, step), np.arange(-90, 90.1, step))


def turned(lon, lat, tilt):
    """After the pole has been tilted by that many degrees."""
    x, y, z = vectors(lon, lat)
    c, s = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    return degrees(c * x - s * z, y, s * x + c * z)


def tilted_globe(nx=40, ny=20, tilt=37.0, **options):
    return Curved(nx, ny, lambda i, j: turned(360 * i / nx + 3, 180 * j / ny - 90, tilt), **options)


def arctic(n=15, **options):
    """A square on a polar stereographic map, with the pole inside a cell."""

    def place(i, j):
        x, y = (i - 0.43 * n) * 0.8 / n, (j - 0.57 * n) * 0.8 / n
        return degrees(2 * x, 2 * y, 1 - x * x - y * y)

    return Curved(n, n, place, **options)


def tripolar(nx=48, ny=30, **options):
    """Murray's: beyond 51.3°N the rows are ellipses round two poles, and the last is a fold."""
    south, join, rows = -78.2, 51.3, ny - ny // 4
    radius = np.tan(np.radians(90 - join) / 2)

    def place(i, j):
        lon = 360 * i / nx
        squash = np.clip((ny - j) / (ny - rows), 0, 1)
        x, y = radius * np.cos(np.radians(lon)), radius * squash * np.sin(np.radians(lon))
        cap = degrees(2 * x, 2 * y, 1 - x * x - y * y)
        below = j <= rows
        east = np.where(below, lon, cap[0]) + 73
        return (east + 180) % 360 - 180, np.where(below, south + (join - south) * j / rows, cap[1])

    return Curved(nx, ny, place, **options)


def write_on(path, grid, values=None, attributes=None):
    """A file with `f` on that grid; by default the smooth field."""
    coordinates, named = grid.coordinates()
    values = smooth(grid.lon, grid.lat) if values is None else values
    own = {"units": "degC", "_FillValue": FILL, **named, **(attributes or {})}
    return write(path, **coordinates, f=("y x", np.where(np.isnan(values), FILL, values), own))
