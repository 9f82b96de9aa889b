"""Calls the built program as a user's script does, on files that other libraries have written."""

import json
import os
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest

PROGRAM = Path(os.environ.get("SOUNDER", "build/sounder")).resolve()
SAMPLES = Path(subprocess.check_output([PROGRAM, "--samples"], text=True).strip())
LEVITUS = str(SAMPLES / "levitus_climatology.cdf")
COADS = str(SAMPLES / "coads_climatology.cdf")
EARTH_RADIUS = 6371e3
EARTH_AREA = 4 * np.pi * EARTH_RADIUS**2
EAST = {"units": "degrees_east"}
NORTH = {"units": "degrees_north"}


def call(*words):
    """The ended process. A list among the words stands for its items."""
    flat = [str(w) for word in words for w in (word if isinstance(word, list) else [word])]
    return subprocess.run([PROGRAM, *flat], capture_output=True, text=True, timeout=200)


def answer_of_ranks(*words):
    """The JSON of a call that two MPI ranks share."""
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2", PROGRAM]
    flat = [str(w) for word in words for w in (word if isinstance(word, list) else [word])]
    ended = subprocess.run(
        [*launcher, *flat, "--json"], capture_output=True, text=True, timeout=200
    )
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)


def answer(*words):
    """The JSON of a call that must succeed."""
    ended = call(*words, "--json")
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)


def refusal(*words):
    """The message of a call that must be refused."""
    ended = call(*words)
    assert ended.returncode in (1, 2), f"status {ended.returncode}: {ended.stdout}{ended.stderr}"
    return ended.stderr


def stats(files, variable, *options):
    return answer("stats", files, "--var", variable, *options)


def read(path, name="result"):
    """A NetCDF variable, with NaN where it is missing."""
    with netCDF4.Dataset(path) as data:
        return np.ma.filled(data[name][:].astype(float), np.nan)


def evaluate(files, expression, *options):
    answer("eval", files, "--expr", expression, *options, "--out", "evaluated.nc")
    return read("evaluated.nc")


def write(path, attributes=None, **variables):
    """Writes NetCDF. Each variable is ("its dimensions", stored values[, attributes])."""
    with netCDF4.Dataset(path, "w") as data:
        data.setncatts(attributes or {})
        for name, description in variables.items():
            dimensions, values = description[0].split(), np.asarray(description[1])
            own = dict(description[2]) if len(description) > 2 else {}
            for dimension, size in zip(dimensions, values.shape, strict=True):
                if dimension not in data.dimensions:
                    data.createDimension(dimension, size)
            fill = own.pop("_FillValue", None)
            variable = data.createVariable(name, values.dtype, dimensions, fill_value=fill)
            variable.set_auto_maskandscale(False)
            variable.setncatts(own)
            variable[...] = values
    return path


def real_data(name):
    """A file of the optional collection of real data; the test is skipped without it."""
    usual = Path(__file__).resolve().parents[3] / "shared" / "data"
    path = Path(os.environ.get("SOUNDER_TEST_DATA", usual)) / name
    if not path.exists():
        pytest.skip("SOUNDER_TEST_DATA has no " + name)
    return str(path)
