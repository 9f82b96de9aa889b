"""What is typed means what it says, or is refused."""

import numpy as np
import pytest
from program import COADS, EAST, LEVITUS, NORTH, answer, evaluate, read, refusal, stats, write


def count(files, variable, condition):
    return stats(files, variable, "--where", condition)["count"]


def test_a_chained_comparison_is_both_comparisons():
    salt = read(LEVITUS, "SALT").astype("f4")
    between = (np.float32(34.9) < salt) & (salt < 35)
    assert count(LEVITUS, "SALT", "34.9 < SALT < 35") == between.sum()
    assert count(LEVITUS, "SALT", "not (SALT <= 34.9 or SALT >= 35)") == between.sum()
    assert count(LEVITUS, "SALT", "(SALT > 34.9) & ~(SALT >= 35)") == between.sum()


@pytest.mark.parametrize("first", [-180, 0, 20])
def test_bounds_on_both_sides_of_a_longitude_are_meridians(first):
    lon = np.arange(first, first + 360.0, 10)
    file = write(
        "a.nc", lat=("lat", [0.0, 1], NORTH), lon=("lon", lon, EAST), v=("lat lon", [lon % 360] * 2)
    )
    for condition in (
        "-60 < x <= 20 and y > 0",
        "lon > 300 && y > 0 && 380 >= lon",
        "(x > -60) & (y > 0) & (x <= 20)",
    ):
        found = stats(file, "v", "--where", condition)
        assert (found["count"], found["mean"]) == (8, (310 + 320 + 330 + 340 + 350 + 30) / 8)
    assert count(file, "v", "-180 < x <= 180") == 72
    assert count(file, "v", "20 < x < 10") == 0
    assert count(file, "v", "x < 0") == 2 * (lon < 0).sum()


def test_flags_keep_the_caret_and_amounts_do_not():
    numbers = np.arange(6).reshape(2, 3)
    file = write(
        "a.nc",
        qa=("y x", numbers.astype("u1")),
        marked=("y x", numbers.astype("f4"), {"flag_masks": [1.0, 2.0, 4.0]}),
        real=("y x", numbers.astype("f4")),
        raw=("y x", numbers.astype("u2")),
        packed=("y x", numbers.astype("i2"), {"scale_factor": 0.5}),
        height=("y x", numbers.astype("i2"), {"units": "m"}),
    )
    for name in ("qa", "marked"):
        assert (evaluate(file, f"{name} ^ 2") == numbers ^ 2).all()
    for name in ("real", "raw", "packed", "height"):
        assert "**" in refusal("stats", file, "--var", f"{name} ^ 2")
    assert (evaluate(file, "raw ^ 0x2") == numbers ^ 2).all()
    assert (evaluate(file, "-real ** 3") == -(numbers**3)).all()


def test_new_words_leave_names_to_the_file():
    names = {"and": 1.0, "or": 2.0, "not": 4.0, "sigma": 8.0}
    file = write("a.nc", **{name: ("x", [value]) for name, value in names.items()})
    assert evaluate(file, "not - and + or * sigma") == 19
    assert evaluate(file, "not and or") == 1
    assert evaluate(file, "not not or and > 1") == 0
    with open("p.scout", "w") as program:
        program.write("float:shapeof(or) and = 3; not **= 2; field r = and + not;")
    assert stats(file, "r", "--program", "p.scout")["mean"] == 19


def hours(calendar, units="days since 2000-01-01", scale=1 / 24):
    times = np.arange(24 * 70) * scale
    return write(
        "a.nc", time=("time", times, {"units": units, "calendar": calendar}), v=("time", times)
    )


@pytest.mark.parametrize("calendar, days", [("standard", 60), ("noleap", 59), ("360_day", 60)])
def test_dates_are_read_in_the_calendar_of_the_axis(calendar, days):
    file = hours(calendar)
    for date in ("2000-03-01", "2000-3-1", '"2000-03-01"', "2000-03"):
        assert count(file, "v", f"time < {date}") == 24 * days
    assert count(file, "v", "2000-01-02T05:00 <= time < 2000-01-02 07:30:00") == 3
    assert count(file, "v", "time == 2000-01-03T07:00+02:00") == 1
    assert count(file, "v", "time - 2000-01-02 < 1") == 48
    assert count(file, "v", "time < 2000-01-02 + 1") == 48


def test_time_is_the_time_axis_by_any_name():
    assert count(COADS, "SST", "time < 0000-02-01") == count(COADS, "SST", "TIME == min(TIME)")


def test_every_stamp_equals_its_date():
    file = hours("standard")
    condition = " or ".join(f"time == 2000-02-11T{hour:02}" for hour in range(24))
    assert count(file, "v", condition) == 24


def test_what_is_no_date_is_refused():
    file = hours("noleap", "hours since 1900-01-01", 1)
    for date, cause in [
        ("1900-02-29", "has no date"),
        ("1900/02/01", "write a date as"),
        ("01-02-1900", "write a date as"),
        ("1901", "write a date as"),
        ("19000201", "write a date as"),
    ]:
        assert cause in refusal("stats", file, "--var", f"time > {date}")
    assert count(file, "v", "time < 1000") == 1000


def test_a_band_must_lie_near_the_wavelength():
    cube = np.arange(4.0)[:, None, None] * np.ones((2, 3))
    bands = ("wavelength", [480.0, 560, 650, 1610], {"units": "nm"})
    file = write("a.nc", wavelength=bands, v=("wavelength y x", cube))
    for wavelength, band in [(450, 0), (530, 1), (680, 2), (1650, 3)]:
        assert stats(file, f"band({wavelength})")["mean"] == band
    for wavelength in (0.65, 1100, 2200):
        assert "480 to 1610 nm" in refusal("stats", file, "--var", f"band({wavelength})")


def test_a_mean_over_two_axes_is_numpys():
    means = evaluate(COADS, "mean(SST, along: x, along: y)")
    np.testing.assert_allclose(means, np.nanmean(read(COADS, "SST"), (1, 2)), 1e-12)


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_a_comment_ends_with_its_line(end):
    with open("p.scout", "w", newline="") as program:
        program.write(f"// twice{end}field r = 2 * SST;{end}")
    assert stats(COADS, "r", "--program", "p.scout")["max"] == 2 * stats(COADS, "SST")["max"]


@pytest.mark.parametrize("kind", ["i2", "f4", "f8"])
@pytest.mark.parametrize("low, high, bins", [(0, 2200, 20), (-3, 7, 100), (-1.1, 35.3, 364)])
def test_bins_are_numpys(kind, low, high, bins):
    edges = np.linspace(low, high, bins + 1)
    values = np.r_[edges, edges.round(1), np.random.default_rng(0).uniform(low, high, 99999)]
    values = values.astype(kind)
    file = write("a.nc", v=("x", values))
    answer("hist", file, "--x", "v", "--bins", bins, "--range", f"{low},{high}", "--out", "h.nc")
    working = values.astype("f4") if kind == "i2" else values
    assert (read("h.nc", "count") == np.histogram(working, bins, (low, high))[0]).all()


def test_directions_stay_directions_in_a_published_field():
    degrees = np.random.default_rng(2).normal(0, 30, (9, 2, 3)) % 360
    file = write(
        "a.nc",
        time=("time", np.arange(9.0), {"units": "days since 2001-01-01"}),
        lat=("lat", [0.0, 1], NORTH),
        lon=("lon", [0.0, 1, 2], EAST),
        v=("time lat lon", degrees, {"standard_name": "wind_to_direction", "units": "degrees"}),
    )
    with open("p.scout", "w") as program:
        program.write("where (time > 2001-01-02) field late = v;")
    mean = np.exp(1j * np.radians(degrees[2:])).mean(0)
    found = [
        evaluate(file, f"{f}(late, along: time)", "--program", "p.scout") for f in ("mean", "std")
    ]
    np.testing.assert_allclose(found[0], np.angle(mean, deg=True) % 360)
    np.testing.assert_allclose(found[1], np.degrees(np.sqrt(-2 * np.log(abs(mean)))))


def test_data_is_not_taken_for_a_program():
    assert "no program" in refusal("stats", COADS, "--var", "SST", "--program", COADS)
