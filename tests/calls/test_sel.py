"""--sel, against xarray's sel."""

from pathlib import Path

import numpy as np
import ocean
import pytest
import xarray as xr
from program import COADS, EAST, NORTH, SAMPLES, answer, call, evaluate, refusal, stats, write


def cut(files, *ranges, expression="temp"):
    options = [word for own in ranges for word in ("--sel", own)]
    answer("eval", files, "--expr", expression, *options, "--out", "cut.nc")
    return xr.load_dataset("cut.nc").result


@pytest.mark.parametrize("layout", [{}, {"wrap": -180, "roll": 18}, {"turns": 1}, {"flips": "lon"}])
@pytest.mark.parametrize("text", ["x=-80:20", "lon=280:20", "lon=80W:20E"])
def test_a_range_of_longitudes_is_one_piece_on_any_convention(layout, text):
    found = cut(ocean.write_ocean("a.nc", **layout), text)
    assert found.lon.size == 10
    found = found.assign_coords(lon=found.lon % 360).sortby("lon")
    kept = (ocean.LONGITUDES <= 20) | (ocean.LONGITUDES >= 280)
    np.testing.assert_array_equal(found.lon, ocean.LONGITUDES[kept])
    np.testing.assert_array_equal(found, ocean.fields()[0][..., kept])


def test_turning_the_globe_keeps_the_weights():
    path = ocean.write_ocean("a.nc")
    by_range = stats(path, "temp", "--sel", "x=-80:20", "--weight", "volume")
    by_condition = stats(path, "temp", "--where", "-80 < x < 20", "--weight", "volume")
    assert by_range == pytest.approx(by_condition)


def test_the_nearest_and_those_within():
    whole = xr.load_dataset(ocean.write_ocean("a.nc", flips="lat")).temp
    found = cut("a.nc", "z=80", "y=60:-20", "time=2000-01-02:")
    expected = whole.sel(depth=[80], method="nearest").sel(
        lat=slice(60, -20), time=slice("2000-01-02", None)
    )
    xr.testing.assert_equal(found, expected)
    assert cut("a.nc", "x=359").lon.values == [355]
    assert (
        "1200 m is taken for 9000"
        in call("stats", "a.nc", "--var", "temp", "--sel", "z=9000").stderr
    )


@pytest.mark.parametrize("calendar", ["standard", "noleap", "360_day"])
@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("2001", ("2001", "2001")),
        ("2000-02", ("2000-02", "2000-02")),
        ("2000-11:2001-02", ("2000-11", "2001-02")),
        ("2000-01-03:2000-01-05", ("2000-01-03", "2000-01-05")),
        ("2000-01-03T12:00:2000-01-05T06:00", ("2000-01-03T12:00", "2000-01-05T06:00")),
        (":2000/1/2", (None, "2000-01-02")),
    ],
)
def test_dates_in_any_calendar(calendar, text, ends):
    hours = np.arange(0.0, 24 * 800, 6)
    units = {"units": "hours since 2000-01-01", "calendar": calendar}
    write("t.nc", time=("time", hours, units), temp=("time", hours))
    expected = xr.load_dataset("t.nc").temp.sel(time=slice(*ends))
    np.testing.assert_array_equal(cut("t.nc", "time=" + text), expected)


def test_every_data_set_is_cut_unless_one_is_named():
    write(
        "b.nc",
        lev=("lev", [0.0, 1000, 9000, 50000], {"units": "cm", "positive": "down"}),
        v=("lev", [1.0, 2, 3, 4]),
    )
    files = [ocean.write_ocean("a.nc"), "--input", "b=b.nc"]
    assert cut(files, "z=100", expression="b.v").values.tolist() == [3]
    assert cut(files, "depth=5:100", expression="b.v").values.tolist() == [2, 3]
    assert cut("b.nc", "depth=100", expression="v").values.tolist() == [3]
    assert cut(files, "main.depth=100", expression="b.v").size == 4


def test_a_group_of_dates_is_chosen_like_a_step():
    winds = str(SAMPLES / "monthly_navy_winds.cdf")
    means = evaluate(winds, "mean(UWND, by: month)")
    np.testing.assert_array_equal(
        cut(winds, "month=7", expression="mean(UWND, by: month)")[0], means[6]
    )
    answer(
        "render",
        winds,
        "--var",
        "mean(UWND, by: season)",
        "--sel",
        "season=JJA",
        "--out",
        "w.sounder",
    )
    answer("render", "w.sounder", "--out", "w.svg")
    assert "JJA" in Path("w.svg").read_text()


def test_years_cut_dates_and_yearly_means_but_no_climatology():
    winds = str(SAMPLES / "monthly_navy_winds.cdf")
    answer("eval", winds, "--expr", "mean(UWND, by: year)", "--out", "years.nc")
    files = [COADS, "--input", f"navy={winds}", "--input", "yearly=years.nc"]
    counts = [
        stats(files, name, "--sel", "time=1985:1986")["count"]
        for name in ("navy.UWND", "yearly.result", "SST")
    ]
    assert counts == [24 * 73 * 144, 2 * 73 * 144, stats(COADS, "SST")["count"]]


def test_points_beside_a_grid():
    Path("p.csv").write_text("lon,lat,depth,t\n10,5,50,1\n20,5,60,2\n30,5,500,3\n")
    files = [ocean.write_ocean("a.nc"), "--input", "obs=p.csv"]
    assert stats(files, "obs.t", "--sel", "depth=40:70")["count"] == 2
    assert stats(files, "temp", "--sel", "depth=40:70")["count"] == 0
    assert "give a range" in refusal("stats", files, "--var", "obs.t", "--sel", "z=100")
    assert stats(files, "temp", "--sel", "main.z=100") == stats("a.nc", "temp", "--sel", "z=100")


def test_a_curved_grid_is_kept_by_its_positions():
    lon, lat = np.meshgrid(np.arange(300.0, 400, 5), np.arange(0.0, 60, 5))
    lon = lon + lat / 7
    write(
        "c.nc",
        lon=("j i", lon, EAST),
        lat=("j i", lat, NORTH),
        temp=("j i", lon, {"coordinates": "lon lat"}),
    )
    found = stats("c.nc", "temp", "--sel", "x=-20:10", "--sel", "lat=20:")
    assert found["count"] == ((lon >= 340) & (lon <= 370) & (lat >= 20)).sum()
    assert "give a range" in refusal("stats", "c.nc", "--var", "temp", "--sel", "lat=20")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--sel", "z=2000:3000"], "runs from 5 m to 1200 m"),
        (["--sel", "deep=5"], "depth"),
        (["--sel", "z=low"], "no coordinate"),
        (["--sel", "time=2000-02-30"], "has no date"),
        (["--sel", "z=5", "--at", "z=0"], "cut twice"),
        (["--sel", "z="], "expected"),
    ],
)
def test_a_wrong_range_is_named(words, cause):
    assert cause in refusal("stats", ocean.write_ocean("a.nc"), "--var", "temp", words)
