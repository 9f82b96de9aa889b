"""Which files belong together, and what their times and stored numbers mean."""

import os

import netCDF4
import numpy as np
import pytest
from osgeo import gdal
from program import EAST, NORTH, answer, call, evaluate, refusal, stats, write

PLANE = {"lat": ("lat", [10.0, 20], NORTH), "lon": ("lon", [0.0, 10, 20], EAST)}
DAYS = {"units": "days since 2000-01-01"}


def planes(*values):
    return np.array(values, float)[:, None, None] * np.ones((2, 3))


def steps(name, times, values, attributes=None, **more):
    time = ("time", np.array(times, float), DAYS)
    return write(
        name,
        **PLANE | {"time": time, "v": ("time lat lon", planes(*values), attributes or {})} | more,
    )


def dates(files, name="time"):
    axis = next(own for own in answer("info", files)["axes"] if own["name"] == name)
    return axis["first"], axis["last"], axis["size"]


def series(files, name="v"):
    return np.nan_to_num(evaluate(files, f"`{name}`")[:, 0, 0], nan=-1).tolist()


@pytest.mark.parametrize(
    "names, first, last",
    [
        ("a_20200101_0600 a_20200101_1830", "2020-01-01T06:00:00", "2020-01-01T18:30:00"),
        ("a.2020010106 a.2020010200", "2020-01-01T06:00:00", "2020-01-02T00:00:00"),
        ("a_2020-01-01_00 a_2020-01-01_01", "2020-01-01T00:00:00", "2020-01-01T01:00:00"),
        ("a.20200101.t07z a.20200102.t07z", "2020-01-01T07:00:00", "2020-01-02T07:00:00"),
        (
            "d01_2020-01-01_05_10_00 d01_2020-01-01_05_20_00",
            "2020-01-01T05:10:00",
            "2020-01-01T05:20:00",
        ),
        ("a_20200101_10 a_20200102_10", "2020-01-01", "2020-01-02"),
        ("v2018_199912_a v2018_200001_a", "1999-12-01", "2000-01-01"),
        ("a_2001_03_x a_2001_04_x", "2001-03-01", "2001-04-01"),
        ("v2020.1999 v2020.2003", "1999-01-01", "2003-01-01"),
        ("a2001032 a2001060", "2001-02-01", "2001-03-01"),
    ],
)
def test_dates_in_names(names, first, last):
    files = [
        write(name + ".nc", **PLANE, v=("lat lon", planes(n)[0]))
        for n, name in enumerate(names.split())
    ]
    assert dates(files[::-1]) == (first, last, 2)
    assert series(files[::-1]) == [0, 1]


def test_members_of_an_ensemble_are_not_hours():
    files = [
        write(f"a_2020010{day}_0{member}.nc", **PLANE, v=("lat lon", planes(10 * member + day)[0]))
        for day in (1, 2)
        for member in (1, 2)
    ]
    assert series(files) == [11, 12]
    assert series(files, "02/v") == [21, 22]


def test_each_run_is_joined_with_its_own_restarts():
    files = []
    for run, name in enumerate(["control", "warm"]):
        os.mkdir(name)
        for part, times in enumerate([[0, 1, 2], [2, 3], [4]]):
            files.append(steps(f"{name}/out{part}.nc", times, [10 * run + time for time in times]))
    assert series(files[::-1]) == [0, 1, 2, 3, 4]
    assert series(files[::-1], "warm/v") == [10, 11, 12, 13, 14]
    assert stats(files, "`warm/v`", "--missing", "warm/v=13")["count"] == 24


@pytest.mark.parametrize("times", [[0, 1, 2, 3], [1], [1, 2]])
def test_only_a_restart_at_the_end_is_spliced(times):
    files = [steps("a.nc", [0, 1, 2], [1] * 3), steps("b.nc", times, [2] * len(times))]
    assert stats(files, "v")["max"] == 1
    assert stats(files, "`b/v`")["count"] == 6 * len(times)


def image(name, value, epsg=32611):
    data = gdal.GetDriverByName("GTiff").Create(name, 3, 2, 1, gdal.GDT_UInt16)
    data.SetGeoTransform((5e5, 30, 0, 4e6, 0, -30))
    data.SetProjection(f"EPSG:{epsg}")
    data.GetRasterBand(1).Fill(value)
    return name


def test_bands_of_several_dates_stay_apart_also_where_one_is_absent():
    files = [
        image(f"LC08_042034_20200{month}04_2021030{month}_SR_B{band}.TIF", 10 * band + month)
        for month, band in [(5, 4), (6, 5), (7, 4), (7, 5)]
    ]
    assert series(files, "data") == [45, -1, 47]
    assert series(files, "B5/data") == [-1, 56, 57]


@pytest.mark.parametrize("systems", [(32632, 32633), (3413, 3976)])
def test_equal_coordinates_on_other_maps_are_refused(systems):
    files = [image(f"2020010{n + 1}.tif", 1, epsg) for n, epsg in enumerate(systems)]
    assert "not on the same grid" in refusal("info", files)


def test_curvilinear_grids_are_compared_at_every_cell():
    rows, columns = np.mgrid[:5, :5]

    def one(name, moved):
        lon = columns + moved * (rows + columns == 8)
        return write(
            name + ".nc",
            lon=("y x", lon, EAST),
            lat=("y x", 1.0 * rows, NORTH),
            **{name: ("y x", lon)},
        )

    assert len(answer("info", one("a", 0.0), one("b", 1e-5))["variables"]) == 2
    assert "not on the same grid" in refusal("info", one("a", 0.0), one("b", 0.3))


def test_levels_are_compared_in_one_unit():
    def one(name, levels, units):
        z = ("z", levels, {"units": units, "positive": "down"})
        return write(name + ".nc", **PLANE, z=z, **{name: ("z lat lon", planes(1, 2))})

    files = [one("a", [5.0, 15], "m"), one("b", [500.0, 1500], "cm"), one("c", [5.0, 15], "cm")]
    assert [own["dims"][0] for own in answer("info", files)["variables"]] == ["z", "z", "z_2"]


@pytest.mark.parametrize(
    "first, second, value, right",
    [
        ({"units": "DEG C"}, {"units": "degrees_K"}, 283.15, 10),
        ({"units": "degC", "long_name": "SST anomaly"}, {"units": "K"}, 2, 2),
        ({"units": "mm/day"}, {"units": "m s-1"}, 1e-7, 8.64),
        (
            {"units": "1e-3", "long_name": "salinity"},
            {"units": "1", "long_name": "salinity"},
            35,
            35,
        ),
        ({"units": "Bloom Index"}, {"units": "bloom_index"}, 3, 3),
    ],
)
def test_a_series_is_in_the_units_of_its_earliest_file(first, second, value, right):
    files = [steps("b.nc", [1], [value], second), steps("a.nc", [0], [1], first)]
    assert series(files) == pytest.approx([1, right])


def test_units_that_cannot_be_converted_are_refused():
    files = [
        steps("a.nc", [0], [1], {"units": "mm/day"}),
        steps("b.nc", [1], [1], {"units": "kg m-2 s-1"}),
    ]
    assert "can't be converted" in refusal("info", files)


def test_a_variable_without_time_that_changes_from_file_to_file_is_not_dropped():
    files = [
        steps(
            f"{n}.nc",
            [2 * n, 2 * n + 1],
            [0, 0],
            peak=("lat lon", planes(n)[0]),
            h=("lat lon", planes(9)[0]),
        )
        for n in range(3)
    ]
    assert series(files, "peak") == [0, 0, 1, 1, 2, 2]
    assert stats(files, "h")["count"] == 6


@pytest.mark.parametrize("valid_time", [True, False])
def test_forecasts_are_dated_by_when_they_hold(valid_time):
    def one(hours):
        scalars = {
            "time": ("", 1.0, DAYS | {"standard_name": "forecast_reference_time"}),
            "step": ("", hours, {"units": "hours", "standard_name": "forecast_period"}),
        }
        if valid_time:
            scalars["valid_time"] = ("", 1 + hours / 24, DAYS)
        v = ("lat lon", planes(hours)[0], {"coordinates": " ".join(scalars)})
        return write(f"f{hours}.nc", **PLANE, **scalars, v=v)

    assert dates([one(48), one(24)]) == ("2000-01-03", "2000-01-04", 2)


@pytest.mark.parametrize(
    "times",
    [
        {"time": ("time", [19991231.75, 20000301.0], {"units": "day as %Y%m%d.%f"})},
        {"time": ("time", [1999123118, 2000030100], {"units": "YYYYMMDDHH"})},
        {"date": ("time", [19991231, 20000301]), "datesec": ("time", [64800, 0])},
        {"time": ("time", [0.0, 0]), "time_centered": ("time", [-0.25, 60], DAYS)},
        {
            "time": ("time", [-1.0, -1], DAYS | {"standard_name": "forecast_reference_time"}),
            "valid_time": ("time", [-0.25, 60], DAYS),
        },
    ],
)
def test_dates_in_other_places_and_forms(times):
    path = write("a.nc", **PLANE, **times, v=("time lat lon", planes(1, 2)))
    assert dates(path) == ("1999-12-31T18:00:00", "2000-03-01T00:00:00", 2)
    assert np.diff(evaluate(path, "time")).tolist() == [60.25]


def test_float_times_are_the_roundest_that_they_can_stand_for():
    path = steps(
        "a.nc", [], [1, 2], time=("time", np.float32([7000 + 1 / 24, 7000 + 5 / 144]), DAYS)
    )
    assert dates(path)[:2] == ("2019-03-02T01:00:00", "2019-03-02T00:50:00")


@pytest.mark.parametrize("method, right", [("point", "2000-01-11"), ("mean", "2000-01-06")])
def test_only_means_move_to_the_middle_of_their_bounds(method, right):
    time = ("time", [10.0], DAYS | {"bounds": "b"})
    hours = ("time two", [[24.0, 264]], {"units": "hours since 1999-12-31"})
    assert (
        dates(steps("a.nc", [], [1], {"cell_methods": "time: " + method}, time=time, b=hours))[0]
        == right
    )


def test_bounds_of_a_series_count_from_one_origin():
    files = [
        steps(
            f"{year}.nc",
            [],
            [1],
            time=("time", [15.0], {"units": f"days since {year}-01-01", "bounds": "b"}),
            b=("time two", [[0.0, 31]]),
        )
        for year in (2001, 2002)
    ]
    assert evaluate(files, "b").tolist() == [[0, 31], [365, 396]]


@pytest.mark.parametrize(
    "kind, packing, limits, stored, right",
    [
        ("u2", (0.02, 0), [7500.0, 65535], [7499, 15000], [np.nan, 300]),
        ("i2", (1e-4, 0), [0.0, 10000], [5000, 10001], [0.5, np.nan]),
        ("u1", (0.4, 0), [0.0, 250], [250, 251], [100, np.nan]),
        ("i2", (0.01, 0), [-5.0, 40], [3000, 4001], [30, np.nan]),
        ("i2", (0.01, 477.66), [150.0, 400], [-20000, 0], [277.66, np.nan]),
        ("i2", (1, 1e5), [80000, 110000], [5, 10001], [100005, np.nan]),
        ("i2", (1e-4, 101325), None, [1, 2], [101325.0001, 101325.0002]),
        ("i8", (1, -(2.0**60)), None, [2**60 + 1, 2**60 + 3], [1, 3]),
    ],
)
def test_packed_values_and_their_limits(kind, packing, limits, stored, right):
    attributes = {"scale_factor": float(packing[0]), "add_offset": float(packing[1])}
    attributes |= {"valid_range": limits} if limits else {}
    path = write("a.nc", v=("n", np.array(stored, kind), attributes))
    np.testing.assert_allclose(evaluate(path, "v"), right, rtol=1e-7 if limits else 1e-13)


def test_offsets_from_hdf4_are_subtracted_before_scaling():
    packing = {"scale_factor": 0.01, "add_offset": -15000.0}
    path = write(
        "a.nc",
        v=("n", np.int16([10000]), packing | {"calibrated_nt": 22}),
        w=("n", np.int16([0]), packing),
    )
    assert (stats(path, "v")["mean"], stats(path, "w")["mean"]) == (250, -15000)


@pytest.mark.parametrize("zlib", [False, True])
def test_variables_that_the_library_misreads(zlib):
    values = np.arange(12.0).reshape(2, 3, 2)
    with netCDF4.Dataset("a.nc", "w") as data:
        for name, size in (("obs", None), ("depth", 3), ("time", None)):
            data.createDimension(name, size)
        data.createVariable("long", "f4", ("obs", "time"))[:3, :4] = 1
        data.createVariable("short", "i2", ("obs", "depth", "time"), zlib=zlib)[:2, :, :2] = values
        data.createGroup("g").createVariable("short", "f8", ("depth", "time"))[:, :2] = values[0]
        data.createVariable("depth", "f4", ("obs",), zlib=zlib)[:] = [10, 20, 30]
    right = np.pad(values, ((0, 1), (0, 0), (0, 2)), constant_values=np.nan)
    np.testing.assert_array_equal(evaluate("a.nc", "`short`"), right)
    np.testing.assert_array_equal(evaluate("a.nc", "`g/short`"), right[0])
    assert stats("a.nc", "`depth`")["mean"] == 20


def test_a_call_tells_only_of_the_variables_that_it_uses():
    path = write(
        "a.nc", **{name: ("n", np.int8([1]), {"missing_value": 999}) for name in ("cold", "colder")}
    )
    said = call("stats", path, "--var", "colder + 1").stderr
    assert said.count("notice") == 1 and "colder:missing_value" in said
    assert len(answer("info", path)["notices"]) == 2


def test_info_shows_stated_and_assigned_kinds():
    path = write(
        "a.nc",
        t=("n", [1.0]),
        s=("n", [1.0], {"standard_name": "sea_water_absolute_salinity"}),
        u=("n", [1.0]),
    )
    listed = answer("info", path, "--kind", "t=in-situ")["variables"]
    assert [own["kind"] for own in listed] == ["in-situ", "absolute", None]
    assert "absolute" in call("info", path).stdout


@pytest.mark.parametrize("time", [{}, {"time": ("time", [0.0])}])
def test_a_single_undated_step_takes_the_date_in_its_name(time):
    files = [
        write(f"a_2001020{day}.nc", **PLANE, **time, v=("time lat lon", planes(day)))
        for day in (7, 3)
    ]
    assert dates(files) == ("2001-02-03", "2001-02-07", 2)
    assert series(files) == [3, 7]


def test_times_without_an_origin_are_ordered_in_one_unit():
    files = [
        steps(name, [], [value], time=("time", [value], {"units": units}))
        for name, value, units in [("a.nc", 2.0, "days"), ("b.nc", 24.0, "hours")]
    ]
    assert series(files) == [24, 2]
    assert dates(files) == (1, 2, 2)


def run_of(path, days, value, attributes=None, about=None, **more):
    values = np.full((len(days), 2, 3), float(value))
    about = {"coordinates": " ".join(more), **(about or {})}
    time = ("time", np.array(days, float), DAYS)
    return write(path, attributes, **PLANE, time=time, v=("time lat lon", values, about), **more)


def test_what_the_files_call_another_run_is_no_restart():
    def began(day):
        return ("", float(day), {**DAYS, "standard_name": "forecast_reference_time"})

    def at(depth):
        return ("", float(depth), {"units": "m", "standard_name": "depth"})

    for days, first, second in [
        ([3, 4], {"attributes": {"source_id": "A"}}, {"attributes": {"source_id": "B"}}),
        ([2, 3], {"attributes": {"experiment_id": "A"}}, {"attributes": {"experiment_id": "B"}}),
        ([2, 3], {"start": began(0)}, {"start": began(2)}),
        ([3, 4], {"depth": at(5)}, {"depth": at(500)}),
    ]:
        files = [run_of("a.nc", [0, 1, 2], 1, **first), run_of("b.nc", days, 2, **second)]
        found = [stats(files, name) for name in ("v", "b/v")]
        assert [(own["count"], own["mean"]) for own in found] == [(18, 1), (12, 2)]


def test_a_scenario_goes_on_from_its_history():
    files = [
        run_of(f"{name}.nc", days, 1, {"source_id": "A", "experiment_id": name})
        for name, days in (("historical", [0, 1]), ("ssp", [2, 3]))
    ]
    assert stats(files, "v")["count"] == 24


@pytest.mark.parametrize(
    "names",
    [
        ("wind_from_direction", "wind_to_direction"),
        ("sea_water_potential_temperature", "sea_water_conservative_temperature"),
    ],
)
def test_other_quantities_of_one_name_are_not_joined(names):
    files = [run_of(f"{n}.nc", [n], 1, about={"standard_name": names[n]}) for n in (0, 1)]
    assert names[1] in refusal("stats", files, "--var", "v")
