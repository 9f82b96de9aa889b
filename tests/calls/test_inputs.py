"""Several data sets in one call: their names, their axes, and selections that reach across them."""

import csv
import json

import netCDF4
import numpy as np
import ocean
import pytest
import xarray as xr
from osgeo import gdal
from program import EAST, NORTH, answer, evaluate, refusal, stats, write

TEMP, SALT = ocean.fields()
FINE_LON = np.arange(-178.0, 180, 4)
FINE_LAT = np.arange(88.0, -90, -4)
FINE_DEPTH = np.array([0.0, -0.02, -0.09, -0.5])
HOURS = np.array([-24.0, 0, 12, 24, 48])


def write_other(path="other.nc"):
    """Another model: other cells, longitudes from -180, heights in km, hours of 365-day years."""
    random = np.random.default_rng(3)
    shape = (len(HOURS), len(FINE_DEPTH), len(FINE_LAT), len(FINE_LON))
    theta = random.uniform(274, 300, shape).astype("f4")
    salinity = random.uniform(34, 36, shape).astype("f4")
    write(
        path,
        time=("time", HOURS, {"units": "hours since 2000-01-01", "calendar": "noleap"}),
        lev=("lev", FINE_DEPTH, {"units": "km", "positive": "up"}),
        lat=("lat", FINE_LAT, NORTH),
        lon=("lon", FINE_LON, EAST),
        thetao=("time lev lat lon", theta, {"units": "K"}),
        so=("time lev lat lon", salinity, {"units": "psu"}),
    )
    return theta, salinity


def selected(*words):
    """The rows of `select --stats`, by selection and field."""
    answer("select", *words, "--stats", "s.csv")
    with open("s.csv", encoding="utf-8-sig") as table:
        return {(row["selection"], row["field"]): row for row in csv.DictReader(table)}


@pytest.fixture
def both():
    write_other()
    return [ocean.write_ocean("a.nc"), "--input", "b=other.nc"]


def test_runs_on_one_grid_share_their_axes():
    ocean.write_ocean("b.nc", seed=2)
    files = [ocean.write_ocean("a.nc"), "--input", "b=b.nc"]
    np.testing.assert_array_equal(evaluate(files, "b.temp - temp"), ocean.fields(2)[0] - TEMP)
    assert [axis["name"] for axis in answer("info", files)["axes"]] == [
        axis["name"] for axis in answer("info", "a.nc")["axes"]
    ]
    for cut in (["--at", "b.time=1"], ["--sel", "main.time=2000-01-02"]):
        assert "share the axis" in refusal("stats", files, "--var", "temp", cut)
    named = ["--input", "old=a.nc", "--input", "new=b.nc"]
    assert stats(named, "new.temp - old.temp", "--at", "time=1") == stats(
        files, "b.temp - main.temp", "--at", "time=1"
    )


@pytest.mark.parametrize("change", [{"roll": 3}, {"flips": "lat"}, {"flips": "depth"}])
def test_axes_of_one_name_and_size_are_not_taken_for_one(change):
    ocean.write_ocean("b.nc", **change)
    files = [ocean.write_ocean("a.nc"), "--input", "b=b.nc"]
    assert "regrid(" in refusal("stats", files, "--var", "b.temp - temp")
    same = stats(files, "regrid(b.temp, like: temp) - temp")
    assert max(-same["min"], same["max"]) < 1e-4


def test_bare_axes_at_different_places_stay_apart():
    for name, east in (("u", 0.5), ("v", 0.0)):
        lon, lat = np.meshgrid(np.arange(4.0) + east, np.arange(3.0))
        write(
            name + ".nc",
            lon=("Y X", lon + 0.1 * lat, EAST),
            lat=("Y X", lat, NORTH),
            flow=("Y X", lon, {"coordinates": "lon lat"}),
        )
    files = ["u.nc", "--input", "v=v.nc"]
    assert {axis["name"] for axis in answer("info", files)["axes"]} == {"X", "Y", "v.X", "v.Y"}
    assert "regrid(" in refusal("stats", files, "--var", "flow - v.flow")


def test_an_added_data_set_is_written_as_if_it_were_alone(both):
    answer("eval", both, "--expr", "b.so", "--out", "added.nc")
    answer("eval", "other.nc", "--expr", "so", "--out", "alone.nc")
    added, alone = xr.load_dataset("added.nc"), xr.load_dataset("alone.nc")
    xr.testing.assert_equal(added, alone)
    assert added.result.units == "psu"
    assert stats(both, "b.so", "--weight", "volume") == stats(
        "other.nc", "so", "--weight", "volume"
    )


def test_corrections_go_to_the_data_set_that_they_name(both):
    kinds = answer("info", both, "--kind", "b.thetao=in-situ")["variables"]
    assert {own["name"]: own["kind"] for own in kinds}["b.thetao"] == "in-situ"
    assert "nothing" in refusal("info", both, "--kind", "b.nothing=in-situ")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--input", "other.nc"], "NAME=FILE"),
        (["--input", "2b=other.nc"], "can't name a data set"),
        (["--input", "main=other.nc"], "own files"),
        (["--input", "b=absent.nc"], "absent.nc"),
    ],
)
def test_a_wrong_input_is_named(both, words, cause):
    assert cause in refusal("info", "a.nc", words)


def test_no_output_replaces_an_added_input(both):
    assert "replace an input" in refusal("eval", both, "--expr", "temp", "--out", "other.nc")


def test_conditions_on_place_and_date_hold_on_every_grid(both):
    condition = "300 < lon < 380 && lat > 10 && depth <= 100 && time >= 2000-01-02"
    rows = selected(both, "--do", f"select({condition})", "--vars", "temp,b.so")
    lon = ((FINE_LON > -60) & (FINE_LON < 20)).sum()
    expected = lon * (FINE_LAT > 10).sum() * (FINE_DEPTH >= -0.1).sum() * (HOURS >= 24).sum()
    assert int(rows["Selection 1", "b.so"]["count"]) == expected
    assert stats(both, "b.so", "--where", condition)["count"] == expected
    assert stats(both, "count(b.so)", "--where", condition)["mean"] == expected


def test_z_is_that_of_the_fields_beside_it(both):
    found = stats(both, "mean(temp * 0 + z) + max(b.so * 0 + z)")
    assert found["mean"] == pytest.approx(np.nanmean(TEMP * 0 + ocean.DEPTHS[:, None, None]))


def test_a_lasso_on_temperature_and_salinity_takes_the_other_sets_own(both):
    theta, salinity = write_other()
    lasso = 'lasso(salt, temp, "34.5,5 35.5,5 35.5,15 34.5,15")'
    rows = selected(both, "--do", lasso, "--vars", "b.so")
    celsius = theta - np.float32(273.15)
    inside = (salinity >= 34.5) & (salinity < 35.5) & (celsius >= 5) & (celsius < 15)
    assert int(rows["Selection 1", "b.so"]["count"]) == inside.sum()


@pytest.mark.parametrize(
    "lasso",
    ['lasso(salt, temp, "34.5,5 35.5,5 35.5,15")', 'lasso(lon, lat, "300,0 380,0 380,50")'],
)
def test_a_selections_name_holds_beside_a_field_of_another_grid(both, lasso):
    count = int(selected(both, "--do", lasso, "--vars", "b.so")["Selection 1", "b.so"]["count"])
    words = [*both, "--do", lasso]
    assert stats(words, "b.so", "--where", "`Selection 1`")["count"] == count > 0
    assert stats(words, "`Selection 1` ? b.so : null")["count"] == count
    assert stats(words, "sum((b.so > 0) * `Selection 1`)")["mean"] == count
    everything = stats(both, "b.so")["count"]
    assert stats(words, "not `Selection 1` ? b.so : null")["count"] == everything - count
    # Reduced by itself, it stays on its own grid.
    own = stats(words, "sum(`Selection 1`)")["mean"]
    assert stats(words, "sum(`Selection 1`) + 0 * b.so")["max"] == own


def test_on_one_grid_a_selection_is_the_same_cells_until_it_is_applied():
    ocean.write_ocean("b.nc", seed=2)
    files = [ocean.write_ocean("a.nc"), "--input", "b=b.nc"]
    steps = ['lasso(salt, temp, "34,5 35,5 35,15 34,15")', "apply-selection(b)"]
    rows = selected(files, [w for step in steps for w in ("--do", step)], "--vars", "b.temp")

    def count(temp, salt):
        return ((salt > 34) & (salt < 35) & (temp > 5) & (temp < 15)).sum()

    assert count(TEMP, SALT) != count(*ocean.fields(2))
    assert int(rows["Selection 1", "b.temp"]["count"]) == count(TEMP, SALT)
    assert int(rows["Selection 1 in b", "b.temp"]["count"]) == count(*ocean.fields(2))


def test_definitions_and_selections_are_evaluated_after_what_they_use():
    with open("p.scout", "w") as program:
        program.write("field warmth = temp * 2;")
    steps = [
        "add-field(more, warmth + 1)",
        "select(more > 21)",
        "add-field(salty, `Selection 1` ? salt : null)",
        "select(more > 31)",
        "rename-selection(Warm water)",
    ]
    words = [ocean.write_ocean("a.nc"), "--program", "p.scout"]
    words += [w for step in steps for w in ("--do", step)]
    assert stats(words, "salty")["count"] == (TEMP * 2 + 1 > 31).sum()
    np.testing.assert_array_equal(evaluate(words, "`Warm water`"), TEMP * 2 + 1 > 31)
    answer("render", words, "--out", "w.sounder")
    rows = selected("w.sounder", "--vars", "salty")
    assert int(rows["All cells", "salty"]["count"]) == (TEMP * 2 + 1 > 31).sum()


def test_a_selection_that_names_itself_is_refused():
    steps = ["--do", "select(temp > 5)", "--do", "select(`Selection 1` and y > 0)"]
    assert "name itself" in refusal("stats", ocean.write_ocean("a.nc"), "--var", "temp", steps)


def test_a_hidden_variable_stays_in_reach():
    with open("p.scout", "w") as program:
        program.write("field temp = temp + 1;")
    found = stats([ocean.write_ocean("a.nc"), "--program", "p.scout"], "temp - main.temp")
    assert found["mean"] == pytest.approx(1)


def test_an_old_workspace_keeps_a_product_apart_from_the_variable_of_its_name():
    steps = np.arange(6.0)
    write(
        "a.nc",
        time=("time", steps * 365, {"units": "days since 2000-01-01", "calendar": "noleap"}),
        v=("time y x", np.broadcast_to(3 * steps[:, None, None], (6, 2, 2)).copy()),
        trend_slope=("y x", np.full((2, 2), 7.0)),
    )
    saved = {
        "format": "sounder workspace",
        "version": 1,
        "source": {"paths": ["a.nc"]},
        "formulas": [
            {"name": "theirs", "expression": "trend_slope"},
            {"name": "ours", "expression": "trend_slope_"},
        ],
        "change": {"method": "trend", "series": {"variable": "v"}},
    }
    with open("old.sounder", "w") as file:
        json.dump(saved, file)
    rows = selected("old.sounder", "--vars", "theirs,ours")
    assert float(rows["All cells", "theirs"]["mean"]) == 7
    assert float(rows["All cells", "ours"]["mean"]) == pytest.approx(3, rel=1e-2)


def test_a_workspace_keeps_its_data_sets_and_takes_others(both):
    answer("render", both, "--var", "b.so", "--out", "w.sounder")
    before = selected("w.sounder", "--vars", "b.so")
    with netCDF4.Dataset("other.nc", "a") as data:
        data["so"][:] += 1
    after = selected("w.sounder", "--input", "b=other.nc", "--vars", "b.so")
    means = [float(rows["All cells", "b.so"]["mean"]) for rows in (before, after)]
    assert means[1] - means[0] == pytest.approx(1, abs=1e-4)
    assert "--input b=FILE" in refusal(
        "select", "w.sounder", "--input", "b=no.nc", "--stats", "s.csv"
    )


def test_fields_of_one_map_are_the_bands_of_a_geotiff():
    words = [
        "eval",
        ocean.write_ocean("a.nc"),
        "--expr",
        "temp",
        "--expr",
        "salt",
        "--out",
        "m.tif",
    ]
    assert "--at" in refusal(words)
    answer(words, "--expr", "lat + 0 * temp", "--at", "time=1", "--sel", "z=100")
    image = gdal.Open("m.tif")
    bands = [image.GetRasterBand(n) for n in (1, 2, 3)]
    assert [band.GetDescription() for band in bands] == ["temp", "salt", "result3"]
    assert [band.GetUnitType() for band in bands[:2]] == ["degC", "psu"]
    assert image.GetGeoTransform() == (0, 10, 0, 90, 0, -10)
    np.testing.assert_array_equal(bands[0].ReadAsArray(), TEMP[1, 2, ::-1])
    np.testing.assert_array_equal(bands[1].ReadAsArray(), SALT[1, 2, ::-1])


@pytest.mark.parametrize("seed", range(4))
def test_medians_are_exact(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=40_000 + seed).round(1 + 3 * (seed % 2))
    weights = random.integers(0, 4, values.size).astype(float)
    write("m.nc", v=("n", values), w=("n", weights))
    assert stats("m.nc", "v", "--median")["median"] == np.median(values)
    repeated = np.repeat(values, weights.astype(int))
    assert stats("m.nc", "v", "--median", "--weight", "w")["median"] == np.median(repeated)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("selct(temp > 1)", "select"),
        ("select", "write select(condition"),
        ("select(temp > 1", "write select("),
        ("add-view(sise)", "kind of view"),
        ("apply-selection(main)", "no selection"),
        ('lasso(salt, temp, "1,2 3")', "three whole vertices"),
    ],
)
def test_a_wrong_command_is_named(line, cause):
    assert cause in refusal("info", ocean.write_ocean("a.nc"), "--do", line)
