"""The files that the manual's calls name: the samples, and small stand-ins for a user's own."""

import shutil
import tarfile
from pathlib import Path

import numpy as np
from landsat import SCENE, landsat
from meshes import TRIANGLES, icon
from program import EAST, LEVITUS, NORTH, PROGRAM, SAMPLES, answer, write
from shapes import shapes

PRACTICE = PROGRAM.parent / "manual/practice"
PLANE = {
    "lat": ("lat", np.arange(40.5, 70), NORTH),
    "lon": ("lon", np.arange(0.5, 40), EAST),
}


def months(year, count=12):
    return ("time", 15 + 30.4 * np.arange(count), {"units": f"days since {year}-01-01"})


def model_run(path, year, depths=(5.0, 100, 500)):
    random = np.random.default_rng(year)
    dimensions, shape = "time depth lat lon", (12, len(depths), 30, 40)
    warmth = (dimensions, random.uniform(2, 20, shape), {"units": "degC"})
    salt = (dimensions, random.uniform(34.5, 35.5, shape), {"units": "psu"})
    write(
        path,
        time=months(year),
        depth=("depth", depths, {"units": "m", "positive": "down"}),
        **PLANE,
        **dict.fromkeys(["thetao", "temp", "TEMP"], warmth),
        **dict.fromkeys(["so", "salt", "SALT", "s_an"], salt),
    )


def greenness(path, year, count, name):
    values = np.random.default_rng(year).uniform(0.6, 0.7, (count, 30, 40))
    values[count // 2 :, 5:12, 5:12] = 0.2
    write(
        path,
        time=months(year, count),
        **PLANE,
        **{name: ("time lat lon", values)},
        qa=("time lat lon", np.zeros(values.shape, "i2")),
    )


def scene():
    """The practice cube on a map, with libraries and labelled polygons."""
    place = "map info = {Geographic Lat/Lon, 1, 1, 10, 50, 0.01, 0.01, WGS-84}\n"
    Path("scene.hdr").write_text((PRACTICE / "minerals.hdr").read_text() + place)
    shutil.copy(PRACTICE / "minerals.img", "scene.img")
    for name in ("usgs.sli", "minerals.sli", "target.csv"):
        answer("endmembers", "scene.hdr", "--library", "mineral-library.csv", "--out", name)
    for name, top in (("some.gpkg", 49.9), ("others.gpkg", 49.5)):
        plots = {
            label: f"POLYGON(({x} {top},{x + 0.2} {top},{x} {top - 0.2},{x} {top}))"
            for label, x in (("rock", 10.2), ("sand", 10.8))
        }
        shapes(name, "GPKG", "EPSG:4326", "cover", **plots)


def write_stand_ins():
    for own in SAMPLES.iterdir():
        Path(own.name).symlink_to(own)
    shutil.copytree(PRACTICE, ".", dirs_exist_ok=True)
    Path("next_run.nc").symlink_to(LEVITUS)
    for folder in ("run", "ndvi"):
        Path(folder).mkdir()
    for year in (1990, 1991):
        model_run(f"run_{year}.nc", year)
        model_run(f"run/{year}.nc", year)
        greenness(f"ndvi/{year}.nc", year, 12, "NDVI")
    model_run("run.nc", 1990)
    model_run("woa.nc", 1990, (0.0, 50, 200))
    greenness("ndvi.nc", 1990, 96, "ndvi")
    scene()
    shapes("seas.gpkg", "GPKG", "EPSG:4326", "name", Baltic="POLYGON((10 54,30 54,22 66,10 54))")
    write("healpix.nc", psi=("cell", np.arange(192.0)))
    icon(
        "icon.nc", t2m=("cell", np.arange(len(TRIANGLES), dtype="f4"), {"coordinates": "clon clat"})
    )
    landsat()
    with tarfile.open(SCENE + ".tar", "w") as archive:
        for path in Path("scene").iterdir():
            archive.add(path, path.name)
    brush = 'lasso(lon, lat, "5,45 30,45 20,65")'
    answer("render", "run.nc", "--var", "temp", "--do", brush, "--out", "paper.sounder")
    answer("render", LEVITUS, "--do", "select(SALT < 34.5)", "--out", "masses.sounder")
