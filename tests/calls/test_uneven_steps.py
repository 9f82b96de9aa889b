"""Composites and lags go by time, and spectra by wavelength, not by the stored index."""

import numpy as np
import pytest
from program import EAST, NORTH, answer, read, refusal, write

MONTHS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
PLACES = {"lat": ("lat", [0.0, 1], NORTH), "lon": ("lon", [0.0, 1, 2], EAST)}
DAYS = {"units": "days since 2001-01-01", "calendar": "noleap"}


def months(values, stamp):
    edges = np.r_[0.0, np.resize(MONTHS, len(values)).cumsum()]
    times = {
        "start": {"time": ("time", edges[:-1], DAYS)},
        "counted": {
            "time": (
                "time",
                np.arange(len(values)) + 0.5,
                DAYS | {"units": "months since 2001-01-01"},
            )
        },
        "end": {
            "time": ("time", edges[1:], DAYS | {"bounds": "ends"}),
            "ends": ("time two", np.c_[edges[:-1], edges[1:]]),
        },
    }
    frames = values[:, None, None] * np.ones((2, 3))
    return write(
        "a.nc", **PLACES, **times[stamp], v=("time lat lon", frames, {"cell_methods": "time: mean"})
    )


def yearly_slope(file, *options):
    answer("trend", file, "--var", "v", "--composite", "year", *options, "--out", "t.nc")
    return read("t.nc", "slope")[0, 0]


@pytest.mark.parametrize("stamp", ["start", "counted", "end"])
def test_a_month_weighs_its_days(stamp):
    rain = np.zeros(24)
    rain[13] = 73
    assert yearly_slope(months(rain, stamp)) == pytest.approx(28 * 73 / 365)


@pytest.mark.parametrize("stamp", ["start", "counted", "end"])
def test_identical_years_have_no_trend(stamp):
    file = months(np.tile(np.arange(12.0) ** 2, 3), stamp)
    assert yearly_slope(file, "--months", "11:2") == 0
    assert yearly_slope(file, "--months", "11:2", "--by", "max") == 0
    assert "no whole year" in refusal(
        "trend", file, "--var", "v", "--composite", "year", "--at", "time=3:20", "--out", "t.nc"
    )


def echo(times, kept):
    """b repeats a three steps later."""
    a = np.random.default_rng(4).normal(size=(len(times), 2, 3))
    frames = {name: ("time lat lon", v[kept]) for name, v in (("a", a), ("b", np.roll(a, 3, 0)))}
    return write("a.nc", **PLACES, time=("time", times[kept], DAYS), **frames)


@pytest.mark.parametrize(
    "times, kept",
    [
        (np.arange(50.0), np.arange(50) % 3 != 1),
        (np.arange(50.0), np.arange(50)[::-1]),
        (np.arange(700.0), np.arange(700) % 7 < 5),
        (np.resize(MONTHS, 48).cumsum() - 15.0, np.arange(48) % 12 < 7),
        (np.arange(400.0) / 4, np.r_[:150, 230:400]),
    ],
)
def test_lags_are_in_time(times, kept):
    call = ["lags", echo(times, kept), "--ref", "a", "--along", "time", "--with", "b"]
    best = answer(*call, "--out", "p.nc")["with"]
    assert best["lag"] == 3 and best["r"] > 0.95
    assert (np.diff(read("p.nc", "time")) > 0).all()


def test_times_without_a_step_have_no_lags():
    file = echo(np.random.default_rng(0).uniform(1, 9, 40).cumsum(), slice(None))
    assert "one step apart" in refusal("lags", file, "--ref", "a", "--along", "time")


def cube(name, wavelengths, spectrum, widths=None):
    (spectrum[:, None, None] * np.ones((2, 3))).astype("<f4").tofile(name + ".img")
    lists = {"wavelength": wavelengths} | ({} if widths is None else {"fwhm": widths})
    with open(name + ".hdr", "w") as header:
        header.write(f"ENVI\nsamples = 3\nlines = 2\nbands = {len(spectrum)}\ndata type = 4\n")
        header.write("interleave = bsq\nbyte order = 0\nwavelength units = nm\n")
        header.writelines(f"{key} = {{{', '.join(map(str, v))}}}\n" for key, v in lists.items())
    return name + ".hdr"


def table(wavelengths, *spectra):
    np.savetxt(
        "e.csv", np.c_[(wavelengths, *spectra)], delimiter=",", header="wavelength,a,b", comments=""
    )
    return "e.csv"


def test_a_library_is_resampled_by_the_bands_own_widths():
    fine = np.arange(400.0, 1000)
    dips = 1 - 0.8 * np.exp(-((fine[:, None] - [500, 720]) ** 2) / 200).sum(1)
    centres, widths = np.array([500.0, 600, 700, 800]), np.array([10.0, 10, 60, 30])
    responses = np.exp(-4 * np.log(2) * ((fine - centres[:, None]) / widths[:, None]) ** 2)
    file = cube("c", centres, responses @ dips / responses.sum(1), widths)
    found = answer("unmix", file, "--endmembers", table(fine, dips, fine / 1000), "--out", "u.nc")
    assert found["rmse"] < 2e-3


def test_saved_endmembers_meet_another_cube_by_wavelength():
    first, shifted = np.arange(500.0, 900, 50), np.arange(600.0, 1000, 50)
    endmembers = table(first, first / 1000, 2 - first / 500)
    answer(
        "render",
        cube("c", first, first / 1000),
        "--endmembers",
        endmembers,
        "--var",
        "rmse",
        "--out",
        "w.sounder",
    )
    call = ["select", "w.sounder", "--vars", "rmse", "--stats", "s.csv", "--data"]
    answer(*call, cube("d", shifted, shifted / 1000))
    assert np.genfromtxt("s.csv", delimiter=",", names=True)["max"] < 1e-6
    assert "2000 to 2350 nm" in refusal(*call, cube("f", first + 1500, first / 1000))


def test_endmembers_in_other_units_need_a_scale():
    bands = np.arange(500.0, 900, 50)
    endmembers = table(bands, bands / 1000, 2 - bands / 500)
    call = ["unmix", cube("c", bands, bands * 10), "--endmembers", endmembers, "--out", "u.nc"]
    assert "--scale 1e+04" in refusal(*call)
    assert answer(*call, "--scale", "1e4")["rmse"] < 1e-3


def test_a_loss_is_never_sought_backwards_in_time():
    file = echo(np.arange(9.0), np.arange(9)[::-1])
    for search in (
        ["regions", "--rate", 0.1, "--max-size", "2,2"],
        ["paths", "--abrupt", 1, "--sameness", 0.5, "--along", "time"],
    ):
        assert "backwards" in refusal(search[0], file, "--var", "a", *search[1:])


def test_negative_weights_are_refused():
    file = echo(np.arange(9.0), slice(None))
    assert "negative" in refusal("correlate", file, "--weight", "b")
    assert "negative" in refusal("hist", file, "--x", "a", "--bins", 3, "--weight", "b")


def test_a_trend_of_directions_passes_through_north():
    years = np.arange(7.0)
    degrees = (350 + 3 * years[:, None, None] * np.ones((2, 3))) % 360
    wind = ("time lat lon", degrees, {"standard_name": "wind_from_direction"})
    file = write("a.nc", **PLACES, time=("time", 365 * years, DAYS), v=wind)
    answer("trend", file, "--var", "v", "--out", "t.nc")
    np.testing.assert_allclose(read("t.nc", "slope"), 3)
