"""regrid in depth, in time and onto points."""

import cftime
import numpy as np
import ocean
import pytest
import xarray as xr
from grids import cdo, interpolated
from numpy.testing import assert_allclose, assert_array_equal
from program import COADS, EAST, LEVITUS, NORTH, evaluate, read, real_data, refusal, write

TARGET = ["--input", "g=target.nc"]
DOWN = {"units": "m", "positive": "down"}


def write_series(path, values, units, times, **attributes):
    own = {"units": units, **attributes}
    return write(
        path, time=("time", np.asarray(times, float), own), f=("time", np.asarray(values, float))
    )


def onto_target(source="source.nc", name="f", *options):
    return evaluate(source, f"regrid({name}, like: g.f)", TARGET, *options)


def test_levels_equal_cdo_in_any_units_and_sign():
    source = ocean.write_ocean("source.nc")
    levels = np.array([0.0, 5, 20, 100, 250, 1200, 1500])
    write("target.nc", z=("z", levels, DOWN), f=("z", levels))
    own = onto_target(source, "temp")
    expected = interpolated(xr.open_dataset(source).temp, depth=levels)
    assert_allclose(own, expected.transpose("time", "point", ...), rtol=1e-6)
    assert np.isnan(own[:, [0, -1]]).all()
    assert_array_equal(own[:, 3], read(source, "temp")[:, 2])
    # Below a column's last level CDO holds its value for half the way to the next.
    cdo("intlevel,20,100,1200", source, "cdo.nc")
    assert_allclose(own[:, [2, 3, 5]], read("cdo.nc", "temp"), rtol=1e-6)
    write(
        "target.nc",
        z=("z", -levels[::-1] / 1000, {"units": "km", "positive": "up"}),
        f=("z", levels),
    )
    assert_allclose(onto_target(source, "temp")[:, ::-1], own, rtol=1e-6)


def write_sigma(path, shift=0.0):
    """On levels that follow the terrain and the tide, a field that is linear in depth."""
    lon, lat, sigma = (
        np.arange(10.0, 20) + shift,
        np.arange(30.0, 36) + shift,
        np.arange(-0.95, 0, 0.1),
    )
    floor = 200 + 30 * (lon - 10) + 50 * (lat[:, None] - 30)
    eta = np.array([0.0, 2])[:, None, None] * np.ones_like(floor)
    depth = -(eta[:, None] + sigma[:, None, None] * (floor + eta)[:, None])
    terms = {
        "standard_name": "ocean_sigma_coordinate",
        "formula_terms": "sigma: s eta: eta depth: h",
    }
    write(
        path,
        time=("time", [0.0, 1], {"units": "days since 2000-01-01"}),
        s=("s", sigma, {"positive": "up", **terms}),
        lat=("lat", lat, NORTH),
        lon=("lon", lon, EAST),
        h=("lat lon", floor, {"units": "m"}),
        eta=("time lat lon", eta, {"units": "m"}),
        f=("time s lat lon", 20 - depth / 50),
    )
    return depth


def test_from_and_to_terrain_following_levels():
    depth = write_sigma("sigma.nc")
    levels = np.array([1.0, 50, 300, 600])
    write("target.nc", z=("z", levels, DOWN), f=("z", 20 - levels / 50))
    wanted = levels[:, None, None]
    inside = (wanted >= depth[:, -1:]) & (wanted <= depth[:, :1])
    assert_allclose(onto_target("sigma.nc"), np.where(inside, 20 - wanted / 50, np.nan))
    back = evaluate("sigma.nc", "regrid(g.f, like: f)", TARGET)
    assert_allclose(back, np.where((depth >= 1) & (depth <= 600), 20 - depth / 50, np.nan))
    other = write_sigma("target.nc", shift=0.4)
    own = onto_target("sigma.nc")
    assert np.mean(~np.isnan(own)) > 0.7
    assert_allclose(own, np.where(np.isnan(own), np.nan, 20 - other / 50))


def test_kept_terrain_following_levels_keep_their_depths():
    write_sigma("sigma.nc")
    lon, lat = np.array([12.5, 14.5]), np.array([31.5, 33.5])
    write("target.nc", y=("y", lat, NORTH), x=("x", lon, EAST), f=("y x", np.ones((2, 2))))
    own = onto_target("sigma.nc")
    assert_allclose(own, 20 - read("evaluated.nc", "depth") / 50)


def test_time_equals_cdo_in_other_units():
    source = ocean.write_ocean("source.nc")
    write_series("target.nc", np.zeros(6), "hours since 1999-12-31 18:00", np.arange(0, 72, 12))
    own = onto_target(source, "temp")
    cdo("inttime,2000-01-01,06:00:00,12hour", source, "cdo.nc")
    assert_allclose(own[1:5], read("cdo.nc", "temp"), rtol=1e-6)
    assert np.isnan(own[[0, 5]]).all()
    assert_array_equal(onto_target(source, "temp", "--sel", "time=2000-01-01T18:00")[0], own[2])


def test_other_calendars_meet_by_date():
    write_series(
        "source.nc", np.arange(730), "days since 2003-01-01", np.arange(730), calendar="noleap"
    )
    dates = [cftime.datetime(2004, month, day) for month, day in ((2, 28), (3, 1), (12, 31))]
    write_series(
        "target.nc",
        [0, 0, 0],
        "days since 1950-01-01",
        cftime.date2num(dates, "days since 1950-01-01"),
    )
    assert_allclose(onto_target(), 365 + np.array([58, 59, 364]))
    write_series(
        "source.nc",
        np.arange(12),
        "days since 2004-01-01",
        np.arange(15, 360, 30),
        calendar="360_day",
    )
    write_series("target.nc", [0, 0], "days since 2004-01-01", [15.5, 350.5])
    assert_allclose(onto_target(), [0, 11])


def test_means_that_are_stamped_with_their_end_lie_in_their_middle():
    units = {"units": "days since 2001-01-01", "bounds": "periods"}
    periods = np.array([[0.0, 31], [31, 59], [59, 90]])
    write(
        "source.nc",
        time=("time", periods[:, 1], units),
        periods=("time two", periods),
        f=("time", [1.0, 2, 3]),
    )
    write_series("target.nc", [0, 0], units["units"], [15.5, 30.25])
    assert_allclose(onto_target(), [1, 1.5])
    write_series("target.nc", [0, 0, 0], units["units"], periods[:, 0])
    assert_allclose(onto_target(), [1, 2, 3])


MONTHS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
MIDDLES = np.cumsum(MONTHS) - MONTHS / 2


@pytest.mark.parametrize("kind", ["cf", "months"])
def test_a_climatology_meets_dates_by_the_time_of_year(kind):
    values = np.random.default_rng(4).normal(size=12)
    if kind == "cf":
        write_series("source.nc", values, "days since 1986-01-01", MIDDLES, climatology="periods")
    else:
        write("source.nc", month=("month", np.arange(1, 13)), f=("month", values))
    days = np.arange(300.0, 450, 7)
    write_series("target.nc", days, "days since 2001-01-01", days)
    assert_allclose(onto_target(), np.interp(days, MIDDLES, values, period=365), atol=1e-9)
    # Monthly means meet month by month, whichever day they are stamped with.
    write_series("target.nc", np.zeros(4), "days since 2001-11-01", [0, 30, 61, 92])
    assert_allclose(onto_target(), values[[10, 11, 0, 1]])


@pytest.mark.parametrize("group", ["season", "year", "dayofyear"])
def test_dates_take_their_own_group(group):
    days = np.arange(0.0, 800)
    write_series("source.nc", np.sin(days), "days since 2001-01-01", days)
    f = xr.open_dataset("source.nc").f.groupby("time." + group)
    own = evaluate("source.nc", f"f - regrid(mean(f, by: {group}), like: f)")
    assert_allclose(own, f - f.mean(), atol=1e-12)


def test_ferrets_climatology_goes_round_new_year():
    write_series("target.nc", [0], "days since 2001-01-01", [0])
    sst = read(COADS, "SST")
    assert_allclose(onto_target(COADS, "SST")[0], (sst[11] + sst[0]) / 2, atol=0.2)


def test_dates_and_levels_that_do_not_overlap_are_refused():
    source = ocean.write_ocean("source.nc")
    asked = ["stats", source, TARGET, "--var", "regrid(temp, like: g.f)"]
    write_series("target.nc", [0, 0], "days since 2010-01-01", [0, 1])
    message = refusal(*asked)
    assert "2000-01-01 to 2000-01-03" in message
    assert "2010-01-01 to 2010-01-02" in message
    write("target.nc", z=("z", [2000.0, 3000], DOWN), f=("z", [0.0, 0]))
    assert "5 to 1200 m" in refusal(*asked)
    write("target.nc", z=("z", [850.0, 500], {"units": "hPa"}), f=("z", [0.0, 0]))
    assert "hPa" in refusal(*asked)


def write_points(**columns):
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    with open("points.csv", "w") as table:
        table.write("\n".join([",".join(columns), *rows]) + "\n")
    return ["--input", "p=points.csv"]


def test_points_equal_plain_interpolation():
    source = ocean.write_ocean("source.nc", flips="lat depth")
    random = np.random.default_rng(5)
    lon, lat, depth = random.uniform([6, -84, 0], [354, 84, 1300], (300, 3)).T
    time = np.datetime64("2000-01-01T00:00") + random.integers(-100, 3000, 300).astype("m8[m]")
    points = write_points(lon=(lon + 180) % 360 - 180, lat=lat, depth=depth, time=time, t=lon)
    own = evaluate(source, "regrid(temp, like: p.t)", points)
    at = {"lon": lon, "lat": lat, "depth": depth, "time": time.astype("M8[ns]")}
    temp = xr.open_dataset(source).temp
    expected = interpolated(temp, **at).values
    known = ~np.isnan(expected)
    assert known.sum() > 150
    assert_allclose(own[known], expected[known], rtol=1e-5)
    beyond = (
        (depth < 5) | (depth > 1200) | (time < temp.time[0].values) | (time > temp.time[-1].values)
    )
    assert np.isnan(own[beyond]).all()
    assert_array_equal(
        evaluate(source, "regrid(temp, like: p.t)", points, "--memory-limit", "64K"), own
    )
    # What the points don't tell is kept.
    points = write_points(lon=lon, lat=lat, t=lon)
    columns = evaluate(source, "regrid(temp, like: p.t)", points)
    expected = interpolated(temp, lon=lon, lat=lat).values
    assert_allclose(np.where(np.isnan(expected), np.nan, columns), expected, rtol=1e-5)
    assert "regrid(temp, like: p.t)" in refusal(
        "stats", source, points, "--var", "regrid(p.t, like: temp)"
    )
    assert "regrid(temp, like: p.t)" in refusal("stats", source, points, "--var", "temp - p.t")


def test_a_station_and_points_that_tell_nothing():
    source = ocean.write_ocean("source.nc")
    temp = read(source, "temp")
    write(
        "target.nc",
        {"featureType": "timeSeries"},
        time=("time", [0.0, 12, 24], {"units": "hours since 2000-01-01"}),
        lon=("", -5.0, EAST),
        lat=("", 5.0, NORTH),
        f=("time", np.zeros(3), {"coordinates": "lon lat"}),
    )
    column = temp[:, :, 9, 35]
    assert_allclose(
        onto_target(source, "temp"), [column[0], column[:2].mean(axis=0), column[1]], rtol=1e-6
    )
    points = write_points(lon=[5, "", 5], lat=[5, 5, 5], depth=[30, 30, ""], t=[1, 2, 3])
    assert_allclose(
        evaluate(source, "regrid(temp, like: p.t)", points)[0], [temp[0, 1, 9, 0], np.nan, np.nan]
    )


def test_points_in_terrain_following_levels():
    write_sigma("sigma.nc")
    depth = np.array([60.0, 150, 2000])
    time = ["2000-01-01T06:00"] * 3
    points = write_points(
        lon=[12.3, 17.9, 15], lat=[31.1, 34.5, 33], depth=depth, time=time, t=depth
    )
    assert_allclose(evaluate("sigma.nc", "regrid(f, like: p.t)", points), [18.8, 17, np.nan])


def test_argo_against_levitus_equals_plain_interpolation():
    argo = ["--input", "argo=" + real_data("ocean/2902696_prof.nc")]
    own = evaluate(LEVITUS, "regrid(TEMP, like: argo.TEMP)", argo)
    at = [
        evaluate(LEVITUS, f"argo.TEMP * 0 + `argo.TEMP:{part}`", argo)
        for part in ("longitude", "latitude", "depth")
    ]
    known = ~np.isnan(at[2])
    names = ("XAXLEVITR", "YAXLEVITR", "ZAXLEVITR")
    temp = xr.open_dataset(LEVITUS).TEMP
    expected = interpolated(
        temp, **{name: part[known] for name, part in zip(names, at, strict=True)}
    ).values
    assert (~np.isnan(expected)).sum() > 3000
    assert_allclose(np.where(np.isnan(expected), np.nan, own[known]), expected, atol=1e-4)
