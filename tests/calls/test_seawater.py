"""Density and potential temperature for every pair of kinds, against Python's gsw."""

import gsw
import numpy as np
import pytest
from program import EAST, LEVITUS, NORTH, evaluate, read, refusal, write

DEPTH = np.array([0.0, 200, 1000, 3000, 5500])
LATITUDE = np.array([-70.0, 0, 40])
PRESSURE = gsw.p_from_z(-DEPTH[:, None, None], LATITUDE[:, None])
RANDOM = np.random.default_rng(0)
ABSOLUTE = RANDOM.uniform(34, 36, (5, 3, 4))
IN_SITU = RANDOM.uniform(0, 1, (5, 3, 4)) * np.array([30, 20, 10, 4, 2])[:, None, None]
CONSERVATIVE = gsw.CT_from_t(ABSOLUTE, IN_SITU, PRESSURE)
POTENTIAL = gsw.pt0_from_t(ABSOLUTE, IN_SITU, PRESSURE)
SALINITIES = {"absolute_salinity": ABSOLUTE, "practical_salinity": gsw.SP_from_SR(ABSOLUTE)}
TEMPERATURES = {
    "temperature": IN_SITU,
    "potential_temperature": POTENTIAL,
    "conservative_temperature": CONSERVATIVE,
}


def water(values, name, units):
    return "z lat lon", values.astype("f4"), {"standard_name": "sea_water_" + name, "units": units}


def ocean(salinity="absolute_salinity", temperature="temperature", **changes):
    variables = {
        "z": ("z", DEPTH, {"units": "m", "positive": "down"}),
        "lat": ("lat", LATITUDE, NORTH),
        "lon": ("lon", np.arange(4.0), EAST),
        "s": water(SALINITIES[salinity], salinity, "g/kg" if "abs" in salinity else "1"),
        "t": water(TEMPERATURES[temperature], temperature, "degC"),
    }
    return write("a.nc", **(variables | changes))


def check(file, expression, right, within=3e-4):
    np.testing.assert_allclose(evaluate(file, expression), right, rtol=0, atol=within)


@pytest.mark.parametrize("salinity", SALINITIES)
@pytest.mark.parametrize("temperature", TEMPERATURES)
def test_every_pair_of_kinds_is_the_same_water(salinity, temperature):
    file = ocean(salinity, temperature)
    # EOS-80 itself differs from TEOS-10 by this much.
    eos80 = "practical" in salinity and "conservative" not in temperature
    check(file, "sigma0(s, t)", gsw.sigma0(ABSOLUTE, CONSERVATIVE), 6e-3 if eos80 else 1e-4)
    check(file, "sigma(s, t, 2000)", gsw.sigma2(ABSOLUTE, CONSERVATIVE), 9e-3 if eos80 else 2e-4)
    check(file, "potential_temperature(s, t)", POTENTIAL, 4e-3 if eos80 else 7e-4)


def test_eos80_has_its_published_value_at_depth():
    file = write(
        "a.nc",
        z=("z", [1e4], {"units": "dbar", "positive": "down"}),
        s=("z", [35.0]),
        t=("z", [25.0]),
    )
    check([file, "--kind", "t=in-situ"], "sigma(s, t, z)", 62.53817, 2e-4)


def test_units_are_converted():
    file = ocean(
        s=water(ABSOLUTE / 1000, "absolute_salinity", "kg kg-1"),
        t=water(IN_SITU + 273.15, "temperature", "degrees_K"),
        z=("z", DEPTH * 100, {"units": "centimeters", "positive": "down"}),
    )
    for temperature in ("t", "t - 273.15", "(t + t) / 2", "potential_temperature(s, t)"):
        check(file, f"sigma0(s, {temperature})", gsw.sigma0(ABSOLUTE, CONSERVATIVE))


def test_one_level_keeps_its_pressure():
    right = gsw.sigma0(ABSOLUTE, CONSERVATIVE)
    check(ocean(), "sigma0(s[:, :, 4], t[:, :, 4])", right[4])
    check(ocean(), "sigma0(s[1, 2, 3], t[1, 2, 3])", right[3, 2, 1])
    assert "lost its levels" in refusal("stats", ocean(), "--var", "sigma0(35, mean(t, along: z))")


def test_profiles_take_their_pressure_from_a_variable():
    numbered = ("z", np.arange(5.0), {"axis": "Z"})
    assert "--kind t=potential" in refusal("stats", ocean(z=numbered), "--var", "sigma0(s, t)")
    pressure = water(PRESSURE * np.ones(4), "pressure", "decibar")
    check(ocean(z=numbered, p=pressure), "potential_temperature(s, t)", POTENTIAL, 7e-4)


def test_what_is_not_the_seas_salinity_is_refused():
    assert "salinity comes first" in refusal("stats", ocean(), "--var", "sigma0(t, s)")
    ice = ("z lat lon", ABSOLUTE / 7, {"standard_name": "sea_ice_salinity"})
    assert "sea_ice_salinity" in refusal("stats", ocean(s=ice), "--var", "sigma0(s, t)")


def test_levitus_in_situ():
    salinity = gsw.SR_from_SP(read(LEVITUS, "SALT"))
    depth, latitude = read(LEVITUS, "ZAXLEVITR")[:, None, None], read(LEVITUS, "YAXLEVITR")[:, None]
    right = gsw.pt0_from_t(salinity, read(LEVITUS, "TEMP"), gsw.p_from_z(-depth, latitude))
    check([LEVITUS, "--kind", "TEMP=in-situ"], "potential_temperature(SALT, TEMP)", right, 5e-3)
