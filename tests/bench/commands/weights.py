"""Volume-weighted T-S histograms of classic NetCDF, and what `--backend auto` costs.

At size 1 the first file has 467 million cells in 3.7 GB, and the others a third of its time steps.
"""

import os
from functools import cache
from itertools import repeat

import classic
import floors
import numpy as np
from harness import Skipped, case, run_once

NX, NY, NZ, BINS = 1440, 720, 50, 256
RANGES = (33, 37), (-2, 30)
FILL = np.float32(1e20)
CELLS = "time z y x"
LON, LAT = (np.arange(NX) + 0.5) / 4, (np.arange(NY) + 0.5) / 4 - 90
EAST, NORTH = {"units": "degrees_east"}, {"units": "degrees_north"}
METRES = {"units": "m"}
SIDES = np.linspace(0, 1, NZ + 1)
DEPTH_EDGES = 200 * SIDES + 5000 * SIDES**3
ZONES = np.diff(np.sin(np.radians(np.linspace(-90, 90, NY + 1))))
AREA = 6371e3**2 * np.radians(0.25) * ZONES[:, None]
RELIEF = np.sin(np.radians(3 * LON)) * np.cos(np.radians(2 * LAT))[:, None]
FLOOR = (3000 + 2500 * RELIEF).astype("f4")
SURFACE = (RELIEF[::-1] / 2).astype("f4")


@cache
def water():
    """Salinity and temperature of one step. Both reach the ends of their ranges."""
    noise = np.random.default_rng(1).normal(size=(2, NY, NX)).astype("f4")
    warmth = np.cos(np.radians(LAT)).astype("f4")[:, None]
    fields = np.empty((2, NZ, NY, NX), ">f4")
    for k in range(NZ):
        shallow, own = float(np.exp(-k / 12)), np.roll(noise, 7 * k, axis=2)
        salt = 34.7 + shallow * (3 * RELIEF + 0.2 * own[0]) + 0.01 * own[1]
        heat = 1 + shallow * (34 * warmth - 4 + own[1]) + 0.1 * own[0]
        for field, values, ends in zip(fields, (salt, heat), RANGES, strict=True):
            field[k] = np.where(RELIEF < -0.85 + k / 80, FILL, np.clip(values, *ends))
    return fields


def right_bins(thickness):
    """`thickness(k)` is that of a level. All steps are alike, and volumes over them are means."""
    sums = np.zeros(BINS * BINS)
    for k in range(NZ):
        sea = water()[0, k] != FILL
        column, row = (
            np.minimum((field[k][sea].astype(float) - low) * BINS / (high - low), BINS - 1)
            for field, (low, high) in zip(water(), RANGES, strict=True)
        )
        volumes = np.broadcast_to(AREA * thickness(k), sea.shape)[sea]
        sums += np.bincount(row.astype(int) * BINS + column.astype(int), volumes, sums.size)
    return sums


def ocean_file(bench, name, steps, attributes=None, **others):
    """`others` are variables, whose values may be a function that gives those of each step."""

    def make(path):
        middles = (DEPTH_EDGES[1:] + DEPTH_EDGES[:-1]) / 2
        own = {"_FillValue": FILL, **(attributes or {})}
        variables = {
            "time": (
                "time",
                "f8",
                {"units": "days since 2000-01-01"},
                np.arange(steps),
            ),
            "z": (
                "z",
                "f8",
                {**METRES, "positive": "down", "bounds": "z_bnds"},
                middles,
            ),
            "z_bnds": ("z two", "f8", {}, pairs(DEPTH_EDGES)),
            "y": ("y", "f8", NORTH, LAT),
            "x": ("x", "f8", EAST, LON),
            "S": (CELLS, "f4", own, lambda: water()[0]),
            "T": (CELLS, "f4", {"units": "degC", **own}, lambda: water()[1]),
        } | others
        variables = {
            key: (*own[:3], repeat(own[3](), steps) if callable(own[3]) else own[3])
            for key, own in variables.items()
            if own
        }
        classic.write(path, {"time": steps, "z": NZ, "y": NY, "x": NX, "two": 2}, **variables)

    return bench.file(name, make)


def pairs(edges):
    return np.stack([edges[:-1], edges[1:]], axis=1)


def hist(path, *options):
    return "hist", path, "--x", "S", "--y", "T", "--bins", f"{BINS},{BINS}", *options


def compare(bench, path, steps, thickness, tolerance=1e-6):
    """Times the histogram without and with weights, and gives the right weighted bins."""
    plain = bench.sounder(*hist(path), label="unweighted").answer
    weighted = bench.sounder(*hist(path, "--weight", "volume"), label="weighted").answer
    right = right_bins(thickness)
    assert plain["count"] == weighted["count"] == steps * np.count_nonzero(water()[0] != FILL)
    np.testing.assert_allclose(weighted["weight"], right.sum(), tolerance)
    backend = "--backend", bench.options.backend or "auto"
    run_once(bench.program, *hist(path, "--weight", "volume", "--out", "bins.csv", *backend))
    found = np.loadtxt("bins.csv", delimiter=",", skiprows=1)[:, -1]
    np.testing.assert_allclose(found, right, tolerance)
    return right


def level_thickness(k):
    return DEPTH_EDGES[k + 1] - DEPTH_EDGES[k]


def partial_thickness(k):
    return np.clip(FLOOR - DEPTH_EDGES[k], 1, level_thickness(k)).astype("f4")


def each_level(values):
    return lambda: np.array([values(k) for k in range(NZ)], ">f4")


XHISTOGRAM = """
import numpy as np
from xhistogram.xarray import histogram
data = xarray.open_dataset("{path}", chunks={{"time": 1, "z": 5}}, decode_times=False)
sines = np.sin(np.radians(data.y + 0.125)) - np.sin(np.radians(data.y - 0.125))
volume = 6371e3**2 * np.radians(0.25) * sines * data.z_bnds.diff("two").squeeze() / data.time.size
edges = [np.linspace(-2, 30, 257), np.linspace(33, 37, 257)]
bins = histogram(data["T"], data["S"], bins=edges, weights=volume.chunk(z=5), block_size=None)
np.save("peer.npy", bins.values)
"""


@case
def rectilinear(bench):
    steps = bench.scaled(9)
    path = ocean_file(bench, "rectilinear.nc", steps)
    right = compare(bench, path, steps, level_thickness)
    bench.floor(floors.reading(path))
    # The peer is given the ranges, which Sounder has to find.
    script = XHISTOGRAM.format(path=path)
    if bench.python_peer("xhistogram", "xarray, xhistogram, dask, netCDF4", script):
        np.testing.assert_allclose(np.load("peer.npy").ravel(), right, 1e-6)


@case
def curvilinear(bench):
    steps = bench.scaled(3)
    lon, lat = np.meshgrid(LON, LAT)
    places = {"lon": ("y x", "f8", EAST, lon), "lat": ("y x", "f8", NORTH, lat)}
    named = {"coordinates": "lon lat"}
    path = ocean_file(bench, "curvilinear.nc", steps, named, x=None, y=None, **places)
    # Its corners are estimated, and joined by great circles.
    compare(bench, path, steps, level_thickness, 2e-3)


@case
def stated_volumes(bench):
    steps = bench.scaled(3)
    volume = (
        CELLS,
        "f4",
        {"units": "m3"},
        each_level(lambda k: AREA * partial_thickness(k)),
    )
    named = {"cell_measures": "volume: volcello"}
    path = ocean_file(bench, "volumes.nc", steps, named, volcello=volume)
    compare(bench, path, steps, partial_thickness)


@case
def partial_cells(bench):
    steps = bench.scaled(3)
    named = {**METRES, "standard_name": "cell_thickness"}
    thickness = (CELLS, "f4", named, each_level(partial_thickness))
    path = ocean_file(bench, "partial.nc", steps, thkcello=thickness)
    compare(bench, path, steps, partial_thickness)


def terrain_file(bench, name, steps, **levels):
    floor, surface = (
        ("y x", "f4", METRES, FLOOR),
        ("time y x", "f4", METRES, lambda: SURFACE),
    )
    return ocean_file(bench, name, steps, h=floor, zeta=surface, **levels)


@case
def terrain_following(bench):
    """Stretched levels whose interfaces are stated, as in ROMS."""
    steps, s, curve, hc = bench.scaled(3), -SIDES, -(SIDES**2), 200.0
    terms = "s: {} C: {} eta: zeta depth: h depth_c: hc"
    form = {
        "standard_name": "ocean_s_coordinate_g2",
        "formula_terms": terms.format("z", "C"),
    }
    middles = pairs(s).mean(axis=1)
    path = terrain_file(
        bench,
        "terrain.nc",
        steps,
        z=("z", "f8", {**form, "bounds": "z_bnds"}, middles),
        z_bnds=(
            "z two",
            "f8",
            {"formula_terms": terms.format("z_bnds", "C_bnds")},
            pairs(s),
        ),
        C=("z", "f8", {}, -(middles**2)),
        C_bnds=("z two", "f8", {}, pairs(curve)),
        hc=("", "f8", METRES, np.array(hc)),
    )
    h = FLOOR.astype(float)

    def height(k):
        return SURFACE + (SURFACE + h) * (hc * s[k] + h * curve[k]) / (hc + h)

    compare(bench, path, steps, lambda k: height(k) - height(k + 1))


@case
def sigma_levels(bench):
    """Without interfaces, so each thickness comes from the depths above and below it."""
    steps = bench.scaled(3)
    terms = "sigma: z eta: zeta depth: h"
    form = {"standard_name": "ocean_sigma_coordinate", "formula_terms": terms}
    levels = ("z", "f8", form, pairs(-SIDES).mean(axis=1))
    path = terrain_file(bench, "sigma.nc", steps, z=levels, z_bnds=None)
    even, above = (FLOOR + SURFACE.astype(float)) / NZ, np.maximum(SURFACE, 0)
    # An estimated top ends at sea level.
    compare(bench, path, steps, lambda k: even - above * (k == 0), 1e-5)


@case
def auto_on_levitus(bench):
    """On a host with a GPU, `auto` should take no longer than `cpu`."""
    path = bench.levitus
    if not os.path.exists(path):
        raise Skipped(f"there is no {path}")
    for backend in "cpu", "auto":
        words = (
            "stats",
            path,
            "--var",
            "TEMP",
            "--where",
            "TEMP > 20",
            "--backend",
            backend,
        )
        # As counted in ncdump's output.
        assert bench.sounder(*words, label=backend).answer["count"] == 110_703
