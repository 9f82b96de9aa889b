"""Trends and breaks: how often noise passes for one, and what they find."""

import numpy as np
import pytest
import xarray as xr
from program import answer, call, real_data, refusal, write
from scipy import stats

CELLS = 3000
MONTHS = (np.arange(120) + 0.5) / 12
YEARS = np.arange(32) + 0.5
CHOICE = np.random.default_rng(0)
DATES = {
    "yearly": YEARS,
    "monthly": MONTHS,
    "with gaps": np.sort(CHOICE.choice((np.arange(180) + 0.5) / 12, 120, replace=False)),
    "uneven": np.cumsum(CHOICE.uniform(0.1, 1.9, 130)) / 12,
}


def noise(years, memory, cells=CELLS, seed=1):
    """Of variance 1. A value keeps `memory` of the one a usual step before."""
    values = np.random.default_rng(seed).normal(size=(len(years), cells))
    for n, kept in enumerate(memory ** (np.diff(years) / np.median(np.diff(years))), 1):
        values[n] = kept * values[n - 1] + np.sqrt(1 - kept**2) * values[n]
    return values


def seasons(years):
    return (8 * np.cos(2 * np.pi * years) + 3 * np.sin(4 * np.pi * years))[:, None]


def fitted(subcommand, years, values, *options):
    time = ("time", 365 * years, {"units": "days since 2000-01-01", "calendar": "noleap"})
    write("series.nc", time=time, v=("time x", values.astype("f4")))
    answer(subcommand, "series.nc", "--var", "v", *options, "--out", "fit.nc")
    return xr.load_dataset("fit.nc")


@pytest.mark.parametrize("subcommand", ["trend", "breaks"])
@pytest.mark.parametrize("memory", [0, 0.4, 0.7])
@pytest.mark.parametrize("dates", DATES)
def test_one_cell_in_twenty_of_noise_is_significant(subcommand, memory, dates):
    years = DATES[dates]
    values = noise(years, memory) + seasons(years)
    if subcommand == "breaks":
        values += 0.3 * years[:, None]
    if dates == "with gaps":
        values[np.random.default_rng(2).random(values.shape) < 0.1] = np.nan
    least = 0.03 if subcommand == "trend" else 0.02
    assert least < (fitted(subcommand, years, values).p < 0.05).mean() < 0.075


@pytest.mark.parametrize("subcommand", ["trend", "breaks"])
def test_clouds_pass_for_no_change(subcommand):
    clouds = np.random.default_rng(3).random((len(MONTHS), CELLS)) < 0.05
    values = noise(MONTHS, 0.4) + seasons(MONTHS) - 15 * clouds
    assert (fitted(subcommand, MONTHS, values).p < 0.05).mean() < 0.1


@pytest.mark.parametrize(("years", "slope"), [(YEARS, 0.12), (MONTHS, 0.18)])
def test_a_clear_trend_is_found_and_lies_in_its_interval(years, slope):
    fit = fitted("trend", years, noise(years, 0.4) + seasons(years) + slope * years[:, None])
    assert (fit.p < 0.05).mean() > 0.8
    assert fit.slope.mean() == pytest.approx(slope, rel=0.03)
    assert 0.93 < ((fit.slope_low < slope) & (slope < fit.slope_high)).mean() < 0.97
    np.testing.assert_array_equal(fit.p < 0.05, (fit.slope_low > 0) | (fit.slope_high < 0))


def test_discoveries_are_benjamini_and_hochbergs_under_any_memory_limit():
    values = noise(YEARS, 0.3)
    values[:, :600] += 0.12 * YEARS[:, None]
    values[:, -100:] = np.nan
    fit = fitted("trend", YEARS, values)
    p = np.sort(fit.p.values[:-100])
    threshold = p[p <= 0.05 * np.arange(1, p.size + 1) / p.size].max()
    np.testing.assert_array_equal(fit.significant, (fit.p <= threshold).where(fit.p.notnull()))
    assert 300 < fit.significant[:600].sum() > 15 * fit.significant[600:].sum()
    xr.testing.assert_equal(fit, fitted("trend", YEARS, values, "--memory-limit", "1M"))


def test_the_plain_test_is_mann_and_kendalls():
    values = noise(MONTHS, 0.5, 5).astype("f4")
    fit = fitted("trend", MONTHS, values, "--test", "mann-kendall")
    for cell, own in enumerate(values.T):
        assert fit.slope[cell] == pytest.approx(stats.theilslopes(own, MONTHS)[0], rel=1e-5)
        assert fit.p[cell] == pytest.approx(stats.kendalltau(MONTHS, own)[1], abs=0.003)


@pytest.mark.parametrize("order", [1, -1])
def test_a_clear_step_is_dated_and_measured(order):
    step = -5.0 * (MONTHS > 6.25)[:, None]
    values = noise(MONTHS, 0.4, 500) + seasons(MONTHS) + 0.2 * MONTHS[:, None] + step
    fit = fitted("breaks", MONTHS[::order], values[::order])
    assert (abs(fit.year - 2006.25) < 0.2).mean() > 0.97
    assert (fit.p < 0.05).mean() > 0.97
    assert fit.change.mean() == pytest.approx(-5, rel=0.04)


def test_a_harvest_is_no_break():
    years = (np.arange(360) + 0.5) / 36
    values = noise(years, 0.8, 300) / 10
    for cell, end in enumerate(np.random.default_rng(4).integers(60, 300, 300)):
        values[end - 12 : end, cell] += np.linspace(0, 1.2, 12)
    assert (fitted("breaks", years, values).p < 0.05).mean() < 0.15


def test_what_cannot_be_tested_is_missing():
    values = np.hstack(
        [np.full((120, 1), 0.3), seasons(MONTHS), noise(MONTHS, 0, 2), MONTHS[:, None]]
    )
    values[4:, 2] = values[:, 3] = np.nan
    trend, breaks = (fitted(name, MONTHS, values) for name in ("trend", "breaks"))
    np.testing.assert_array_equal(trend.p, [np.nan] * 4 + [0])
    np.testing.assert_allclose(trend.slope[[0, 1, 3, 4]], [0, 0, np.nan, 1], atol=1e-5)
    assert breaks.to_array().isnull().all()
    words = ["series.nc", "--var", "v", "--out", "fit.nc"]
    assert "frame" in refusal("breaks", words, "--at", "time=0")
    assert "shorter than two years" in call("trend", words, "--at", "time=0:17").stderr


def whitened(columns, years, memory):
    kept = memory ** (np.diff(years) / np.median(np.diff(years)))[:, None]
    return np.vstack([columns[:1], (columns[1:] - kept * columns[:-1]) / np.sqrt(1 - kept**2)])


def by_regression(years, values):
    """The slope less the seasons with its t, and the lasting step that fits best with its date, by
    least squares with the memory of the residuals."""
    years, values = years[np.isfinite(values)], values[np.isfinite(values)]
    waves = [f(2 * np.pi * k * years) for k in range(1, 7) for f in (np.cos, np.sin)]
    design = np.column_stack([np.ones_like(years), years - years.mean(), *waves])
    weights = np.linalg.lstsq(design, values, rcond=None)[0]
    rest = values - design @ weights
    slope = stats.theilslopes(values - design[:, 2:] @ weights[2:], years)[0]
    memory = max(0, np.corrcoef(rest[1:], rest[:-1])[0, 1])
    fits = []
    for first in [0, *range(len(years) // 20, len(years) - len(years) // 20)]:
        step = np.arange(len(years)) >= (first or len(years))
        white = whitened(np.column_stack([design, step, values]), years, memory)
        own = np.linalg.lstsq(white[:, :-1], white[:, -1], rcond=None)[0]
        squares = ((white[:, -1] - white[:, :-1] @ own) ** 2).sum()
        plain = np.linalg.lstsq(np.column_stack([design, step]), values, rcond=None)[0]
        if first > 0 and plain[-1] / own[-1] > 0.5:
            fits.append((squares, years[first], own[-1]))
        if first == 0:
            error = np.sqrt(squares / (len(years) - 14) / (white[:, 1] ** 2).sum())
    return slope, slope / error, *min(fits)[1:]


@pytest.mark.parametrize(
    ("name", "variable"),
    [("kilimanjaro_gimms_1981_2013", "ndvi"), ("Unevenly_spaced_time_series", "LAI")],
)
def test_real_series_agree_with_a_regression(name, variable):
    path = real_data(f"ndvi/{name}.nc")
    answer("trend", path, "--var", variable, "--out", "trend.nc")
    answer("breaks", path, "--var", variable, "--out", "breaks.nc")
    trend, breaks, data = (xr.load_dataset(own) for own in ("trend.nc", "breaks.nc", path))
    days = (data.time - data.time[0]) / np.timedelta64(1, "D")
    years = (data.time.dt.year[0] + (data.time.dt.dayofyear[0] - 1 + days) / 365.25).values
    values = data[variable].values.reshape(len(years), -1).astype(float)
    tested = np.flatnonzero(np.isfinite(breaks.p.values.ravel()))
    cells = tested[:: len(tested) // 12]
    slope, t, year, change = np.array([by_regression(years, values[:, c]) for c in cells]).T
    ours = {key: own.values.ravel()[cells] for key, own in trend.items() if own.ndim == 2}
    margin = ours["slope_high"] - ours["slope"]
    assert (abs(ours["slope"] - slope) < 0.3 * margin).all()
    # The regression keeps the spikes.
    assert np.isclose(1.96 * ours["slope"] / margin, t, rtol=0.35, atol=0.5).mean() > 0.9
    sure = breaks.p.values.ravel()[cells] < 0.01
    same = abs(breaks.year.values.ravel()[cells] - year) < 0.3
    assert same.mean() >= 0.5 and same[sure].sum() >= 0.75 * sure.sum()
    np.testing.assert_allclose(breaks.change.values.ravel()[cells][same], change[same], rtol=0.3)
