"""Reductions of a Zarr store, beside xarray with Dask. The values are those of chunks.py."""

import subprocess

import numpy as np
from chunks import AREA, check, each_year, mean_of_present, series, years
from harness import Skipped, case


def store(bench):
    """With zarr-python's own codecs, and a chunk for each year of a quarter of the globe."""
    source = series(bench)

    def make(path):
        script = f"""import xarray
data = xarray.open_dataset('{source}').drop_encoding()
data.to_zarr('{path}', mode='w', encoding={{'tos': {{'chunks': (12, 180, 360)}}}})"""
        if subprocess.run(
            [bench.options.peer_python, "-c", script], capture_output=True
        ).returncode:
            raise Skipped("it needs xarray and zarr")

    return bench.file("monthly.zarr", make)


def compare(bench, expression, expected, xarray):
    path = store(bench)
    bench.sounder("eval", path, "--expr", expression, "--out", "own.nc")
    check("own.nc", expected)
    script = f"tos = xarray.open_zarr('{path}').tos\n({xarray}).compute().to_netcdf('peer.nc')"
    bench.python_peer("xarray with Dask", "xarray, flox, dask, numpy", script)


@case
def time_mean(bench):
    expected = sum(year.mean(0) for year in each_year(bench)) / years(bench)
    compare(bench, "mean(tos, along: time)", expected, "tos.mean('time')")


@case
def area_mean(bench):
    expected = np.concatenate([mean_of_present(year, (1, 2), AREA) for year in each_year(bench)])
    xarray = "tos.weighted(numpy.cos(numpy.radians(tos.lat))).mean(['lat', 'lon'])"
    compare(bench, "average(tos)", expected, xarray)


@case
def climatology(bench):
    expected = sum(each_year(bench)) / years(bench)
    compare(bench, "mean(tos, by: month)", expected, "tos.groupby('time.month').mean()")
