"""GDAL and xarray find the positions, dates and units in every kind of output."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose, assert_array_equal
from osgeo import gdal, ogr
from program import EAST, NORTH, answer, call, write
from rasters import UTM, envi, gdal_positions, geotiff, metres_apart, positions, ramp

DAYS = {"units": "days since 2001-01-01"}
DATES = ["2001-01-01", "2002-01-01", "2003-01-01"]
LON, LAT = 170.0 + 5 * np.arange(6), 10.0 + 2 * np.arange(4)
PLANE = {"lat": ("lat", LAT, NORTH), "lon": ("lon", LON, EAST)}
TURNED = "map info = {UTM, 1, 1, 500000, 4000000, 10, 10, 11, North, WGS-84, rotation=25}"


def series():
    values = ("time lat lon", ramp(3) + 1, {"units": "K", "standard_name": "air_temperature"})
    return write("a.nc", time=("time", [0.0, 365, 730], DAYS), **PLANE, v=values)


def dated_images():
    def edit(data):
        for number, date in enumerate(DATES, 1):
            data.GetRasterBand(number).SetDescription(date)

    return geotiff("a.tif", ramp(3)[::-1] + 1, **UTM, edit=edit)


def written(path, expression="v", *options):
    answer("eval", path, "--expr", expression, *options, "--out", "o.nc")
    return xarray.load_dataset("o.nc", decode_coords="all", use_cftime=True)


def days(times):
    return [time.strftime("%Y-%m-%d") for time in np.ravel(times)]


def bands_of(data):
    return [data.GetRasterBand(n + 1) for n in range(data.RasterCount)]


def test_netcdf():
    result = written(series(), "v", "--at", "time=1:2", "--at", "lon=2:4").result
    assert_array_equal(result, ramp(3)[1:, :, 2:5] + 1)
    assert (result.units, result.standard_name) == ("K", "air_temperature")
    assert (days(result.time), list(result.lon), list(result.lat)) == (
        DATES[1:],
        list(LON[2:5]),
        list(LAT),
    )


@pytest.mark.parametrize("output", ["o.tif", "o.img"])
def test_images(output):
    answer("eval", series(), "--expr", "v", "--out", output)
    data = gdal.Open(output)
    assert_array_equal(data.ReadAsArray(), ramp(3)[:, ::-1] + 1)
    assert metres_apart(gdal_positions(output), np.meshgrid(LON, LAT[::-1])) < 1e-3
    assert [band.GetDescription() for band in bands_of(data)] == DATES
    assert (bands_of(data)[0].GetUnitType() or data.GetMetadataItem("data_units", "ENVI")) == "K"


def test_csv():
    path = dated_images()
    answer("eval", path, "--expr", "data", "--out", "o.csv")
    table = ogr.Open("o.csv")
    rows = [feature.items() for feature in table.GetLayer()]
    assert [row["time"] for row in rows[::24]] == DATES
    assert [float(row["result"]) for row in rows] == list(gdal.Open(path).ReadAsArray().ravel())
    places = [[float(row[key]) for row in rows[:24]] for key in ("longitude", "latitude")]
    assert metres_apart(places, gdal_positions(path).reshape(2, -1)) < 1e-3


def test_geojson():
    path = dated_images()
    answer(
        "paths",
        path,
        "--var",
        "data",
        "--along",
        "time",
        "--abrupt",
        1,
        "--sameness",
        0.5,
        "--direction",
        "decrease",
        "--out",
        "p.geojson",
    )
    found = ogr.Open("p.geojson")
    layer = found.GetLayer()
    assert layer.GetSpatialRef().GetAuthorityCode(None) == "4326"
    assert layer.GetFeatureCount() == 24
    right = gdal_positions(path)
    for feature in layer:
        place = feature.GetGeometryRef().GetPoint_2D()
        assert metres_apart(place, right[:, feature["y"], feature["x"]]) < 0.02
        assert (feature["from"], feature["to"]) == ("2001/01/01", "2003/01/01")


@pytest.mark.parametrize("output", ["m.nc", "m.tif", "m.img"])
def test_masks_and_coverage(output):
    path = dated_images()
    answer("select", path, "--where", "b3 > 10", "--vars", "b3", "--mask", output)
    assert_array_equal(gdal.Open(output).ReadAsArray(), ramp()[0] + 1 > 10)
    assert metres_apart(gdal_positions(output), gdal_positions(path)) < 1e-3
    answer(
        "regions", path, "--var", "data", "--rate", 0.1, "--max-size", "4,6", "--coverage", output
    )
    assert gdal.Open(output).ReadAsArray().min() > 0
    assert metres_apart(gdal_positions(output), gdal_positions(path)) < 1e-3


def test_trends():
    answer("trend", series(), "--var", "v", "--out", "t.nc")
    trend = xarray.load_dataset("t.nc")
    assert_allclose(trend.slope, 24, 1e-3)
    assert trend.slope.units.startswith("K")
    assert (list(trend.lon), list(trend.lat)) == (list(LON), list(LAT))
    answer("trend", dated_images(), "--var", "data", "--out", "t.nc")
    assert metres_apart(gdal_positions("NETCDF:t.nc:slope"), gdal_positions("a.tif")) < 1e-3


def test_histograms():
    options = ["--x", "v", "--y", "lat", "--bins", "3,2", "--range", "0,90,9,17"]
    right, *edges = np.histogram2d(
        np.tile(np.repeat(LAT, 6), 3), ramp(3).ravel() + 1, (2, 3), [(9, 17), (0, 90)]
    )
    for output in ("h.nc", "h.csv", "h.tif", "h.img"):
        answer("hist", series(), *options, "--out", output)
    counts = xarray.load_dataset("h.nc")
    assert_array_equal(counts["count"], right)
    assert_array_equal(counts.x_bnds, np.c_[edges[1][:-1], edges[1][1:]])
    assert counts.x.units == "K"
    assert [
        int(row["count"]) for row in csv.DictReader(Path("h.csv").read_text().splitlines())
    ] == list(right.ravel())
    for output in ("h.tif", "h.img"):
        assert_array_equal(gdal.Open(output).ReadAsArray(), right[::-1])
        assert gdal.Open(output).GetGeoTransform() == (0, 30, 0, 17, 0, -4)


def test_bands_keep_their_widths_in_every_format():
    cube = np.random.default_rng(0).uniform(1, 2, (4, 8, 8)).astype("f4")
    entries = ["wavelength = {400, 500, 600, 700}", "fwhm = {5, 6, 7, 8}", "bbl = {1, 1, 0, 1}"]
    path = envi("a.img", cube, *entries)
    data = written(path, "data", "--at", "band=1:3")
    assert (list(data.band), list(data.fwhm), data.fwhm.units) == ([500, 600, 700], [6, 7, 8], "nm")

    answer("eval", "o.nc", "--expr", "result", "--out", "o.tif")
    image = gdal.Open("o.tif")
    items = [band.GetMetadata() for band in bands_of(image)]
    assert [(own["wavelength"], own["fwhm"], own["bbl"]) for own in items] == [
        ("500", "6", "1"),
        ("600", "7", "0"),
        ("700", "8", "1"),
    ]

    answer("eval", "o.tif", "--expr", "data", "--out", "e.img")
    answer("endmembers", "o.tif", "--count", 2, "--out", "l.sli")
    # GDAL declines libraries by their type alone.
    Path("l.hdr").write_text(Path("l.hdr").read_text().replace("Spectral Library", "Standard"))
    for output in ("e.img", "l.sli"):
        entries = gdal.Open(output).GetMetadata("ENVI")
        lists = [
            json.loads(entries[key].strip("{}").join("[]")) for key in ("wavelength", "fwhm", "bbl")
        ]
        assert lists == [[500, 600, 700], [6, 7, 8], [1, 0, 1]]
    assert gdal.Open("l.sli").ReadAsArray().shape == (2, 3)


def test_envi_classes():
    entries = [
        "classes = 2",
        "class names = {land, sea ice}",
        "class lookup = {1, 2, 3, 0, 16, 255}",
    ]
    answer("eval", envi("a.img", ramp(kind="u1") % 2, *entries), "--expr", "data", "--out", "o.img")
    data = gdal.Open("o.img")
    assert data.GetRasterBand(1).GetCategoryNames() == ["land", "sea_ice"]
    assert data.GetRasterBand(1).GetColorTable().GetColorEntry(1) == (0, 16, 255, 255)


def test_no_line_of_a_header_is_too_long_for_gdal():
    history = "ncrcat " + "é;" * 9000 + " x=1" * 9000
    path = write("a.nc", {"history": history}, **PLANE, v=("lat lon", ramp()[0]))
    answer("eval", path, "--expr", "v", "--out", "o.img")
    assert_array_equal(gdal.Open("o.img").ReadAsArray(), ramp()[0, ::-1])
    assert not answer("info", "o.img")["notices"]


@pytest.mark.parametrize("cut", [[], ["--at", "y=1:3", "--at", "x=2:4"]])
def test_a_plain_image_is_upright(cut):
    right = ramp()[0, 1:, 2:5] if cut else ramp()[0]
    data = written(envi("a.img", ramp()), "b1", *cut)
    assert_array_equal(data.result, right)
    assert list(data.y) == [0, 1, 2, 3][-len(right) :]
    assert_array_equal(gdal.Open("o.nc").ReadAsArray(), right)
    for output in ("again.nc", "again.tif"):
        answer("eval", "o.nc", "--expr", "result", "--out", output)
        assert_array_equal(gdal.Open(output).ReadAsArray(), right)


@pytest.mark.parametrize("output", ["o.nc", "o.tif", "o.img"])
def test_a_cut_of_a_turned_image(output):
    path = envi("a.img", ramp(), TURNED)
    right = gdal_positions(path)[:, 1:, 2:5]
    answer("eval", path, "--expr", "b1", "--at", "y=1:3", "--at", "x=2:4", "--out", output)
    name, variable = ("NETCDF:o.nc:result", "result") if output == "o.nc" else (output, "data")
    assert_array_equal(gdal.Open(name).ReadAsArray(), ramp()[0, 1:, 2:5])
    assert metres_apart(gdal_positions(name), right) < 1e-3
    assert metres_apart(positions(output, variable), right) < 1e-3


def test_an_image_overlays_its_source_exactly():
    transform = (
        -6073798.057320992,
        231.65635826385406,
        0,
        -1278279.7849004474,
        0,
        -231.65635826385406,
    )
    path = geotiff("a.tif", ramp(), transform, "+proj=sinu +R=6371007.181")
    for output in ("o.tif", "o.img"):
        answer("eval", path, "--expr", "data", "--out", output)
        assert gdal.Open(output).GetGeoTransform() == transform


def curved(bend, **more):
    row, column = np.mgrid[:30, :40]
    places = np.array([179 + 0.05 * column + 0.01 * row, 50 + 0.04 * row + bend(column)])
    values = ("j i", ramp(1, 30, 40)[0], {"coordinates": "lon lat", **more.pop("of_v", {})})
    write("a.nc", lon=("j i", places[0], EAST), lat=("j i", places[1], NORTH), v=values, **more)
    return places


def test_a_curved_grid_gets_control_points_if_they_can_place_it():
    right = curved(lambda column: 3e-4 * column**2)
    answer("eval", "a.nc", "--expr", "v", "--out", "o.tif")
    assert metres_apart(gdal_positions("o.tif"), right) < 400
    assert "where on the Earth" in call("eval", "a.nc", "--expr", "v", "--out", "o.img").stderr
    curved(lambda column: 0.1 * (column % 2))
    assert "where on the Earth" in call("eval", "a.nc", "--expr", "v", "--out", "o.tif").stderr
    assert not gdal.Open("o.tif").GetGCPCount()


def test_a_mapping_that_contradicts_the_positions_does_not_place_an_image():
    right = curved(
        lambda column: 0.01 * column,
        i=("i", 1e3 * np.arange(40), {"units": "m", "axis": "X"}),
        j=("j", 1e3 * np.arange(30), {"units": "m", "axis": "Y"}),
        crs=("", 0, {"epsg_code": "EPSG:3413"}),
        of_v={"grid_mapping": "crs"},
    )
    for output in ("o.tif", "o.img"):
        answer("eval", "a.nc", "--expr", "v", "--out", output)
        assert metres_apart(gdal_positions(output), right[:, ::-1]) < 1


def bounded(path, times, bounds, method, key="bounds"):
    values = ("time lat lon", ramp(len(times)), {"cell_methods": f"area: mean time: {method}"})
    time = ("time", np.float64(times), {**DAYS, "calendar": "noleap", key: "ends"})
    return write(path, time=time, ends=("time two", np.float64(bounds)), **PLANE, v=values)


@pytest.mark.parametrize("expression", ["v", "v - 273", "mean(v, along: x)"])
def test_means_keep_their_intervals(expression):
    starts = [181, 546, 911]
    data = written(
        [bounded(f"{s}.nc", [s + 31], [[s, s + 31]], "mean") for s in starts], expression
    )
    assert days(data.time) == [f"{year}-07-16" for year in (2001, 2002, 2003)]
    assert days(data.time_bnds[1]) == ["2002-07-01", "2002-08-01"]
    assert data.result.cell_methods.endswith("time: mean")


@pytest.mark.parametrize("expression", ["v", "mean(v, along: x)"])
def test_snapshots_keep_their_moments(expression):
    data = written(bounded("a.nc", [31, 59], [[0, 31], [31, 59]], "point"), expression)
    assert days(data.time) == ["2001-02-01", "2001-03-01"]
    assert data.result.cell_methods.endswith("time: point")
    axes = {axis["name"]: axis for axis in answer("info", "o.nc")["axes"]}
    assert axes["time"]["first"] == "2001-02-01"


def test_a_climatology_stays_one():
    method = "mean within years time: mean over years"
    path = bounded("a.nc", [15, 45], [[0, 3681], [31, 3709]], method, "climatology")
    data = written(path, "v", "--at", "time=1")
    assert days(data.time) == ["2001-02-15"]
    assert_array_equal(xarray.load_dataset("o.nc", decode_times=False).time_bnds, [[31, 3709]])
    assert data.time.encoding["climatology"] == "time_bnds"
    assert data.result.cell_methods.endswith(method)


def test_scalar_coordinates_survive():
    path = write(
        "a.nc",
        **PLANE,
        time=("", 59.0, {**DAYS, "calendar": "360_day", "standard_name": "time"}),
        height=("", 2.0, {"units": "m", "positive": "up"}),
        v=("lat lon", ramp()[0], {"coordinates": "time height"}),
    )
    result = written(path, "2 * v").result
    assert (days(result.time), float(result.height), result.height.units) == (
        ["2001-02-30"],
        2,
        "m",
    )
    answer("select", path, "--where", "v > 3", "--mask", "m.nc")
    assert days(xarray.load_dataset("m.nc").mask.time) == ["2001-02-30"]
    answer("eval", path, "--expr", "v", "--out", "o.tif")
    assert gdal.Open("o.tif").GetMetadataItem("time_coverage_start") == "2001-02-30"


def test_one_date_of_a_series_or_a_scene_keeps_it():
    assert days(written(dated_images(), "b2").result.time) == [DATES[1]]
    path = envi("a.img", ramp(2), "acquisition time = 2020-05-06T07:08:09Z")
    assert written(path, "b1 + b2").time_coverage_start == "2020-05-06T07:08:09Z"
    answer("eval", "o.nc", "--expr", "result", "--out", "o.img")
    assert gdal.Open("o.img").GetMetadataItem("acquisition_time", "ENVI") == "2020-05-06T07:08:09Z"


def test_a_region_round_the_pole():
    cube = np.float32([np.ones((40, 40)), np.zeros((40, 40))])
    path = geotiff("a.tif", cube, (-2.1e5, 1e4, 0, 1.9e5, 0, -1e4), "EPSG:3031")
    answer(
        "regions",
        path,
        "--var",
        "data",
        "--role",
        "band=time",
        "--rate",
        0.5,
        "--max-size",
        "40,40",
        "--out",
        "r.geojson",
    )
    (feature,) = json.loads(Path("r.geojson").read_text())["features"]
    shape = ogr.CreateGeometryFromJson(json.dumps(feature["geometry"]))
    for longitude in range(-175, 180, 25):
        assert shape.Contains(ogr.CreateGeometryFromWkt(f"POINT ({longitude} -89)"))
        assert not shape.Contains(ogr.CreateGeometryFromWkt(f"POINT ({longitude} -87)"))


@pytest.mark.parametrize(
    ("variable", "words"),
    [
        ("result", ["eval", "--expr", "x + y"]),
        ("result", ["eval", "--expr", "latitude"]),
        ("result", ["eval", "--expr", "gaussian(max(data, along: band), 1)"]),
        ("pc", ["components", "--count", 2]),
        ("absorption_depth", ["absorption", "--range", "400,700"]),
        ("rmse", ["unmix", "--endmembers", "e.csv"]),
    ],
)
def test_whatever_is_computed_keeps_the_map(variable, words):
    Path("e.csv").write_text("wavelength,a,b\n400,1,2\n500,2,1\n600,1,1\n700,2,2\n")
    cube = np.random.default_rng(0).uniform(1, 2, (4, 8, 8)).astype("f4")
    path = envi("a.img", cube, TURNED.replace("=25", "=0"), "wavelength = {400, 500, 600, 700}")
    answer(words[0], path, words[1:], "--out", "o.nc")
    assert metres_apart(gdal_positions(f"NETCDF:o.nc:{variable}"), gdal_positions(path)) < 1e-3


def test_a_mean_keeps_its_units_and_kind():
    result = written(series(), "mean(v, along: time)").result
    assert (result.units, result.standard_name) == ("K", "air_temperature")


def test_a_table_of_statistics_averages_directions_on_the_circle():
    waves = {"units": "degree", "standard_name": "sea_surface_wave_from_direction"}
    path = write("a.nc", **PLANE, v=("lat lon", np.resize([340.0, 30.0], (4, 6)), waves))
    answer("select", path, "--stats", "s.csv")
    (row,) = csv.DictReader(Path("s.csv").read_text().splitlines())
    assert (row["units"], float(row["mean"])) == ("degree", pytest.approx(5))
