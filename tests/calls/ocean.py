"""A small made-up ocean, and ways to write it that don't change its meaning."""

from pathlib import Path

import numpy as np
from program import EAST, NORTH, write

LONGITUDES = np.arange(5.0, 360, 10)
LATITUDES = np.arange(-85.0, 90, 10)
DEPTHS = np.array([5.0, 30, 100, 400, 1200])
DAYS = np.array([0.0, 1, 2])


def fields(seed=1):
    """Temperature and salinity on (time, depth, lat, lon), with a continent and a ridge."""
    random = np.random.default_rng(seed)
    day, depth, lat, lon = np.meshgrid(DAYS, DEPTHS, LATITUDES, LONGITUDES, indexing="ij")
    warmth = np.cos(np.radians(lat)) ** 2 * np.exp(-depth / 500)
    temp = 1 + 24 * warmth + 2 * np.sin(np.radians(lon + 20 * day)) * warmth
    salt = 34.2 + 1.6 * warmth + 0.5 * np.cos(np.radians(2 * lon)) * np.sin(np.radians(2 * lat))
    temp, salt = (v + random.normal(0, s, v.shape) for v, s in ((temp, 0.2), (salt, 0.03)))
    land = ((abs(lon - 100) < 30) & (abs(lat - 20) < 40)) | ((abs(lon - 250) < 20) & (depth > 300))
    return [np.where(land, np.nan, v).astype("f4") for v in (temp, salt)]


def write_ocean(path, seed=1, roll=0, turns=0, wrap=None, flips="", order="time depth lat lon"):
    """`roll` columns move to the end, and `turns` of 360° are added. `wrap` is the least longitude
    that is written, so that they may jump. `flips` names the axes that are stored backwards."""
    axes = {"time": DAYS, "depth": DEPTHS, "lat": LATITUDES, "lon": LONGITUDES + 10 * roll}
    axes["lon"] = axes["lon"] + 360 * turns
    if wrap is not None:
        axes["lon"] = (axes["lon"] - wrap) % 360 + wrap
    values = [np.roll(v, -roll, axis=3) for v in fields(seed)]
    names = list(axes)
    for name in flips.split():
        axes[name] = axes[name][::-1]
        values = [np.flip(v, names.index(name)) for v in values]
    temp, salt = (v.transpose([names.index(name) for name in order.split()]) for v in values)
    return write(
        path,
        time=("time", axes["time"], {"units": "days since 2000-01-01"}),
        depth=("depth", axes["depth"], {"units": "m", "positive": "down"}),
        lat=("lat", axes["lat"], NORTH),
        lon=("lon", axes["lon"], EAST),
        temp=(order, temp, {"units": "degC"}),
        salt=(order, salt, {"units": "psu"}),
    )


def write_casts(path):
    """A table of seven casts in that ocean, on its three days."""
    lines = ["lon,lat,depth,time,temperature,salinity"]
    places = [(-38, 24), (-22, 28), (-150, -32), (170, 44), (-10, -52), (160, 22), (-170, 8)]
    for n, (lon, lat) in enumerate(places):
        for depth in (2, 40, 90, 200, 450, 900, 1400):
            warmth = np.cos(np.radians(lat)) ** 2 * np.exp(-depth / 500)
            values = f"{2 + 26 * warmth:.2f},{34.4 + 1.5 * warmth:.3f}"
            lines.append(f"{lon},{lat},{depth},2000-01-0{1 + n % 3}T03:00,{values}")
    Path(path).write_text("\n".join(lines))
    return path
