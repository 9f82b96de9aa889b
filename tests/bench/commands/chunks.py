"""The usual reductions of deflated NetCDF-4, beside CDO, NCO and xarray.

The file is a monthly temperature at half a degree, with land, and noise in all its digits. As in
CMIP, each month is a chunk that is shuffled and deflated. The answers come from NumPy.
"""

import floors
import netCDF4
import numpy as np
from harness import CORES, case

ROWS, COLUMNS, FILL = 360, 720, np.float32(1e20)
LAT = (np.arange(ROWS) + 0.5) * 180 / ROWS - 90
LON = (np.arange(COLUMNS) + 0.5) * 360 / COLUMNS
AREA = np.cos(np.radians(LAT))[:, None]
LAND = np.sin(np.radians(3 * LON)) * np.cos(np.radians(4 * LAT))[:, None] > 0.3


def years(bench):
    return bench.scaled(30)


def year_of_data(year):
    """Twelve planes, with NaN on land."""
    season = np.cos(np.arange(12) * np.pi / 6)[:, None, None] * LAT[:, None] / 15
    noise = np.random.default_rng(year).standard_normal((12, ROWS, COLUMNS), np.float32)
    values = (28 * AREA**2 + season).astype(np.float32) + noise / 4
    values[:, LAND] = np.nan
    return values


def each_year(bench):
    return (year_of_data(year).astype(float) for year in range(years(bench)))


def add_grid(data, lat, lon):
    for name, units, values in ("lat", "degrees_north", lat), ("lon", "degrees_east", lon):
        data.createDimension(name, values.size)
        data.createVariable(name, "f8", name).units = units
        data[name][:] = values


def series(bench, name="monthly.nc", chunk=(1, ROWS, COLUMNS), kind="f4", **storage):
    def make(path):
        with netCDF4.Dataset(path, "w") as data:
            add_grid(data, LAT, LON)
            data.createDimension("time", None)
            time = data.createVariable("time", "f8", "time")
            time.setncatts({"units": "days since 1850-01-01", "calendar": "360_day"})
            time[:] = 15 + 30 * np.arange(12 * years(bench))
            options = {"zlib": True, "complevel": 1, "chunksizes": chunk, "fill_value": FILL}
            tos = data.createVariable("tos", kind, ("time", "lat", "lon"), **options, **storage)
            tos.units = "degC"
            tos.set_var_chunk_cache(8 * chunk[0] * ROWS * COLUMNS, 100003)
            for year in range(years(bench)):
                tos[12 * year : 12 * year + 12] = np.nan_to_num(year_of_data(year), nan=FILL)

    return bench.file(name, make)


def check(path, expected, name="result"):
    with netCDF4.Dataset(path) as data:
        values = np.ma.filled(data[name][:].astype(float), np.nan)
    np.testing.assert_allclose(values.squeeze(), expected, rtol=1e-5, atol=1e-5)


def mean_of_present(values, axis, weights=1):
    with np.errstate(invalid="ignore"):
        return np.nansum(values * weights, axis) / (~np.isnan(values) * weights).sum(axis)


def time_cdo(bench, *words):
    """Its threads slow some operators down, so it is timed without them too."""
    for threads in sorted({1, CORES}):
        bench.peer(f"cdo -P {threads}", "cdo", "-s", "-O", "-P", threads, *words, "peer.nc")


def compare(bench, path, expression, expected, cdo, xarray, nco=None, inputs=()):
    bench.sounder("eval", path, *inputs, "--expr", expression, "--out", "own.nc")
    check("own.nc", expected)
    time_cdo(bench, cdo, path)
    if nco:
        bench.peer("nco", *nco, "-O", "-t", CORES, path, "peer.nc")
    # A year to a task is faster than the file's own chunks, and than no dask.
    with netCDF4.Dataset(path) as data:
        steps, rows, _ = data["tos"].chunking()
    tasks = {"time": max(steps, 12), "lat": rows}
    script = f"tos = xarray.open_dataset('{path}', chunks={tasks}).tos\n"
    script += f"({xarray}).compute().to_netcdf('peer.nc')"
    bench.python_peer("xarray with flox", "xarray, flox, dask, numpy", script)
    bench.floor(floors.inflating_variable(path, "tos"))


def compare_time_means(bench, path, nco=None):
    expected = sum(year.mean(0) for year in each_year(bench)) / years(bench)
    compare(bench, path, "mean(tos, along: time)", expected, "timmean", "tos.mean('time')", nco)


@case
def time_mean(bench):
    compare_time_means(bench, series(bench), ["ncra"])


@case
def zonal_mean(bench):
    expected = np.concatenate([mean_of_present(year, 2) for year in each_year(bench)])
    calls = "zonmean", "tos.mean('lon')", ["ncwa", "-a", "lon"]
    compare(bench, series(bench), "average(tos, along: x)", expected, *calls)


@case
def area_mean(bench):
    expected = np.concatenate([mean_of_present(year, (1, 2), AREA) for year in each_year(bench)])
    xarray = "tos.weighted(numpy.cos(numpy.radians(tos.lat))).mean(['lat', 'lon'])"
    compare(bench, series(bench), "average(tos)", expected, "fldmean", xarray)


@case
def climatology(bench):
    expected = sum(each_year(bench)) / years(bench)
    calls = "ymonmean", "tos.groupby('time.month').mean()"
    compare(bench, series(bench), "mean(tos, by: month)", expected, *calls)


@case
def regrid(bench):
    """Conservatively to 2°. xarray has no regridding, but can average blocks by area."""

    def make_target(path):
        with netCDF4.Dataset(path, "w") as data:
            add_grid(data, LAT.reshape(-1, 4).mean(1), LON.reshape(-1, 4).mean(1))
            data.createVariable("f", "f4", ("lat", "lon"))[:] = 0

    target = bench.file("two_degrees.nc", make_target)
    blocks, area = (12, ROWS // 4, 4, COLUMNS // 4, 4), AREA.reshape(-1, 4, 1, 1)
    means = [mean_of_present(year.reshape(blocks), (2, 4), area) for year in each_year(bench)]
    area = "numpy.cos(numpy.radians(tos.lat)).astype('f4')"
    total = "coarsen(lat=4, lon=4).sum()"
    calls = f"remapcon,{target}", f"(tos * {area}).{total} / (tos.notnull() * {area}).{total}"
    expression, inputs = "regrid(tos, like: g.f)", ["--input", f"g={target}"]
    compare(bench, series(bench), expression, np.concatenate(means), *calls, inputs=inputs)


def along_time(bench):
    """The same values in chunks that each hold all months of a small square."""
    return series(bench, "along_time.nc", (12 * years(bench), 24, 24))


@case
def time_mean_along_time(bench):
    """NCO is left out: it reads month by month, which takes minutes from such chunks."""
    compare_time_means(bench, along_time(bench))


def time_stats(bench, path, label="sounder"):
    answer = bench.sounder("stats", path, "--var", "tos", label=label).answer
    expected = np.mean([np.nanmean(year) for year in each_year(bench)])
    np.testing.assert_allclose(answer["mean"], expected, rtol=1e-9)
    assert answer["count"] == 12 * years(bench) * np.count_nonzero(~LAND)


@case
def stats_along_time(bench):
    path = along_time(bench)
    time_stats(bench, path)
    script = f"""
tos = netCDF4.Dataset('{path}')['tos']
tos.set_auto_mask(False)
for row in range(0, {ROWS}, 24):
    for column in range(0, {COLUMNS}, 24):
        tos[:, row : row + 24, column : column + 24]
"""
    bench.python_peer("netCDF4-python, only reading", "netCDF4", script)
    bench.floor(floors.inflating_variable(path, "tos"))


@case
def storage(bench):
    """Checksums and the byte order should cost little."""
    time_stats(bench, series(bench))
    time_stats(bench, series(bench, "checked.nc", fletcher32=True), "with Fletcher32")
    time_stats(bench, series(bench, "big.nc", kind=">f4", endian="big"), "big-endian")
    bench.floor(floors.inflating_variable(series(bench), "tos"))


@case
def compress(bench):
    """Inflates, and deflates again."""
    path = series(bench)
    bench.sounder("eval", path, "--expr", "tos", "--out", "own.nc", "--compress")
    with netCDF4.Dataset("own.nc") as data:
        for year in range(years(bench)):
            values = np.ma.filled(data["result"][12 * year : 12 * year + 12], np.nan)
            np.testing.assert_array_equal(values, year_of_data(year))
    time_cdo(bench, "-f", "nc4", "-z", "zip_1", "copy", path)
    bench.floor(floors.inflating_variable(path, "tos"))
