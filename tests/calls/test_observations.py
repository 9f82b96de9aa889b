"""Tables of points: CSV as people save it, CF's discrete sampling geometries, and Argo."""

import csv
from pathlib import Path

import gsw
import netCDF4
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose
from program import EAST, LEVITUS, NORTH, answer, evaluate, real_data, refusal, write

LON, LAT, DEPTH, TEMP = [-30.5, -31.25, 12.0], [45.125, -10.5, 0.0], [5, 100, 1500], [18.5, 12, 3]
DATES = ["2020-01-02T06:30:00", "2020-01-02T18:00:00", "2020-03-25T00:00:00"]


def points(path, name):
    """What `eval` writes to a table, by column."""
    answer("eval", path, "--expr", name, "--out", "points.csv")
    with open("points.csv", encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    rows = [row for row in rows if row[-1]]
    columns = [list(column) for column in zip(*rows, strict=True)]
    assert header[-3:] == ["depth", "time", "result"]
    lon, lat, depth, value = ([float(v) for v in columns[n]] for n in (-5, -4, -3, -1))
    return lon, lat, depth, columns[-2], value


def check(path, name="temp"):
    assert points(path, name) == (LON, LAT, DEPTH, DATES, TEMP)


TABLES = {
    "plain": """lon,lat,depth,time,temp
-30.5,45.125,5,2020-01-02T06:30:00Z,18.5
-31.25,-10.5,100,2020-01-02T19:00+01:00,12
12,0,1500,2020-03-25,3
""",
    "german": """Stationen mit lat, lon;;;;;;

Station;Longitude (°E);Latitude (°N);Tiefe [m];Datum;Uhrzeit;temp (°C)
A;-30,5;45,125;5;02.01.2020;06:30;18,5
;;;;;;
B;-31,25;-10,5;100;02.01.2020;18:00;12
3;12;0;1.500;25.03.2020;00:00;3
Total;-49,75;34,625;1.605;;;33,5
Ende der Liste;;;;;;
""",
    "american": """LONG_W\tLAT\tDepth_m\tDate\ttemp
30.5\t45.125\t5\t1/2/20 6:30 AM\t18.5
31.25\t-10.5\t100\t1/2/20 6:00 PM\t12
-12\t0\t1,500\t3/25/20 12:00 AM\t3
""",
    "units row": """time,latitude,longitude,z,temp
UTC,degrees_north,degrees_east,km,Deg C
2 Jan 2020 06:30,45°07'30"N,30°30'W,-0.005,18.5
"January 2, 2020 18:00",10 30 S,31.25 W,-0.1,12
25-MAR-20,0N,12E,-1.5,3
""",
    "parts": """# a cruise
# year month day hour minute lon lat depth temp
2020 1 2  6 30  -30.5 45.125    5 18.5
2020 1 2 18  0 -31.25  -10.5  100   12
2020 3 25 0  0     12      0 1500    3
""",
    "digits": """,DATE,TIME,Lng,Lat,DEPTH,temp
0,20200102,630,-30.5,45.125,5,18.5
1,20200102,1800,-31.25,-10.5,100,12
2,20200325,0,12,0,1500,3
""",
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_table_gives_the_same_points_however_it_is_saved(name, encoding):
    Path("ctd.csv").write_text(TABLES[name], encoding=encoding, newline="\r\n")
    check("ctd.csv")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,2,01/02/2020,3", 'line 2, column date: "01/02/2020" may have its day or its month'),
        ("1,2,2020-02-30,3", '"2020-02-30" is not a date'),
        ("1,120,2020-02-03,3", '"120" is not a latitude'),
        ("1,2,2020-02-03,3\n1,2,2020-02-03,3x", 'line 3, column t: "3x" is not a number'),
        ("1,2,2020-02-03,3,4", "line 2 has 5 cells instead of 4"),
    ],
)
def test_a_doubtful_cell_is_named(row, cause):
    Path("ctd.csv").write_text(f"lon,lat,date,t\n{row}\n")
    assert cause in refusal("info", "ctd.csv")


@pytest.mark.parametrize("name", ["ctd.t", "ctd.data"])
def test_a_table_without_positions_says_what_it_lacks(name):
    Path("ctd.csv").write_text("east,north,t\n1,2,3\n4,5,6\n")
    words = ["--input", "ctd=ctd.csv", "--var", f"regrid(TEMP, like: {name})"]
    assert "needs a column named longitude, lon" in refusal("stats", LEVITUS, words)


def test_the_header_can_say_that_days_come_first():
    Path("ctd.csv").write_text("lon,lat,depth,date (dd/mm/yyyy),t\n1,2,3,01/02/2020,3\n")
    assert points("ctd.csv", "t")[3] == ["2020-02-01T00:00:00"]


def test_tables_of_other_points_are_joined():
    header, *rows = TABLES["plain"].splitlines()
    Path("a.csv").write_text(f"{header}\n{rows[0]}\n{rows[1]}\n")
    Path("b.csv").write_text("temp,lat,lon,depth (km),time\n3,0,12,1.5,2020-03-25\n")
    Path("c.csv").write_text("temp,lat,lon\n3,0,12\n")
    check(["a.csv", "b.csv"])
    assert "c.csv: it has no depth" in refusal("info", "a.csv", "c.csv")


def test_results_read_back_as_points():
    Path("ctd.csv").write_text(TABLES["german"])
    for out in ("a.nc", "a.csv"):
        answer("eval", "ctd.csv", "--expr", "temp + 0", "--out", out)
        check(out, "result")
    assert list(xr.open_dataset("a.nc").time.values) == [np.datetime64(d, "ns") for d in DATES]


HOURS = np.array([30.5, 42, 84 * 24])
WHEN = {"units": "hours since 2020-01-01", "standard_name": "time"}
DOWN = {"units": "m", "positive": "down", "axis": "Z"}
PLACED = {"coordinates": "t x y d"}


def feature_files():
    x, y, d, v = (np.array(a, float) for a in (LON, LAT, DEPTH, TEMP))

    def on(place, when, level, value):
        return {
            "x": (*place(x), EAST),
            "y": (*place(y), NORTH),
            "t": (*when(HOURS), WHEN),
            "d": (*level(d), DOWN),
            "temp": (*value(v), PLACED),
        }

    def along(name):
        return lambda a: (name, a)

    def padded(dimensions):
        def pad(a):
            full = np.full((3, *[2] * (len(dimensions.split()) - 1)), np.nan)
            full.reshape(3, -1)[:, 0] = a
            return dimensions, full

        return pad

    each, obs = along("profile"), along("obs")
    counts = {"n": ("profile", np.ones(3, "i4"), {"sample_dimension": "obs"})}

    def backwards(a):
        return "station", a[::-1]

    index = (np.array([2, 1, 0], "i4"), {"instance_dimension": "station"})
    cube = padded("trajectory profile z")
    return {
        "point": on(*[along("row")] * 4),
        "trajectory": on(*[padded("trajectory obs")] * 4),
        "profile incomplete": on(each, each, padded("profile z"), padded("profile z")),
        "profile contiguous": on(each, each, obs, obs) | counts,
        "timeSeries indexed": on(backwards, obs, backwards, obs) | {"i": ("obs", *index)},
        "timeSeriesProfile ragged": on(backwards, each, obs, obs)
        | counts
        | {"i": ("profile", *index)},
        "trajectoryProfile": on(*[padded("trajectory profile")] * 2, cube, cube),
    }


@pytest.mark.parametrize("name", feature_files())
def test_every_sampling_geometry_gives_the_same_points(name):
    write("dsg.nc", {"featureType": name.split()[0]}, **feature_files()[name])
    check("dsg.nc")
    answer("eval", "dsg.nc", "--expr", "temp", "--out", "again.nc")
    check("again.nc", "result")


def test_orthogonal_series_and_a_single_station_are_placed():
    for place, values in (("station", [[1.0, 2]]), ("", [1.0, 2])):
        one = [7.0] if place else 7.0
        write(
            "dsg.nc",
            {"featureType": "timeSeries"},
            time=("time", [0.0, 24], WHEN),
            lon=(place, one, EAST),
            lat=(place, one, NORTH),
            alt=(place, one, {"units": "m", "standard_name": "height"}),
            temp=(place + " time", values),
        )
        total = "temp + `temp:longitude` + 10 * `temp:depth` + `temp:time`"
        assert_allclose(evaluate("dsg.nc", total).ravel(), [-62, -37])


def letters(*rows):
    return np.array([list(row) for row in rows], "S1")


def test_argo_takes_adjusted_values_by_mode_and_honours_flags():
    both, one = "N_PROF N_LEVELS", "N_PROF"
    pres, temp = np.tile([10.0, 500, 2000], (5, 1)), np.tile([20.0, 10, 3], (5, 1))
    write(
        "argo.nc",
        DATA_MODE=(one, letters("RADDD")[0]),
        JULD=(one, np.arange(5.0), {"units": "days since 1950-01-01 00:00:00 UTC"}),
        JULD_QC=(one, letters("11141")[0]),
        LONGITUDE=(one, np.arange(5.0), EAST),
        LATITUDE=(one, np.full(5, 60.0), NORTH),
        POSITION_QC=(one, letters("18114")[0]),
        PRES=(both, pres, {"units": "decibar"}),
        PRES_QC=(both, letters(*["111"] * 5)),
        PRES_ADJUSTED=(both, pres + 5, {"units": "decibar"}),
        PRES_ADJUSTED_QC=(both, letters("444", "111", "141", "111", "111")),
        TEMP=(both, temp, {"units": "degree_Celsius"}),
        TEMP_QC=(both, letters("123", "444", "111", "111", "111")),
        TEMP_ADJUSTED=(both, temp + 1, {"units": "degree_Celsius"}),
        TEMP_ADJUSTED_QC=(both, letters("   ", "158", "411", "111", "111")),
    )
    gap = np.nan
    expected = [[20, 10, gap], [21, 11, 4], [gap, gap, 4], [gap] * 3, [gap] * 3]
    assert_allclose(evaluate("argo.nc", "TEMP"), expected)
    assert_allclose(evaluate("argo.nc", "TEMP_RAW"), temp)
    assert_allclose(evaluate("argo.nc", "TEMP_QC")[0], [1, 2, 3])
    depth = evaluate("argo.nc", "`TEMP:depth`")
    assert_allclose(depth[:2], -gsw.z_from_p(pres[:2] + [[0], [5]], 60), atol=0.05)


def test_a_real_float_agrees_with_gsw():
    path = real_data("ocean/2902696_prof.nc")
    with netCDF4.Dataset(path) as data:
        assert set(data["DATA_MODE"][:].tobytes()) <= set(b"AD")
        names = [name + "_ADJUSTED" for name in ("PSAL", "TEMP", "PRES")]
        good = np.all([np.isin(data[n + "_QC"][:].data, [b"1", b"2"]) for n in names], axis=0)
        s, t, p = (np.where(good, data[name][:].data, np.nan) for name in names)
    theta = gsw.pt0_from_t(gsw.SR_from_SP(s), t, p)
    assert_allclose(evaluate(path, "potential_temperature(PSAL, TEMP)"), theta, atol=0.003)


def test_the_cycles_of_a_float_are_joined():
    path = real_data("ocean/2902696_prof.nc")
    with xr.open_dataset(path, decode_cf=False) as data:
        kept = data.drop_dims("N_HISTORY")
        kept.encoding = {}
        for name, profiles, levels in (("a.nc", slice(2), 60), ("b.nc", slice(2, 5), 90)):
            with netCDF4.Dataset(name, "w") as out:
                part = kept.isel(N_PROF=profiles, N_LEVELS=slice(levels))
                for dimension, size in part.sizes.items():
                    out.createDimension(dimension, size)
                for key, own in part.variables.items():
                    fill = own.attrs.pop("_FillValue", None)
                    made = out.createVariable(key, own.dtype, own.dims, fill_value=fill)
                    made.setncatts(own.attrs)
                    made[:] = own.values
    text = "potential_temperature(PSAL, TEMP) + `TEMP:longitude`"
    expected = evaluate(path, text)[:5, :90]
    expected[:2, 60:] = np.nan
    assert_allclose(evaluate(["a.nc", "b.nc"], text), expected)
