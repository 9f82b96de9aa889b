"""A data set that is stored another way, with the same meaning, gives the same answers."""

import numpy as np
import pytest
from program import EAST, NORTH, evaluate, stats, write

SHAPE = (7, 3, 4, 5)
EDGES = np.array([0.0, 10, 30, 70])
WHERE = "t > 12.005 && depth < 40"
# Each is the units, and the scale and offset that take the plain values to them.
TEMPERATURES = [("degC", 1, 0), ("DEG C", 1, 0), ("degrees_K", 1, 273.15), ("degF", 1.8, 32)]
LENGTHS = [("m", 1), ("centimeters", 100), ("KM", 1e-3), ("feet", 1 / 0.3048)]
CLOCKS = [
    ("days since 2000-01-01", 1, 0),
    ("hours since 1999-12-01", 24, 744),
    ("seconds since 2000-01-02", 86400, -86400),
]


def ocean(seed):
    """Hundredths of a degree, which every packing below holds exactly."""
    random = np.random.default_rng(seed)
    return np.where(random.random(SHAPE) < 0.2, np.nan, random.integers(-200, 3000, SHAPE) / 100)


def store(
    path,
    values,
    steps,
    temperature=TEMPERATURES[0],
    length=LENGTHS[0],
    bounds=LENGTHS[0],
    clock=CLOCKS[0],
    packing=None,
):
    units, scale, offset = temperature
    attributes = {"units": units}
    stored = values[steps] * scale + offset
    if packing:
        kind, base = packing
        fill = np.iinfo(kind).max
        attributes |= {
            "scale_factor": scale / 100,
            "add_offset": offset - base * scale / 100,
            "_FillValue": fill,
        }
        stored = np.nan_to_num(np.round(values[steps] * 100) + base, nan=fill).astype(kind)
    return write(
        path,
        time=("time", steps * 30.0 * clock[1] + clock[2], {"units": clock[0]}),
        depth=(
            "depth",
            np.array([4.0, 20, 45]) * length[1],
            {"units": length[0], "positive": "down", "bounds": "edges"},
        ),
        edges=("depth two", np.c_[EDGES[:-1], EDGES[1:]] * bounds[1], {"units": bounds[0]}),
        lat=("lat", 20.0 * np.arange(4), NORTH),
        lon=("lon", 10.0 * np.arange(5), EAST),
        t=("time depth lat lon", stored, attributes),
    )


def assert_same_answers(files, values):
    plain = store("plain.nc", values, np.arange(SHAPE[0]))
    for options in ([], ["--where", WHERE], ["--weight", "volume", "--at", "time=4"]):
        right, found = stats(plain, "t", *options), stats(files, "t", *options)
        for key in ["count", "mean", "std", "min", "max"] + ["weight"] * ("--weight" in options):
            assert found[key] == pytest.approx(right[key], rel=1e-5, abs=1e-4), (key, options)
    np.testing.assert_allclose(evaluate(files, "t"), values, atol=1e-4)


def any_of(random, choices):
    return choices[random.integers(len(choices))]


PACKINGS = [None, ("i2", 0), ("i2", -1500), ("u2", 200), ("i4", 10**6)]


@pytest.mark.parametrize("seed", range(4))
def test_other_packing_and_bounds_in_other_units(seed):
    values = ocean(seed)
    path = store(
        "other.nc", values, np.arange(SHAPE[0]), bounds=LENGTHS[seed], packing=PACKINGS[seed + 1]
    )
    assert_same_answers(path, values)


@pytest.mark.parametrize("seed", range(8))
def test_a_series_cut_into_files_in_other_units_and_shuffled(seed):
    values, random = ocean(seed), np.random.default_rng(100 + seed)
    cuts = np.sort(random.choice(np.arange(1, SHAPE[0]), random.integers(1, 5), replace=False))
    files = []
    for number, steps in zip(
        random.permutation(len(cuts) + 1), np.split(np.arange(SHAPE[0]), cuts), strict=True
    ):
        # Answers come in the units of the earliest file, so that one keeps the plain ones.
        other = (
            {"temperature": any_of(random, TEMPERATURES), "length": any_of(random, LENGTHS)}
            if files
            else {}
        )
        files.append(
            store(
                f"part{number}.nc",
                values,
                steps,
                bounds=any_of(random, LENGTHS),
                clock=any_of(random, CLOCKS),
                packing=any_of(random, PACKINGS),
                **other,
            )
        )
    assert_same_answers(sorted(files), values)
