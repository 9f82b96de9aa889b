"""Maps on depths and density surfaces, and stratification, judged by NumPy and gsw."""

import gsw
import numpy as np
import pytest
from numpy.testing import assert_allclose
from ocean import DEPTHS, LATITUDES, fields, write_ocean
from program import LEVITUS, evaluate, read, real_data, refusal

TEMP, SALT = (v.astype(float) for v in fields())
TEOS = ["--kind", "temp=conservative", "--kind", "salt=absolute"]


def crossing(values, guide, level):
    """Down the first axis."""
    values, apart = np.broadcast_arrays(values, guide - level)
    result = np.full(values.shape[1:], np.nan)
    for at in np.ndindex(result.shape):
        v, d = (a[(slice(None), *at)] for a in (values, apart))
        v, d = v[~np.isnan(d)], d[~np.isnan(d)]
        for k in range(len(d)):
            if d[k] == 0:
                result[at] = v[k]
            elif k > 0 and d[k - 1] * d[k] < 0:
                result[at] = v[k - 1] + (v[k] - v[k - 1]) * d[k - 1] / (d[k - 1] - d[k])
            else:
                continue
            break
    return result


def down(values):
    return np.moveaxis(values, 1, 0)


@pytest.mark.parametrize("flips", ["", "depth"])
def test_depths_and_first_crossings(flips):
    write_ocean("a.nc", flips=flips)
    assert_allclose(evaluate("a.nc", "on_level(temp, z, 100)"), TEMP[:, 2])
    assert_allclose(evaluate("a.nc", "on_level(temp, z, 250)"), TEMP[:, 2:4].mean(1), 1e-6)
    assert np.isnan(evaluate("a.nc", "on_level(temp, z, 2)")).all()
    first = crossing(DEPTHS[:, None, None, None], down(SALT), np.float32(34.3))
    assert_allclose(evaluate("a.nc", "on_level(z, salt, 34.3)"), first, 1e-5)
    assert "needs levels" in refusal("stats", "a.nc", "--var", "on_level(temp[:, :, 0], 1, 1)")


def test_terrain_following_levels():
    path = real_data("ocean/croco_his.nc")
    depth, temp = evaluate(path, "depth(u)"), evaluate(path, "u")
    level = float(np.round(np.nanmedian(depth)))
    expected = crossing(down(temp)[::-1], down(depth)[::-1], level)
    assert np.isfinite(expected).sum() > 100
    assert_allclose(evaluate(path, f"on_level(u, z, {level})"), expected, 1e-5)


def test_salinity_on_a_density_surface():
    kind = ["--kind", "TEMP=in-situ", "--at", "YAXLEVITR=30:60"]
    found = evaluate(LEVITUS, "on_level(SALT, sigma0(SALT, TEMP), 27.2)", kind)
    s, t = (read(LEVITUS, name)[:, 30:61] for name in ("SALT", "TEMP"))
    z, lat = read(LEVITUS, "ZAXLEVITR"), read(LEVITUS, "YAXLEVITR")[30:61]
    p, sr = gsw.p_from_z(-z[:, None, None], lat[:, None]), gsw.SR_from_SP(s)
    apart = abs(found - crossing(s, gsw.sigma0(sr, gsw.CT_from_t(sr, t, p)), 27.2))
    # EOS-80's density is 0.004 kg/m³ below TEOS-10's.
    assert np.isfinite(apart).sum() > 5000 and np.nanpercentile(apart, 99) < 0.01


@pytest.mark.parametrize("flips", ["", "depth"])
def test_n2_is_that_of_gsw_between_its_midpoints(flips):
    write_ocean("a.nc", flips=flips)
    lat = LATITUDES[:, None] + 0 * TEMP
    p = gsw.p_from_z(-DEPTHS[:, None, None], lat)
    n2, middle = gsw.Nsquared(SALT, TEMP, p, lat, axis=1)
    gap = np.full_like(n2[:, :1], np.nan)
    above, below = np.concatenate([gap, n2], 1), np.concatenate([n2, gap], 1)
    share = (p - np.concatenate([gap, middle], 1)) / np.diff(middle, 1, 1, gap, gap)
    expected = above + (below - above) * share
    expected = np.where(np.isnan(above), below, np.where(np.isnan(below), above, expected))
    found = evaluate("a.nc", "n2(salt, temp)", TEOS)
    assert_allclose(found[:, ::-1] if flips else found, expected, 5e-3, 2e-7)


def test_n2_of_a_constant_salinity():
    write_ocean("a.nc")
    assert_allclose(evaluate("a.nc", "n2(35, temp)"), evaluate("a.nc", "n2(35 + 0 * salt, temp)"))


def test_mixed_layer():
    write_ocean("a.nc", flips="depth")
    sigma = down(gsw.sigma0(SALT, TEMP))
    sigma[0] += (sigma[1] - sigma[0]) / 5
    depths = np.maximum(DEPTHS, 10)[:, None, None, None] + 0 * sigma
    expected = crossing(depths, sigma, sigma[0] + 0.03)
    expected = np.where(np.isnan(expected), np.fmax.reduce(depths), expected)
    assert_allclose(evaluate("a.nc", "mixed_layer_depth(salt, temp)", TEOS), expected, 5e-3)


def test_temperature_at_any_pressure():
    write_ocean("a.nc")
    text = "potential_temperature(salt, temp, 2000)"
    assert_allclose(evaluate("a.nc", text, TEOS), gsw.t_from_CT(SALT, TEMP, 2000), atol=1e-3)
    sr = gsw.SR_from_SP(SALT)
    assert_allclose(evaluate("a.nc", text), gsw.pt_from_t(sr, TEMP, 0, 2000), atol=6e-3)


def test_columns_of_a_float():
    path = real_data("ocean/2902696_prof.nc")
    s, t, p, depth = (evaluate(path, name) for name in ("PSAL", "TEMP", "PRES", "depth(TEMP)"))
    expected = crossing(t.T, depth.T, 500)
    assert_allclose(evaluate(path, "on_level(TEMP, depth(TEMP), 500)"), expected, 1e-5)
    sr = gsw.SR_from_SP(s)
    ct = gsw.CT_from_t(sr, t, p)
    assert_allclose(evaluate(path, "sigma(PSAL, TEMP, 2000)"), gsw.sigma2(sr, ct), atol=0.012)
    sigma = gsw.sigma0(sr, ct).T
    below = np.where(depth.T < 10, np.nan, sigma)
    expected = crossing(depth.T, below, crossing(sigma, depth.T, 10) + 0.03)
    assert np.nanmedian(abs(evaluate(path, "mixed_layer_depth(PSAL, TEMP)") - expected)) < 0.05
    assert np.nanmedian(evaluate(path, "n2(PSAL, TEMP)")) == pytest.approx(
        np.nanmedian(gsw.Nsquared(sr, ct, p, axis=1)[0]), rel=0.15
    )
