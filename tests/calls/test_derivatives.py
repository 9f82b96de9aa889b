"""Derivatives are per true metre, however a grid is laid out or stored."""

import numpy as np
import pyproj
import pytest
from osgeo import gdal, osr
from program import EARTH_RADIUS, EAST, NORTH, evaluate, stats, write

METRES = EARTH_RADIUS * np.pi / 180


def raster(epsg, left, top, size):
    image = gdal.GetDriverByName("GTiff").Create("a.tif", 6, 5, 1, gdal.GDT_Float32)
    image.SetGeoTransform((left, size, 0, top, 0, -size))
    system = osr.SpatialReference()
    system.ImportFromEPSG(epsg)
    image.SetProjection(system.ExportToWkt())
    image.FlushCache()
    return np.meshgrid(left + size * (np.arange(6) + 0.5), top - size * (np.arange(5) + 0.5))


@pytest.mark.parametrize(
    "epsg, left, top", [(3857, 0, 8.4e6), (3031, -4e5, -2e6), (2227, 6e6, 2e6)]
)
def test_map_units_become_true_metres(epsg, left, top):
    x, y = raster(epsg, left, top, 100)
    degrees = pyproj.Transformer.from_crs(
        epsg, pyproj.CRS(epsg).geodetic_crs, always_xy=True
    ).transform
    for name, dx, dy in (("x", 1, 0), ("y", 0, 1)):
        true = pyproj.Geod(ellps="WGS84").inv(*degrees(x - dx, y - dy), *degrees(x + dx, y + dy))[2]
        step = "i" if dx else "-j"
        np.testing.assert_allclose(
            evaluate("a.tif", f"dd{name}(b1 + 100 * {step})"), 2 / true, 1e-4
        )


def curvilinear(lon, lat, values):
    return write(
        "a.nc",
        lon=("eta xi", lon, EAST),
        lat=("eta xi", lat, NORTH),
        v=("eta xi", values, {"coordinates": "lon lat"}),
    )


@pytest.mark.parametrize("flipped", [(), 0, 1, (0, 1)])
def test_a_sheared_grid_in_any_stored_order(flipped):
    j, i = np.mgrid[:7, :8]
    lon, lat = 10 + 0.02 * i + 0.015 * j, 50 + 0.01 * j + 0.002 * i
    file = curvilinear(*(np.flip(a, flipped) for a in (lon, lat, lat * METRES)))
    east = np.cos(np.radians(np.flip(lat, flipped)))
    np.testing.assert_allclose(evaluate(file, "ddx(v)"), 0.002 / np.hypot(0.002, 0.02 * east), 1e-5)
    np.testing.assert_allclose(evaluate(file, "ddy(v)"), 0.01 / np.hypot(0.01, 0.015 * east), 1e-5)
    np.testing.assert_allclose(evaluate(file, "gradmag(v)"), 1, 1e-4)


def test_a_halo_of_zeros_is_no_neighbour():
    lon, lat = np.meshgrid(np.arange(-2.0, 361, 2), np.arange(-10.0, 11, 2))
    lat = lat + 1e-3 * np.cos(np.radians(lon))
    wave = np.cos(np.radians(lon))
    wave[:, [0, -1]] = 0
    right = -np.sin(np.radians(lon)) / np.cos(np.radians(lat))
    found = evaluate(curvilinear(lon, lat, wave), "ddx(v)") * EARTH_RADIUS
    np.testing.assert_allclose(found[:, 1:-1], right[:, 1:-1], atol=1e-3)


def test_a_row_keeps_its_latitude():
    lon = np.arange(5.0)
    file = write(
        "a.nc", lat=("lat", [0.0, 60], NORTH), lon=("lon", lon, EAST), v=("lat lon", [lon, lon])
    )
    np.testing.assert_allclose(evaluate(file, "ddx(v[:, 1])"), 2 / METRES)


def slope():
    """Temperature falls by 0.02 a metre down, and rises by 0.001 a metre along x."""
    x, sigma = np.arange(6.0), np.linspace(-0.95, -0.05, 10)
    bed = 100 + 100 * x + 40 * np.arange(4)[:, None]
    depth = -sigma[:, None, None] * bed
    terms = {"standard_name": "ocean_sigma_coordinate", "formula_terms": "sigma: s eta: e depth: h"}
    return depth, write(
        "a.nc",
        x=("x", x, {"units": "km", "axis": "X"}),
        y=("y", np.arange(4.0), {"units": "km", "axis": "Y"}),
        s=("s", sigma, {"positive": "up", **terms}),
        h=("y x", bed, {"units": "m"}),
        e=("y x", 0 * bed, {"units": "m"}),
        T=("s y x", 20 - 0.02 * depth + x),
    )


def test_sloping_levels_are_crossed_at_constant_depth():
    _, file = slope()
    for call, right in [
        (["ddx(T)"], 1e-3),
        (["ddy(T)"], 0),
        (["ddz(T)"], -0.02),
        (["gradmag(T)"], np.hypot(1e-3, 0.02)),
        (["ddx(2 * T[:, :, 3])"], 2e-3),
        (["ddx(T)", "--at", "s=3"], 1e-3),
    ]:
        np.testing.assert_allclose(evaluate(file, *call), right, atol=1e-7, err_msg=str(call))


def test_z_is_the_true_depth():
    depth, file = slope()
    assert stats(file, "T", "--where", "z > 101")["count"] == (depth > 101).sum()
    np.testing.assert_allclose(evaluate(file, "z + 0 * T"), depth, 1e-6)


def test_z_alone_lies_at_the_centres_of_a_models_cells():
    sigma = np.array([-0.75, -0.25])
    terms = {
        "standard_name": "ocean_sigma_coordinate",
        "formula_terms": "sigma: s_rho eta: zeta depth: h",
    }
    bed = np.array([[100.0, 200, 400]] * 2)
    file = write(
        "a.nc",
        {"type": "ROMS/TOMS history file"},
        s_rho=("s_rho", sigma, terms),
        h=("eta_rho xi_rho", bed, {"units": "m"}),
        zeta=("eta_rho xi_rho", 0 * bed, {"units": "m"}),
        u=("s_rho eta_u xi_u", np.ones((2, 2, 2))),
        temp=("s_rho eta_rho xi_rho", np.ones((2, 2, 3))),
    )
    np.testing.assert_allclose(evaluate(file, "z"), -sigma[:, None, None] * bed)
    assert stats(file, "u", "--where", "z > 200")["count"] == 2
