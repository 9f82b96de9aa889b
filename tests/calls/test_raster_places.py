"""ENVI, GeoTIFF and HDF4 pixels lie where GDAL and PROJ say."""

import json
from pathlib import Path

import numpy as np
import pyproj
import pytest
from hdf4 import write_hdf4
from osgeo import gdal
from program import answer, evaluate, real_data, stats
from rasters import envi, gdal_positions, geotiff, metres_apart, positions, ramp, to_wgs84, wkt

ROW, COLUMN = np.mgrid[:4, :6] + 0.5
WGS84 = "6378137, 6356752.314245"
AT = "1, 1, 20000, 30000, 100, 100"


def notices(path):
    return " ".join(answer("info", path)["notices"])


@pytest.mark.parametrize(
    ("map_info", "projection_info"),
    [
        ("UTM, 1.5, 2.5, 400000, 7000000, 30, 20, 34, South, WGS-84, units=Meters", ""),
        ("UTM, 1, 1, 440720, 3751320, 60, 60, 11, North, North America 1927", ""),
        ("UTM, 1, 1, 440720, 3751320, 60, 60, 11, North", ""),
        ("UTM, 1, 1, 440720, 5751320, 60, 60, 31, North, European 1950", ""),
        ("UTM, 1, 1, 1440720, 9751320, 60, 60, 11, North, WGS-84, units=Feet", ""),
        ("UTM, 1, 1, 736600, 4078126, 3, 3, 12, North, WGS-84, rotation=-66", ""),
        ("Geographic Lat/Lon, 1, 1, 2, 48, 0.01, 0.01, European 1950", ""),
        ("State Plane (NAD 83), 1, 1, 2000000, 600000, 10, 10, 403, units=Meters", ""),
        (
            f"A, {AT}",
            "3, 6377563.4, 6356256.9, 49, -2, -4e5, -1e5, 0.9996, Ordnance Survey of Great Britain '36, A",
        ),
        (f"A, {AT}", f"4, {WGS84}, 40, -97, 1000, 2000, 33, 45, WGS-84, A, units=Meters"),
        (f"A, {AT}", f"5, {WGS84}, 45, 40, -70, 50, -60, 1000, 2000, 0.99, A"),
        (f"A, {AT}", f"6, {WGS84}, 45, -86, 337, 1000, 2000, 0.9996, A"),
        (f"A, {AT}", f"7, {WGS84}, 52, 5, 1000, 2000, 0.9999, A"),
        (f"A, {AT}", "9, 6378206.4, 6356583.8, 23, -96, 0, 0, 29.5, 45.5, A"),
        (f"A, {AT}", f"10, {WGS84}, 10, -54, 5000, 1000, A"),
        (f"A, {AT}", f"11, {WGS84}, 52, 10, 4000, 3000, A"),
        (f"A, {AT}", f"12, {WGS84}, 52, 10, 4000, 3000, A"),
        (f"A, {AT}", f"31, {WGS84}, -71, 20, 0, 0, WGS-84, A"),
    ],
)
def test_map_info(map_info, projection_info):
    extra = [f"projection info = {{{projection_info}}}"] if projection_info else []
    path = envi("a.img", ramp(), f"map info = {{{map_info}}}", *extra)
    assert metres_apart(positions(path), gdal_positions(path)) < 0.05


def test_sinusoidal_projection_info():
    entry = "projection info = {16, 6371007.181, 10, 0, 0, WGS-84, Sinusoidal, units=Meters}"
    path = envi("a.img", ramp(), "map info = {Sinusoidal, 1, 1, 2e6, 5e6, 500, 500}", entry)
    right = to_wgs84("+proj=sinu +R=6371007.181 +lon_0=10", 2e6 + 500 * COLUMN, 5e6 - 500 * ROW)
    assert metres_apart(positions(path), right) < 0.01


def test_seconds_of_arc():
    entry = "map info = {Geographic Lat/Lon, 1, 1, 7200, 36000, 3600, 3600, WGS-84, units=Seconds}"
    assert list(evaluate(envi("a.img", ramp(), entry), "x")) == [2.5, 3.5, 4.5, 5.5, 6.5, 7.5]


def test_the_coordinate_system_string_counts_for_more_than_the_name():
    text = pyproj.CRS(27700).to_wkt("WKT1_ESRI")
    entries = [f"map info = {{Unheard of, {AT}}}", f"coordinate system string = {{{text}}}"]
    right = to_wgs84(27700, 20000 + 100 * COLUMN, 30000 - 100 * ROW)
    assert metres_apart(positions(envi("a.img", ramp(), *entries)), right) < 0.01
    assert "doesn't define the projection" in notices(envi("b.img", ramp(), entries[0]))


def test_a_turned_pixel_keeps_its_area():
    entry = "map info = {UTM, 1, 1, 500000, 1000000, 10, 20, 33, North, WGS-84, rotation=30}"
    area = stats(envi("a.img", ramp(), entry), "data", "--weight", "area")["weight"]
    assert area == pytest.approx(24 * 200 / 0.9996**2, rel=1e-5)


def test_geo_points():
    points = "1.5, 1.5, 50, 10, 6.5, 1.5, 50.1, 10.5, 1.5, 4.5, 49.7, 10.1, 6.5, 4.5, 49.9, 10.7"
    east, north = positions(envi("a.img", ramp(), f"geo points = {{{points}}}"))
    assert east[::3, ::5] == pytest.approx(np.array([[10, 10.5], [10.1, 10.7]]))
    assert north[::3, ::5] == pytest.approx(np.array([[50, 50.1], [49.7, 49.9]]))
    assert east[1, 2] == pytest.approx(10 + 0.4 * 0.5 + 0.1 / 3 + 0.4 * 0.1 / 3)


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:32611", (5e5, 20, 5, 4e6, 8, -30)),
        ("EPSG:4326", (179, 0.5, 0.1, 40, 0.1, -0.5)),
        ("EPSG:4301", (139, 0.01, 0, 35, 0, -0.01)),
        ("EPSG:4807", (1, 0.01, 0, 52, 0, -0.01)),
        ("EPSG:2053", (1e4, 30, 0, 2.8e6, 0, 30)),
        ("EPSG:31467", (3.5e6, 30, 0, 5.5e6, 0, -30)),
        ("EPSG:3857", (2.003e7, 5000, 0, 1e6, 0, -5000)),
        ("+proj=utm +zone=30 +ellps=intl +towgs84=-300,200,100", (5e5, 30, 0, 4e6, 0, -30)),
    ],
)
def test_geotiff_transform(crs, transform):
    path = geotiff("a.tif", ramp(), transform, crs)
    assert metres_apart(positions(path), gdal_positions(path)) < 0.01

    series = geotiff("s.tif", np.float32([np.ones((4, 6)), np.zeros((4, 6))]), transform, crs)
    options = ["--role", "band=time", "--rate", 0.5, "--max-size", "4,6", "--out", "r.geojson"]
    answer("regions", series, "--var", "data", *options)
    (feature,) = json.loads(Path("r.geojson").read_text())["features"]
    ring = np.array(feature["geometry"]["coordinates"], dtype=object).ravel()
    numbers = np.hstack([np.ravel(part) for part in ring]).reshape(-1, 2)
    corner = to_wgs84(crs, transform[0], transform[3])
    assert min(metres_apart(point, corner) for point in numbers) < 0.05


def with_control_points(crs, place, columns, rows):
    def edit(data):
        points = [gdal.GCP(*place(i, j), 0, i, j) for j in rows for i in columns]
        data.SetGCPs(points, wkt(crs))

    return edit


@pytest.mark.parametrize(
    ("crs", "place"),
    [
        ("EPSG:27700", lambda i, j: (4e5 + 10 * i + 3 * j, 3e5 + 2 * i - 10 * j)),
        ("EPSG:32633", lambda i, j: (5e5 + 10 * i + 0.01 * j * j, 5e6 - 10 * j + 0.02 * i * j)),
        ("EPSG:4326", lambda i, j: ((i / 500 + j * j / 1e6) % 360 - 180.2, 60 - j / 500)),
        (
            "EPSG:4326",
            lambda i, j: ((359.8 + i / 500) % 360 - 180, 60 - j / 500 + np.sin(i / 90) / 50),
        ),
    ],
)
def test_geotiff_control_points(crs, place):
    edit = with_control_points(crs, place, np.linspace(0, 300, 11), np.linspace(0, 200, 5))
    path = geotiff("a.tif", ramp(1, 200, 300), edit=edit)
    row, column = np.mgrid[:200, :300] + 0.5
    pixel = 100 if crs == "EPSG:4326" else 10
    assert metres_apart(positions(path), to_wgs84(crs, *place(column, row))) < pixel / 4


def test_control_points_on_a_line_place_nothing():
    edit = with_control_points("EPSG:4326", lambda i, j: (i, 50), [0, 2, 4, 6], [0])
    assert "doesn't say enough" in notices(geotiff("a.tif", ramp(), edit=edit))


def test_a_cameras_polynomials():
    def terms(**weights):
        return " ".join(str(weights.get(f"t{n}", 0)) for n in range(20))

    model = {"LINE_OFF": 2, "SAMP_OFF": 3, "LINE_SCALE": 2, "SAMP_SCALE": 3, "HEIGHT_OFF": 500}
    model |= {"LAT_OFF": 46, "LONG_OFF": 8, "LAT_SCALE": 0.01, "LONG_SCALE": 0.01}
    model |= {"HEIGHT_SCALE": 500, "LINE_DEN_COEFF": terms(t0=1), "SAMP_DEN_COEFF": terms(t0=1)}
    model |= {"LINE_NUM_COEFF": terms(t2=-1), "SAMP_NUM_COEFF": terms(t1=1, t2=0.2, t3=0.5)}
    texts = {key: str(value) for key, value in model.items()}
    path = geotiff("a.tif", ramp(), edit=lambda data: data.SetMetadata(texts, "RPC"))
    north = -(ROW - 2.5) / 2
    right = [8 + 0.01 * ((COLUMN - 3.5) / 3 - 0.2 * north), 46 + 0.01 * north]
    assert metres_apart(positions(path), right) < 10
    assert "mean height" in notices(path)


def test_another_planet_is_no_map_of_the_earth():
    path = geotiff("a.tif", ramp(), (0, 100, 0, 0, 0, -100), "+proj=eqc +R=3396190")
    assert stats(path, "data", "--weight", "area")["weight"] == pytest.approx(24e4)
    assert not answer("info", path)["auxiliary"]


def swath_places(rows, columns):
    return (359.9 + 0.02 * columns + 0.004 * rows) % 360 - 180, 70 - 0.01 * rows + 0.002 * columns


def test_a_swath_with_coarser_geolocation():
    east, north = swath_places(*np.mgrid[2:20:5, 2:15:5])
    arrays = {"fine": ramp(1, 20, 15, "i2")[0], "coarse": ramp(1, 4, 3, "i2")[0]}
    write_hdf4("a.hdf", arrays, swath={"Longitude": east, "Latitude": north})
    assert metres_apart(positions("a.hdf", "fine"), swath_places(*np.mgrid[:20, :15])) < 10
    assert metres_apart(positions("a.hdf", "coarse"), [east, north]) < 0.01


def test_plain_hdf4_arrays_of_positions():
    east, north = swath_places(*np.mgrid[:4, :6])
    write_hdf4("a.hdf", {"Latitude": north, "sst": ramp()[0], "longitude": east})
    assert metres_apart(positions("a.hdf", "sst"), [east, north]) < 0.01


@pytest.mark.parametrize(
    "name",
    [
        "formats/envi/aea.dat",
        "formats/envi/rotation.img",
        "formats/envi/uint16_envi_bigendian.dat",
        "ndvi/netherlands_mod13a3.img",
        "ndvi/sinop_mod13q1.img",
        "products/enmap/enmap_potsdam_tile_128_96.tif",
        "products/landsat8/LC08_L2SP_008059_20191201_20200825_02_T1_SR_B4.TIF",
    ],
)
def test_real_images(name):
    path = real_data(name)
    assert metres_apart(positions(path), gdal_positions(path)) < 0.01


def test_an_unknown_projection_is_still_drawn():
    text = (
        pyproj.CRS(32633)
        .to_wkt("WKT1_ESRI")
        .replace("Transverse_Mercator", "Origami")
        .replace("UTM", "A")
    )
    path = envi(
        "a.img", ramp(), f"map info = {{A, {AT}}}", f"coordinate system string = {{{text}}}"
    )
    assert "no map" in notices(path)
    answer("render", path, "--size", "300x200", "--out", "a.png")
    answer("eval", path, "--expr", "data", "--out", "o.img")
    assert "Origami" in Path("o.hdr").read_text()
