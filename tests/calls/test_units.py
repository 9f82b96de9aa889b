"""Units follow arithmetic, and fields in different units meet rightly."""

import shutil

import netCDF4
import numpy as np
import pytest
from numpy.testing import assert_allclose
from program import evaluate, refusal, write

C = np.array([10.0, 20, 30])


@pytest.fixture
def mixed():
    def field(values, units, **more):
        return "x", values, {"units": units, **more}

    return write(
        "mixed.nc",
        x=field([0.0, 1, 2], "km"),
        c=field(C, "DEG C"),
        k=field(C + 274.15, "K"),
        warming=field(C / 10, "K", long_name="temperature anomaly"),
        u=field(C, "m/s"),
        slow=field(C, "cm s-1"),
        psu=field(C, "psu"),
        so=field(C + 1, "1e-3"),
        sp=field(C + 2, "1"),
        ppt=field(C + 3, "PPT"),
        mass=field(C / 1000, "kg/kg", long_name="salinity"),
    )


@pytest.mark.parametrize(
    ("text", "values", "units"),
    [
        ('convert(k, "degC")', C + 1, "degC"),
        ('convert(c, "degF")', C * 1.8 + 32, "degF"),
        ('convert(k - mean(k), "degC")', C - 20, "degC"),
        ('convert(k * u / u, "degC")', C + 1, "degC"),
        ('convert(u * u, "cm2 s-2")', C * C * 1e4, "cm2 s-2"),
        ("k - c", 1, "K"),
        ("c - k", -1, "DEG C"),
        ("k > c + 2", 0, None),
        ("c + warming", C * 1.1, "DEG C"),
        ("warming + c", C * 1.1, "DEG C"),
        ("c + difference(k)", 2 * C + 274.15, "DEG C"),
        ("k - 273.15", C + 1, "degC"),
        ("k - 273.15 - c", 1, "degC"),
        ("k - c - 273.15", 1, None),
        ("u + slow", C * 1.01, "m/s"),
        ("min(u, slow)", C / 100, "m/s"),
        ("u - slow / 100", C * 0.99, None),
        ("u * 100 - slow", C * 99, None),
        ("(u + u) / 2", C, "m/s"),
        ("sqrt(u * u + u ** 2)", C * 2**0.5, "m s-1"),
        ("u * mean(c)", C * 20, "m s-1 degC"),
        ("u * (c > 0)", C, "m/s"),
        ("u / u", 1, None),
        ("ddx(u)", 0.01, "s-1"),
        ("so - psu", 1, "1e-3"),
        ("sp - so", 1, None),
        ("ppt - sp", 1, "PPT"),
        ("psu - mass", 0, "psu"),
    ],
)
def test_values_and_units(mixed, text, values, units):
    assert_allclose(evaluate(mixed, text), values, atol=1e-9)
    with netCDF4.Dataset("evaluated.nc") as data:
        assert getattr(data["result"], "units", None) == units


def test_a_written_difference_converts_without_an_offset(mixed):
    evaluate(mixed, "k - c")
    shutil.copy("evaluated.nc", "change.nc")
    assert_allclose(evaluate("change.nc", 'convert(result, "degC")'), 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('convert(u, "degC")', '"m/s" can\'t be converted to "degC"'),
        ('convert(exp(u), "m")', "no known units"),
        ("mean(k - c) - 273.15", "leave out the 273.15"),
        ("c + k", "adds temperatures in DEG C and in K"),
    ],
)
def test_refusals(mixed, text, cause):
    assert cause in refusal("eval", mixed, "--expr", text, "--out", "a.nc")
