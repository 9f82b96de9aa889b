"""Staggered fields that meet, the divergence and vorticity of flows, sections and filling."""

import glob

import grids
import numpy as np
import ocean
import pyproj
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from program import (
    EARTH_RADIUS,
    EAST,
    NORTH,
    answer,
    evaluate,
    read,
    real_data,
    refusal,
    stats,
    write,
)

SPEED = {"units": "m s-1"}


def nemo():
    return sorted(glob.glob(real_data("ocean/nemo_gyre") + "/*.nc"))


def between(faces, axis):
    """The mean of each two faces, of which a missing one is a wall."""
    faces = np.moveaxis(faces, axis, 0)
    pair = np.stack([faces[:-1], faces[1:]])
    mean = np.where(np.isnan(pair).all(axis=0), np.nan, np.nansum(pair, axis=0) / 2)
    return np.moveaxis(mean, 0, axis)


def speed_of(u, v):
    return np.where(np.isnan(u) & np.isnan(v), np.nan, np.hypot(np.nan_to_num(u), np.nan_to_num(v)))


def test_nemos_fields_meet_at_the_centres():
    u, v, w, t = (evaluate(nemo(), name) for name in ("uoce", "voce", "woce", "toce"))
    u_c, v_c = between(u, 3)[:, :, 1:], between(v, 2)[..., 1:]
    speed = evaluate(nemo(), "sqrt(uoce*uoce + voce*voce)")
    assert_allclose(speed[:, :, 1:, 1:], speed_of(u_c, v_c), rtol=1e-5)
    assert_array_equal(np.isnan(speed), np.isnan(t))
    assert xr.open_dataset("evaluated.nc", decode_times=False).result.units == "m s-1"
    assert_allclose(evaluate(nemo(), "uoce * toce")[:, :, 1:, 1:], u_c * t[:, :, 1:, 1:], rtol=1e-5)
    assert_allclose(evaluate(nemo(), "toce * woce")[:, :-1], between(w, 1) * t[:, :-1], rtol=1e-5)
    assert_allclose(evaluate(nemo(), "uoce * uoce"), u * u, rtol=1e-6)
    mean = evaluate(nemo(), "mean(uoce, along: time) * toce", "--at", "x=7")
    assert_allclose(mean[:, :, 1:, 0], (u_c * t[:, :, 1:, 1:])[..., 6], rtol=1e-5)


def test_nemos_metrics_stay_on_their_own_faces():
    u, e3u = evaluate(nemo(), "uoce"), evaluate(nemo(), "e3u")
    assert_allclose(evaluate(nemo(), "e2u * umask * uoce * e3u"), 106e3 * u * e3u, rtol=1e-5)


def test_a_condition_holds_on_the_other_points_of_its_model():
    u, t = evaluate(nemo(), "uoce"), evaluate(nemo(), "toce")
    assert stats(nemo(), "toce", "--where", "uoce > 0")["count"] == (between(u, 3) > 0).sum()
    assert stats(nemo(), "uoce", "--where", "toce > 20")["count"] == ((t > 20) & (u == u)).sum()
    croco = real_data("ocean/croco_his.nc")
    deep = ~np.isnan(evaluate(croco, "v")) & (evaluate(croco, "h")[:-1] > 1000)
    assert stats(croco, "v", "--where", "h > 1000")["count"] == deep.sum()
    assert 0 < stats(croco, "u", "--lasso", "u,v=0,0 9,0 9,9 0,9")["count"] < deep.size / 2


def test_staggered_variables_are_correlated_at_the_centres():
    u, t = evaluate(nemo(), "uoce + 0 * toce").ravel(), evaluate(nemo(), "toce").ravel()
    wet = ~np.isnan(u + t)
    matrix = answer("correlate", nemo(), "--vars", "uoce,toce")["r"]
    assert matrix[0][1] == pytest.approx(np.corrcoef(u[wet], t[wet])[0, 1], abs=1e-5)


def test_a_speed_has_the_models_own_volumes():
    speed = stats(nemo(), "1 + 0 * (uoce + voce)", "--weight", "volume")
    assert speed["weight"] == pytest.approx(
        stats(nemo(), "1 + 0 * toce", "--weight", "volume")["weight"]
    )


def test_the_divergence_on_nemos_grid_is_the_models():
    e3t, w = evaluate(nemo(), "e3t"), evaluate(nemo(), "woce")
    divergence = evaluate(nemo(), "divergence(uoce, voce)")
    u, v = (np.nan_to_num(evaluate(nemo(), name)) for name in ("uoce", "voce"))
    expected = (np.diff(u, axis=3)[:, :, 1:] + np.diff(v, axis=2)[..., 1:]) / 106e3
    assert_allclose(
        divergence[:, :, 1:, 1:],
        np.where(np.isnan(e3t[:, :, 1:, 1:]), np.nan, expected),
        atol=2e-3 * np.abs(expected).max(),
    )
    assert (
        np.corrcoef(
            (divergence * e3t)[0, 1, 1:-1, 1:-1].ravel(),
            np.diff(w, axis=1)[0, 1, 1:-1, 1:-1].ravel(),
        )[0, 1]
        > 0.9
    )


def test_crocos_and_hycoms_currents_meet():
    croco = real_data("ocean/croco_his.nc")
    u, v = between(evaluate(croco, "u"), 3), between(evaluate(croco, "v"), 2)
    speed = evaluate(croco, "sqrt(u*u + v*v)")
    assert_allclose(speed[:, :, 1:-1, 1:-1], speed_of(u[:, :, 1:-1], v[..., 1:-1]), rtol=1e-5)
    hycom = sorted(glob.glob(real_data("ocean/hycom") + "/*.nc"))
    u, v = between(evaluate(hycom, "u"), 3), between(evaluate(hycom, "v"), 2)
    speed = evaluate(hycom, "sqrt(u*u + v*v)")
    assert_allclose(speed[:, :, :-1, :-1], speed_of(u[:, :, :-1], v[..., :-1]), rtol=1e-5)
    assert np.isnan(speed[..., -1]).all()
    lasso = "u,v=0,0 9,0 9,9 0,9"
    inside = (u[:, :, :-1] > 0) & (v[..., :-1] > 0)
    assert stats(hycom, "h", "--lasso", lasso)["count"] == inside.sum()


def test_pops_corners_meet_its_centres_on_the_same_axes():
    plane = "nlat nlon"
    i, j = np.meshgrid(np.arange(6.0), np.arange(5.0))
    run = write(
        "pop.nc",
        z_t=("z_t", [500.0], {"units": "centimeters", "positive": "down"}),
        TLONG=(plane, i, EAST),
        TLAT=(plane, j, NORTH),
        ULONG=(plane, i + 0.5, EAST),
        ULAT=(plane, j + 0.5, NORTH),
        KMT=(plane, np.ones(i.shape, "i4")),
        TEMP=("z_t " + plane, [2 + 0 * i], {"grid_loc": "3111"}),
        UVEL=("z_t " + plane, [i + 0.5 + 10 * (j + 0.5)], {"grid_loc": "3221", "units": "cm/s"}),
    )
    assert_allclose(evaluate(run, "UVEL * TEMP")[0, 1:, 1:], 2 * (i + 10 * j)[1:, 1:])


@pytest.mark.parametrize(
    ("x", "x_faces", "y", "model"),
    [("xh", "xq", "yh", {}), ("west_east", "west_east_stag", "south_north", {"MAP_PROJ": 0})],
)
def test_grids_with_one_more_face_than_cells_have_no_rim(x, x_faces, y, model):
    faces = np.arange(7.0)
    axes = {x: (x, faces[1:] - 0.5, EAST), x_faces: (x_faces, faces, EAST), y: (y, [0.0, 1], NORTH)}
    fields = {"U": (f"{y} {x_faces}", [faces, faces], SPEED), "T": (f"{y} {x}", np.ones((2, 6)))}
    run = write("run.nc", model, **axes, **fields)
    assert_allclose(evaluate(run, "U * T"), [faces[1:] - 0.5] * 2)


def flow(lon, lat):
    """East and north, with its divergence and vorticity: a tilted rotation, and a flow to the north."""
    lon, lat = np.radians(lon), np.radians(lat)
    u = np.cos(lat) + 2 * np.cos(lon) * np.sin(lat)
    v = -2 * np.sin(lon) + 3 * np.cos(lat)
    vorticity = 2 * np.sin(lat) - 4 * np.cos(lon) * np.cos(lat)
    return u, v, -6 * np.sin(lat) / EARTH_RADIUS, vorticity / EARTH_RADIUS


def check_flow(path, lon, lat, where=np.s_[:]):
    for name, expected in zip(("divergence", "vorticity"), flow(lon, lat)[2:], strict=True):
        own = evaluate(path, name + "(u, v)")
        assert_allclose(own[where], expected[where], atol=0.03 / EARTH_RADIUS)
        assert xr.open_dataset("evaluated.nc").result.units == "s-1"


def test_flows_between_meridians():
    grid = grids.Regular(np.arange(0, 361, 2.0), np.arange(80, -81, -2.0))
    u, v = flow(grid.lon, grid.lat)[:2]
    write(
        "flow.nc",
        **grid.coordinates()[0],
        u=("y x", 100 * u, {"units": "cm/s"}),
        v=("y x", v, SPEED),
    )
    check_flow("flow.nc", grid.lon, grid.lat)


@pytest.mark.parametrize("along_the_grid", [False, True])
def test_flows_on_a_curvilinear_grid_over_the_pole(along_the_grid):
    grid = grids.arctic(40, corners=False)
    u, v = flow(grid.lon, grid.lat)[:2]
    names = [{"standard_name": own + "_sea_water_velocity"} for own in ("eastward", "northward")]
    if along_the_grid:
        turn, names = np.radians(grid.lon), [{}, {}]
        u, v = -u * np.sin(turn) - v * np.cos(turn), u * np.cos(turn) - v * np.sin(turn)
    coordinates, named = grid.coordinates()
    coordinates |= {own: (own, np.arange(40.0), {"units": "km"}) for own in "xy"}
    write(
        "flow.nc",
        **coordinates,
        u=("y x", u, SPEED | named | names[0]),
        v=("y x", v, SPEED | named | names[1]),
    )
    check_flow("flow.nc", grid.lon, grid.lat)


def write_c_grid(path, wet=None):
    """As MITgcm has it: round the globe, with u on the western faces and v on the southern."""
    xg, yg = np.arange(0, 360, 2.0), np.arange(-70, 70, 2.0)
    u, v = flow(*np.meshgrid(xg, yg + 1))[0], flow(*np.meshgrid(xg + 1, yg))[1]
    if wet is not None:
        u[~(wet & np.roll(wet, 1, axis=1))] = v[~(wet & np.roll(wet, 1, axis=0))] = np.nan
    write(
        path,
        {"source": "MITgcm", "MITgcm_version": "made up"},
        XG=("XG", xg, EAST),
        XC=("XC", xg + 1, EAST),
        YG=("YG", yg, NORTH),
        YC=("YC", yg + 1, NORTH),
        u=("YC XG", u, SPEED),
        v=("YG XC", v, SPEED),
    )
    return np.meshgrid(xg + 1, yg + 1)


def test_flows_on_a_c_grid_and_across_its_seam():
    lon, lat = write_c_grid("flow.nc")
    check_flow("flow.nc", lon, lat, np.s_[1:-2])
    assert_allclose(
        evaluate("flow.nc", "sqrt(u*u + v*v)")[:-1], np.hypot(*flow(lon, lat)[:2])[:-1], atol=2e-3
    )
    assert "along x first" in refusal("stats", "flow.nc", "--var", "divergence(v, u)")


def test_a_channel_one_cell_wide_has_a_speed():
    wet = np.zeros((70, 180), bool)
    wet[10:30, 50] = True
    lon, lat = write_c_grid("flow.nc", wet)
    speed = evaluate("flow.nc", "sqrt(u*u + v*v)")
    assert_array_equal(~np.isnan(speed), wet)
    assert_allclose(speed[11:29, 50], np.abs(flow(lon, lat)[1][11:29, 50]), atol=2e-3)


def test_a_section_follows_great_circles_across_the_seam():
    source = ocean.write_ocean("ocean.nc", roll=20, wrap=-180)
    own = evaluate(source, 'section(temp, "150,-50 -170,-30 -160,10")')
    result = xr.open_dataset("evaluated.nc")
    assert result.result.dims == ("time", "depth", "distance")
    assert (result.result.units, result.distance.units) == ("degC", "km")
    lon, lat = result.longitude.values, result.latitude.values
    sphere = pyproj.Geod(a=EARTH_RADIUS, b=EARTH_RADIUS)
    assert_allclose(np.diff(result.distance) * 1e3, sphere.line_lengths(lon, lat))
    assert result.distance[-1] * 1e3 == pytest.approx(
        sphere.line_length([150, -170, -160], [-50, -30, 10])
    )
    length = stats(source, 'integral(section(1 + 0 * x + 0 * y, "0,0 90,0"))')["mean"]
    assert length == pytest.approx(np.pi / 2 * EARTH_RADIUS)
    plain = xr.open_dataset(ocean.write_ocean("plain.nc")).temp
    assert_allclose(own, grids.interpolated(plain, lon=lon % 360, lat=lat), rtol=1e-5)
    for track, cause in (
        ("10,20", "two or more"),
        ("10,20 30,95", "30,95"),
        ("0,0 180,0", "opposite"),
    ):
        assert cause in refusal("stats", source, "--var", f'section(temp, "{track}")')
    both = 'section(temp, "150,-50 170,-30") - section(temp, "150,-50 170,0")'
    assert "different grids" in refusal("stats", source, "--var", both)


def test_a_section_of_terrain_following_levels_has_their_depths():
    croco = real_data("ocean/croco_his.nc")
    depths = evaluate(croco, 'section(`u:depth` + 0 * u, "10,-32 15,-33")')
    assert_allclose(read("evaluated.nc", "depth"), depths, rtol=1e-5)


def test_fill_reaches_that_many_cells_and_keeps_the_rest():
    source = ocean.write_ocean("ocean.nc", roll=9)
    temp = read(source, "temp")
    filled = evaluate(source, "fill(temp, 2)")
    assert_array_equal(filled[~np.isnan(temp)], temp[~np.isnan(temp)])
    near = [
        np.roll(~np.isnan(temp[0, 0]), (j, i), (0, 1)) for j in range(-2, 3) for i in range(-2, 3)
    ]
    assert_array_equal(~np.isnan(filled[0, 0]), np.any(near, axis=0))
    assert_array_equal(evaluate(source, "fill(temp, 2)", "--memory-limit", "16K"), filled)
    assert not np.isnan(evaluate(source, "fill(temp, 1e12)")).any()
    assert "whole number" in refusal("stats", source, "--var", "fill(temp, -1)")
