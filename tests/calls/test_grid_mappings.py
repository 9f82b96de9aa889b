"""CF's grid mappings put cells where PROJ does, in what is read and in what is written."""

import os
import subprocess

import netCDF4
import numpy as np
import pyproj
import pytest
from program import EAST, NORTH, PROGRAM, answer, write
from rasters import envi, gdal_positions, geotiff, metres_apart, positions, ramp, to_wgs84

GRS80 = {"semi_major_axis": 6378137.0, "inverse_flattening": 298.257222101}
SPHERE = {"earth_radius": 6371229.0}
ORIGIN = {"longitude_of_projection_origin": 20.0, "latitude_of_projection_origin": 50.0}
CONE = {"longitude_of_central_meridian": 263.0, "latitude_of_projection_origin": 40.0}
POLE = {"straight_vertical_longitude_from_pole": -45.0, "latitude_of_projection_origin": -90.0}
FALSE = {"false_easting": 1e5, "false_northing": -2e5}
HEIGHT = 35786023.0
SATELLITE = {"longitude_of_projection_origin": -75.0, "perspective_point_height": HEIGHT}
AIRY = {"semi_major_axis": 6377563.396, "inverse_flattening": 299.3249646}
BRITAIN = {"longitude_of_central_meridian": -2.0, "latitude_of_projection_origin": 49.0}
BRITAIN |= {"scale_factor_at_central_meridian": 0.9996012717, **AIRY}
BRITAIN |= {"false_easting": 4e5, "false_northing": -1e5}
X, Y = 3e5 + 2e4 * np.arange(6), 4e5 + 2e4 * np.arange(4)

MAPPINGS = [
    ("albers_conical_equal_area", {**CONE, "standard_parallel": [30.0, 45.0], **GRS80}),
    ("azimuthal_equidistant", {**ORIGIN, **FALSE, **SPHERE}),
    ("geostationary", {**SATELLITE, "sweep_angle_axis": "x", **GRS80}),
    ("geostationary", {**SATELLITE, "fixed_angle_axis": "x", **GRS80}),
    ("lambert_azimuthal_equal_area", {**ORIGIN, **FALSE, **GRS80}),
    ("lambert_conformal_conic", {**CONE, "standard_parallel": [33.0, 45.0], **FALSE, **SPHERE}),
    ("lambert_conformal_conic", {**CONE, "standard_parallel": 40.0, **SPHERE}),
    (
        "lambert_cylindrical_equal_area",
        {"longitude_of_central_meridian": 9.0, "standard_parallel": 30.0},
    ),
    ("mercator", {"longitude_of_projection_origin": 110.0, "standard_parallel": 20.0, **GRS80}),
    ("mercator", {"longitude_of_projection_origin": 9.0, "scale_factor_at_projection_origin": 0.9}),
    ("orthographic", {**ORIGIN, **SPHERE}),
    ("polar_stereographic", {**POLE, "standard_parallel": -71.0, **FALSE, **GRS80}),
    ("polar_stereographic", {**POLE, "scale_factor_at_projection_origin": 0.994, **GRS80}),
    ("sinusoidal", {"longitude_of_projection_origin": 10.0, **SPHERE}),
    ("stereographic", {**ORIGIN, "scale_factor_at_projection_origin": 0.99, **SPHERE}),
    (
        "transverse_mercator",
        {**BRITAIN, "towgs84": [446.4, -125.2, 542.1, 0.15, 0.25, 0.84, -20.5]},
    ),
    ("vertical_perspective", {**ORIGIN, "perspective_point_height": 3e6, **SPHERE}),
]


def mapped(mapping, x=X, y=Y, units="m"):
    def axis(name):
        if units == "degrees":
            return {
                "units": units,
                "standard_name": f"grid_{'longitude' if name == 'x' else 'latitude'}",
            }
        return {"units": units, "standard_name": f"projection_{name}_coordinate"}

    return write(
        "a.nc",
        {"Conventions": "CF-1.8"},
        x=("x", x, axis("x")),
        y=("y", y, axis("y")),
        crs=("", np.int32(0), mapping),
        v=("y x", ramp()[0], {"grid_mapping": "crs"}),
    )


def mapping_in(path):
    with netCDF4.Dataset(path) as data:
        return data[data["result"].grid_mapping].__dict__


def assert_placed(path, right):
    """In the file, and in each format that it can be written in. Its y rises."""
    assert metres_apart(positions(path, "v"), right) < 0.01
    for output in ("o.nc", "o.tif", "o.img"):
        answer("eval", path, "--expr", "v", "--out", output)
        assert metres_apart(gdal_positions(output), right[:, ::-1]) < 0.05, output
    assert metres_apart(positions("o.nc", "result"), right) < 0.01


@pytest.mark.parametrize(("name", "parameters"), MAPPINGS)
def test_each_projection(name, parameters):
    mapping = {"grid_mapping_name": name, **parameters}
    right = to_wgs84(pyproj.CRS.from_cf(mapping), *np.meshgrid(X, Y))
    assert_placed(mapped(mapping), right)
    written = mapping_in("o.nc")
    del written["crs_wkt"]
    assert metres_apart(to_wgs84(pyproj.CRS.from_cf(written), *np.meshgrid(X, Y)), right) < 0.01


@pytest.mark.parametrize(
    ("mapping", "system"),
    [
        (
            {"grid_mapping_name": "oblique_mercator", **ORIGIN, "azimuth_of_central_line": 70.0},
            "+proj=omerc +lonc=20 +lat_0=50 +alpha=70 +datum=WGS84",
        ),
        (
            {"grid_mapping_name": "lambert_conformal_conic", **CONE, "standard_parallel": 25.0},
            "+proj=lcc +lon_0=263 +lat_0=40 +lat_1=25 +lat_2=25 +datum=WGS84",
        ),
        (
            {
                "grid_mapping_name": "transverse_mercator",
                **BRITAIN,
                "horizontal_datum_name": "OSGB_1936",
            },
            "EPSG:27700",
        ),
        (
            {"grid_mapping_name": "universal_transverse_mercator", "utm_zone_number": 33},
            "EPSG:32633",
        ),
        ({"spatial_ref": pyproj.CRS(27700).to_wkt("WKT1_GDAL")}, "EPSG:27700"),
        ({"grid_mapping_name": "mercator", "crs_wkt": pyproj.CRS(3857).to_wkt()}, "EPSG:3857"),
        ({"proj4": "+proj=moll +R=6371000"}, "+proj=moll +R=6371000"),
        ({"crs_wkt": "nonsense", "epsg_code": "EPSG:3413"}, "EPSG:3413"),
    ],
)
def test_other_ways_to_state_one(mapping, system):
    assert_placed(mapped(mapping), to_wgs84(system, *np.meshgrid(X, Y)))


def test_kilometres():
    mapping = {"grid_mapping_name": "lambert_azimuthal_equal_area", **ORIGIN, **GRS80}
    right = to_wgs84(pyproj.CRS.from_cf({**mapping, **FALSE}), *np.meshgrid(X, Y))
    false = {key: metres / 1000 for key, metres in FALSE.items()}
    assert_placed(mapped({**mapping, **false}, X / 1000, Y / 1000, "km"), right)
    assert mapping_in("o.nc")["false_easting"] == 100
    in_metres = mapped({**mapping, **FALSE}, X / 1000, Y / 1000, "km")
    assert metres_apart(positions(in_metres, "v"), right) < 0.01


def test_scanning_angles():
    mapping = {"grid_mapping_name": "geostationary", **SATELLITE, "sweep_angle_axis": "x", **GRS80}
    right = to_wgs84(pyproj.CRS.from_cf(mapping), *np.meshgrid(8 * X, 8 * Y))
    assert_placed(mapped(mapping, 8 * X / HEIGHT, 8 * Y / HEIGHT, "rad"), right)
    without_units = mapped(mapping, 8 * X / HEIGHT, 8 * Y / HEIGHT, "")
    assert metres_apart(positions(without_units, "v"), right) < 0.01


@pytest.mark.parametrize("turn", [0.0, 30.0])
def test_a_rotated_pole(turn):
    mapping = {"grid_mapping_name": "rotated_latitude_longitude", **SPHERE}
    mapping |= {"grid_north_pole_latitude": 39.25, "grid_north_pole_longitude": -162.0}
    mapping |= {"north_pole_grid_longitude": turn}
    x, y = 0.1 * np.arange(6) - 5, 0.1 * np.arange(4) + 3
    right = to_wgs84(pyproj.CRS.from_cf(mapping), *np.meshgrid(x, y))
    path = mapped(mapping, x, y, "degrees")
    assert metres_apart(positions(path, "v"), right) < 0.01
    for output, within in (("o.nc", 0.01), ("o.tif", 0.01), ("o.img", 500)):
        answer("eval", path, "--expr", "v", "--out", output)
        assert metres_apart(gdal_positions(output), right[:, ::-1]) < within, output
    assert mapping_in("o.nc").items() >= mapping.items()
    assert metres_apart(positions("o.tif"), right[:, ::-1]) < 0.01


def test_longitudes_of_another_datum():
    x, y = 139 + 0.1 * np.arange(6), 35 + 0.1 * np.arange(4)
    mapping = {"grid_mapping_name": "latitude_longitude", "towgs84": [-146.4, 507.3, 680.5]}
    mapping |= {"semi_major_axis": 6377397.155, "inverse_flattening": 299.1528128}
    variable = ("y x", ramp()[0], {"grid_mapping": "crs"})
    path = write("a.nc", x=("x", x, EAST), y=("y", y, NORTH), crs=("", 0, mapping), v=variable)
    right = to_wgs84("+proj=longlat +ellps=bessel +towgs84=-146.4,507.3,680.5", *np.meshgrid(x, y))
    assert metres_apart(right, np.meshgrid(x, y)) > 400
    assert_placed(path, right)


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ({"grid_mapping_name": "dymaxion"}, "dymaxion"),
        ({"grid_mapping_name": "lambert_conformal_conic", **CONE}, "standard_parallel"),
        ({"grid_mapping_name": "orthographic", **ORIGIN, "false_easting": "far"}, "no number"),
        (
            {
                "grid_mapping_name": "albers_conical_equal_area",
                **CONE,
                "standard_parallel": [9.0, -9.0],
            },
            "PROJ",
        ),
    ],
)
def test_a_mapping_that_cannot_be_used_says_why(mapping, cause):
    assert cause in " ".join(answer("info", mapped(mapping))["notices"])
    answer("render", "a.nc", "--size", "300x200", "--out", "a.png")


@pytest.mark.parametrize(
    ("code", "has_attributes"),
    [(32733, True), (3413, True), (5070, True), (6933, True), (27700, True), (3035, True)]
    + [(code, False) for code in (3857, 2053, 2227, 2056, 28992, 27572, 3375)],
)
def test_attributes_agree_with_the_text_or_are_absent(code, has_attributes):
    path = geotiff("a.tif", ramp(), (6e5, 30, 0, 3e5, 0, -30), f"EPSG:{code}")
    for output in ("o.nc", "o.img", "o.tif"):
        answer("eval", path, "--expr", "data", "--out", output)
        assert metres_apart(gdal_positions(output), gdal_positions(path)) < 0.05, output
    written = mapping_in("o.nc")
    assert pyproj.CRS(written.pop("crs_wkt")).to_epsg() == code
    assert bool(written) == has_attributes
    if written:
        both = [pyproj.Proj(own) for own in (pyproj.CRS.from_cf(written), code)]
        assert metres_apart(*(own(6e5, 3e5, inverse=True) for own in both)) < 0.01


def loaded_libraries(*words):
    ended = subprocess.run(
        [PROGRAM, *words],
        env={**os.environ, "LD_DEBUG": "files"},
        capture_output=True,
        text=True,
        check=True,
    )
    return {name for name in ("libproj", "libgdal") if name in ended.stderr}


def test_proj_is_loaded_only_for_a_projection_and_gdal_not_at_all():
    mapping = {"grid_mapping_name": "latitude_longitude", **SPHERE}
    variable = ("y x", ramp()[0], {"grid_mapping": "crs"})
    path = write(
        "b.nc", x=("x", X / 1e4, EAST), y=("y", Y / 1e4, NORTH), crs=("", 0, mapping), v=variable
    )
    assert not loaded_libraries("stats", path, "--var", "v", "--weight", "area")
    answer("eval", path, "--expr", "v", "--out", "o.nc")
    assert mapping_in("o.nc").items() >= mapping.items()
    image = envi("c.img", ramp(), "map info = {UTM, 1, 1, 5e5, 4e6, 30, 30, 11, North, WGS-84}")
    assert not loaded_libraries("info", image)
    path = mapped({"grid_mapping_name": "orthographic", **ORIGIN})
    assert loaded_libraries("eval", path, "--expr", "`v:latitude`", "--out", "o.nc") == {"libproj"}
