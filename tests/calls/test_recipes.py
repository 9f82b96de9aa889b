"""A modeller's first five questions, each in one call, against xarray, CDO and gsw."""

import subprocess
from pathlib import Path

import gsw
import numpy as np
import pyproj
import pytest
import xarray as xr
from PIL import Image
from program import (
    COADS,
    EAST,
    LEVITUS,
    NORTH,
    answer,
    evaluate,
    real_data,
    refusal,
    write,
)

IN_SITU = ["--kind", "TEMP=in-situ"]


def levitus():
    data = xr.load_dataset(LEVITUS)
    return data.rename(XAXLEVITR="lon", YAXLEVITR="lat", ZAXLEVITR="depth")


def test_a_reanalysis_less_the_climatology_at_100_m():
    glorys = real_data("ocean/GLORYS_coarse_test_data.nc")
    words = ["compare", glorys, "--input", f"lev={LEVITUS}", "--var", "so", "--with", "lev.SALT"]
    found = answer(words, "--depth", 100, "--out", "compared.png")
    assert Image.open("compared.png").width > 500

    ours = xr.load_dataset(glorys).so.drop_vars("time").interp(depth=100).drop_vars("depth")
    ours.to_netcdf("model.nc")
    cdo = ["cdo", "-s", "remapcon,model.nc", "-sellevel,100", "-selname,SALT", LEVITUS, "cdo.nc"]
    subprocess.run(cdo, check=True, capture_output=True)
    theirs = ours.copy(data=xr.load_dataset("cdo.nc").SALT.values.squeeze())
    difference = ours - theirs
    mapped = evaluate([glorys, "--input", f"lev={LEVITUS}"], found["difference"])
    np.testing.assert_allclose(mapped, difference, atol=2e-5)
    weights = np.cos(np.radians(ours.latitude))
    assert found["count"] == difference.count()
    assert found["bias"] == pytest.approx(float(difference.weighted(weights).mean()), abs=1e-5)
    squares = (difference**2).weighted(weights).mean()
    assert found["rms"] == pytest.approx(float(squares) ** 0.5, abs=1e-5)
    both = np.isfinite(difference.values)
    covariance = np.cov(
        ours.values[both], theirs.values[both], aweights=weights.broadcast_like(ours).values[both]
    )
    correlation = covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])
    assert found["correlation"] == pytest.approx(correlation, abs=1e-4)


def test_a_float_against_the_climatology():
    argo = real_data("ocean/2902696_prof.nc")
    files = [LEVITUS, *IN_SITU, "--input", f"argo={argo}"]
    ours = evaluate(files, "argo.TEMP - regrid(TEMP, like: argo.TEMP)")
    floats = xr.load_dataset(argo)
    adjusted = floats.DATA_MODE != b"R"
    temp, pressure = (floats[v + "_ADJUSTED"].where(adjusted, floats[v]) for v in ("TEMP", "PRES"))
    depth = -gsw.z_from_p(pressure, floats.LATITUDE)
    sampled = levitus().TEMP.interp(lon=floats.LONGITUDE, lat=floats.LATITUDE, depth=depth)
    theirs = (temp - sampled).transpose("N_PROF", "N_LEVELS").values
    # Beside the sea floor xarray has no answer, and it knows nothing of the flags.
    both = np.isfinite(ours) & np.isfinite(theirs)
    assert both.sum() > 0.95 * np.isfinite(theirs).sum() > 1000
    np.testing.assert_allclose(ours[both], theirs[both], atol=0.005)
    found = answer("compare", files, "--var", "argo.TEMP", "--with", "TEMP")
    assert found["bias"] == pytest.approx(np.nanmean(ours), abs=1e-5)


def test_area_mean_anomalies_in_a_box():
    path = real_data("ocean/sst.mon.mean.nc")
    box = ["--sel", "lon=60W:20W", "--sel", "lat=45:60"]
    answer("eval", path, *box, "--expr", "average(anomaly(sst, by: month))", "--out", "series.nc")
    sst = xr.load_dataset(path).sst.sortby("lat").sel(lon=slice(-60, -20), lat=slice(45, 60))
    months = sst.astype(float).groupby("time.month")
    theirs = (months - months.mean()).weighted(np.cos(np.radians(sst.lat))).mean(["lon", "lat"])
    ours = xr.load_dataset("series.nc").result
    np.testing.assert_array_equal(ours.time, theirs.time)
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_salinity_on_a_density_surface():
    ours = evaluate([LEVITUS, *IN_SITU], "on_level(SALT, sigma0(SALT, TEMP), 27.2)")
    data = levitus()
    salt, temp = data.SALT.values.astype(float), data.TEMP.values.astype(float)
    pressure = gsw.p_from_z(-data.depth.values[:, None, None], data.lat.values[:, None])
    absolute = gsw.SR_from_SP(salt)
    beyond = gsw.sigma0(absolute, gsw.CT_from_t(absolute, temp, pressure)) - 27.2
    crosses = beyond[:-1] * beyond[1:] <= 0
    first = crosses.argmax(axis=0)[None]

    def at(values, step):
        return np.take_along_axis(values, first + step, axis=0)[0]

    with np.errstate(invalid="ignore", divide="ignore"):
        share = at(beyond, 0) / (at(beyond, 0) - at(beyond, 1))
    theirs = np.where(
        crosses.any(axis=0), at(salt, 0) + share * (at(salt, 1) - at(salt, 0)), np.nan
    )
    # Practical salinity goes by EOS-80, whose densities lie about 0.004 kg/m³ from TEOS-10's.
    assert (np.isfinite(ours) != np.isfinite(theirs)).mean() < 0.005
    assert np.nanpercentile(abs(ours - theirs), 99) < 0.01


def test_the_volume_of_a_lassoed_water_mass_over_time():
    path = real_data("ocean/Arctic20_1to5Feb_2016.nc")
    lasso = 'lasso(salinity, temperature, "34.8,2.0005 35.3,2.0005 35.3,9.0005 34.8,9.0005")'
    ours = evaluate(path, "integral(`Selection 1`)", "--do", lasso)
    data = xr.load_dataset(path)
    salt, temp = data.salinity, data.temperature
    inside = (salt > 34.8) & (salt < 35.3) & (temp > 2.0005) & (temp < 9.0005)
    depth = data.depth.values.astype(float)
    edges = np.r_[0, (depth[1:] + depth[:-1]) / 2, 1.5 * depth[-1] - 0.5 * depth[-2]]
    lon, lat = data.longitude.values, data.latitude.values
    sphere = pyproj.Geod(a=6371e3, b=6371e3)
    across = sphere.inv(lon[:, :-1], lat[:, :-1], lon[:, 1:], lat[:, 1:])[2]
    side = np.pad(across, ((0, 0), (1, 1)), mode="edge")
    area = ((side[:, 1:] + side[:, :-1]) / 2) ** 2
    theirs = (inside.values * np.diff(edges)[:, None, None] * area).sum(axis=(1, 2, 3))
    np.testing.assert_allclose(ours, theirs, rtol=1e-3)


def test_a_comparison_is_in_one_unit_and_kind_of_temperature():
    theta = 'convert(potential_temperature(SALT, TEMP), "K")'
    answer("eval", LEVITUS, *IN_SITU, "--expr", theta, "--sel", "x=300:330", "--out", "theta.nc")
    files = ["theta.nc", "--kind", "result=potential", "--input", f"lev={LEVITUS}"]
    words = ["compare", *files, "--kind", "lev.TEMP=in-situ", "--var", "result", "--with"]
    found = answer(words, "lev.TEMP")
    assert found["rms"] < 1e-4
    assert found["units"] == "K"
    assert "PPT" in refusal(words, "lev.SALT")


def test_a_depth_is_in_metres_and_one_step_holds_at_every_date():
    def write_levels(path, days, units, scale):
        depth = np.array([0.0, 50, 200])
        write(
            path,
            time=("time", days, {"units": "days since 2000-01-01"}),
            z=("z", depth * scale, {"units": units, "positive": "down"}),
            lat=("lat", [0.0, 1], NORTH),
            lon=("lon", [0.0, 1], EAST),
            v=("time z lat lon", depth[:, None, None] * scale + np.zeros((len(days), 3, 2, 2))),
        )

    write_levels("run.nc", [0.0, 1], "cm", 100)
    write_levels("annual.nc", [-9000.0], "m", 1)
    words = ["run.nc", "--input", "ref=annual.nc", "--var", "v", "--with", "ref.v"]
    found = answer("compare", words, "--depth", 100)
    assert (found["count"], found["bias"]) == (8, pytest.approx(10_000 - 100))


def test_unlike_things_are_not_compared():
    Path("drifter.csv").write_text("lon,lat,sst\n-29.5,40.5,18\n-19.5,40.5,17\n")
    words = ["compare", LEVITUS, *IN_SITU, "--input", "d=drifter.csv", "--input", f"c={COADS}"]
    assert "give a depth" in refusal(words, "--var", "TEMP", "--with", "d.sst")
    assert "give a depth" in refusal(words, "--var", "TEMP", "--with", "c.SST")
    found = answer(words, "--var", "TEMP", "--with", "d.sst", "--depth", 0)
    surface = levitus().TEMP.sel(depth=0, lat=40.5, lon=[330.5, 340.5])
    assert found["bias"] == pytest.approx(float(surface.mean()) - 17.5, abs=1e-5)
    zonal = ["average(potential_temperature(SALT, TEMP), along: x)", "average(TEMP, along: x)"]
    assert "potential_temperature first" in refusal(words, "--var", zonal[0], "--with", zonal[1])


def test_a_current_along_a_curved_grid_is_not_an_eastward_one():
    arctic, glorys = (
        real_data(f"ocean/{name}.nc")
        for name in ("Arctic20_1to5Feb_2016", "GLORYS_coarse_test_data")
    )
    words = ["compare", arctic, "--input", f"g={glorys}", "--var", "u", "--with", "g.uo"]
    assert "curved grid" in refusal(words, "--depth", 100)
