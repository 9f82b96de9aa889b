"""Each model family's masks, positions, metrics and dates, against NumPy and pyproj."""

import netCDF4
import numpy as np
import pyproj
import pytest
from PIL import Image
from program import (
    EARTH_AREA,
    EAST,
    NORTH,
    answer,
    call,
    evaluate,
    read,
    real_data,
    refusal,
    stats,
    write,
)

ROWS, COLUMNS = np.mgrid[:4, :5]
DAYS = {"units": "days since 2000-01-01"}
METRES = {"units": "m"}


def axis(files, name):
    return next(own for own in answer("info", files)["axes"] if own["name"] == name)


def check_weighted(files, variable, values, weights, measure="volume"):
    weights = np.broadcast_to(weights, np.shape(values))
    found = stats(files, variable, "--weight", measure)
    assert found["weight"] == pytest.approx(weights.sum(), rel=1e-5)
    assert found["mean"] == pytest.approx((weights * values).sum() / weights.sum(), rel=1e-4)
    assert stats(files, variable)["count"] == np.count_nonzero(weights)


def gyre(point):
    return real_data(f"ocean/nemo_gyre/GYRE_1y_00010101_00011230_grid_{point}.nc")


GYRE_VARIABLES = {"T": "toce", "U": "uoce", "V": "voce", "W": "woce"}


@pytest.mark.parametrize("point", GYRE_VARIABLES)
@pytest.mark.parametrize("company", ["", "TUVW"])
def test_nemo_gyre_has_the_mask_and_metrics_of_each_point(point, company):
    mesh = real_data("ocean/nemo_gyre/mesh_mask.nc")
    files = [mesh, *(gyre(own) for own in company or point)]
    column = "t" if point == "W" else point.lower()
    area = read(mesh, "e1" + column) * read(mesh, "e2" + column)
    volume = read(mesh, column + "mask") * area * read(gyre(point), "e3" + point.lower())
    name = GYRE_VARIABLES[point]
    check_weighted(files, name, read(gyre(point), name), volume)
    np.testing.assert_allclose(
        evaluate(files, f"`{name}:longitude`"), read(mesh, "glam" + column)[0]
    )


@pytest.mark.parametrize("point", GYRE_VARIABLES)
def test_nemo_gyre_without_its_mesh_has_its_land_masked(point):
    mask = read(real_data("ocean/nemo_gyre/mesh_mask.nc"), point.lower().replace("w", "t") + "mask")
    name = GYRE_VARIABLES[point]
    found = stats(gyre(point), name)
    assert found["count"] == mask.sum()
    assert found["mean"] == pytest.approx(read(gyre(point), name)[mask > 0].mean(), rel=1e-4)


def test_nemo_gyres_files_pool_without_doubles_or_notices():
    listed = answer(
        "info", [gyre(point) for point in "TUVW"], real_data("ocean/nemo_gyre/mesh_mask.nc")
    )
    assert [
        own["name"] for own in listed["variables"]
    ] == "toce soce e3t uoce e3u voce e3v woce e3w".split()
    assert listed["notices"] == []


def nemo_file(name, point, shift=0.0, **variables):
    return write(
        name,
        nav_lon=("y x", 10.0 + COLUMNS + shift, EAST),
        nav_lat=("y x", 40.0 + ROWS, NORTH),
        time_counter=("time_counter", [0.0], DAYS),
        **{"depth" + point: ("depth" + point, [5.0, 20, 45], {**METRES, "positive": "down"})},
        **{key: (f"time_counter depth{point} y x", own[None]) for key, own in variables.items()},
    )


def test_nemo_keeps_water_that_is_only_fresh_or_only_freezing():
    t, s = np.full((3, 4, 5), 8.0), np.full((3, 4, 5), 30.0)
    t[0, 0, 0] = s[0, 0, 1] = t[2] = s[2] = 0
    assert stats(nemo_file("a.nc", "t", votemper=t, vosaline=s), "votemper")["count"] == 40


def test_nemo_takes_partial_steps_and_ice_shelves_from_domain_cfg():
    bottom, top = (COLUMNS + ROWS) % 4, np.where(COLUMNS == 4, 2, 1)
    e3 = np.random.default_rng(1).uniform(5, 30, (3, 4, 5))
    plane = {
        "glamt": 10.0 + COLUMNS,
        "gphit": 40.0 + ROWS,
        "glamu": 10.5 + COLUMNS,
        "gphiu": 40.0 + ROWS,
    }
    plane |= {
        "e1t": 100.0 + COLUMNS,
        "e2t": 200.0 + ROWS,
        "e1u": 110.0 + COLUMNS,
        "e2u": 190.0 + ROWS,
    }
    plane |= {"bottom_level": bottom, "top_level": top}
    mesh = write(
        "domain_cfg.nc",
        nav_lev=("z", [5.0, 20, 45]),
        e3t_0=("t z y x", e3[None]),
        e3u_0=("t z y x", 0.9 * e3[None]),
        **{key: ("t y x", own[None]) for key, own in plane.items()},
    )
    level = np.arange(1, 4)[:, None, None]
    wet = (level <= bottom) & (level >= top)
    values = 1 + level + 0.1 * COLUMNS + 0 * ROWS
    t, u = nemo_file("t.nc", "t", thetao=values), nemo_file("u.nc", "u", 0.5, uo=values)
    check_weighted([mesh, t], "thetao", values, wet * e3 * plane["e1t"] * plane["e2t"])
    wet_u = wet & wet[:, :, [1, 2, 3, 4, 4]]
    check_weighted([t, u, mesh], "uo", values, wet_u * 0.9 * e3 * plane["e1u"] * plane["e2u"])
    assert answer("info", [t, u])["variables"][1]["dims"][-2:] == ["y", "x_u"]
    assert "not on the same grid" in refusal("info", t, nemo_file("far.nc", "u", 3.0, uo=values))


def test_mom6_takes_each_points_grid_from_the_static_file():
    axes = {
        "xh": ("xh", -280.0 + np.arange(5), EAST),
        "xq": ("xq", -279.5 + np.arange(5), EAST),
        "yh": ("yh", 70.0 + np.arange(4), NORTH),
    }
    wet, wet_u, area = 1.0 * (COLUMNS > 0), 1.0 * (COLUMNS < 3), 1e6 * (1 + ROWS + COLUMNS)
    static = write(
        "ocean_static.nc",
        **axes,
        geolon=("yh xh", -280.0 + COLUMNS + 0.2 * ROWS, EAST),
        geolat=("yh xh", 70.0 + ROWS - 0.3 * COLUMNS, NORTH),
        geolon_u=("yh xq", -279.5 + COLUMNS + 0.2 * ROWS, EAST),
        geolat_u=("yh xq", 69.85 + ROWS - 0.3 * COLUMNS, NORTH),
        wet=("yh xh", wet),
        wet_u=("yh xq", wet_u),
        areacello=("yh xh", area, {"units": "m2"}),
        areacello_cu=("yh xq", 2 * area, {"units": "m2"}),
    )
    h = np.stack([3.0 + COLUMNS, 50.0 - ROWS])
    month = write(
        "month.nc",
        **axes,
        zl=("zl", [1025.0, 1027], {"units": "kg m-3", "positive": "down"}),
        h=("zl yh xh", h, METRES),
        temp=("zl yh xh", h / 2),
        ssu=("yh xq", 1.0 + ROWS),
    )
    check_weighted([month, static], "temp", h / 2, wet * area * h)
    check_weighted([static, month], "ssu", 1.0 + ROWS, wet_u * 2 * area, "area")
    np.testing.assert_allclose(
        evaluate([month, static], "`ssu:latitude`"), 69.85 + ROWS - 0.3 * COLUMNS
    )


def test_mitgcm_weighs_partial_cells_from_its_own_grid_file():
    random = np.random.default_rng(2)
    centre, west = (random.choice([0, 0.3, 1], (2, 4, n)) for n in (5, 6))
    axes = {
        "X": ("X", 0.5 + np.arange(5), EAST),
        "Xp1": ("Xp1", np.arange(6.0), EAST),
        "Y": ("Y", np.arange(4.0), NORTH),
    }
    version = {"MITgcm_version": "checkpoint68"}
    grid = write(
        "grid.nc",
        version,
        **axes,
        Z=("Z", [-5.0, -25], {"units": "meters", "positive": "up"}),
        drF=("Z", [10.0, 30]),
        rA=("Y X", 7.0 + ROWS),
        rAw=("Y Xp1", np.full((4, 6), 3.0)),
        HFacC=("Z Y X", centre),
        HFacW=("Z Y Xp1", west),
    )
    theta, u = (centre > 0) * (9.0 + COLUMNS), (west > 0) * random.uniform(1, 2, west.shape)
    run = write(
        "diags.nc", version, **axes, THETA=("Zmd000002 Y X", theta), UVEL=("Zmd000002 Y Xp1", u)
    )
    thickness = np.array([10, 30])[:, None, None]
    check_weighted([run, grid], "THETA", theta, centre * thickness * (7 + ROWS))
    check_weighted([run, grid], "UVEL", u, west * thickness * 3)


def stretched(s):
    return -(s**2)


@pytest.mark.parametrize("transform", [1, 2])
def test_roms_layers_fill_the_column_at_every_point(transform):
    edges = np.linspace(-1, 0, 7)
    levels = (edges[1:] + edges[:-1]) / 2
    h, zeta, wet = 100.0 + 200 * COLUMNS + 10 * ROWS, 0.5 * ROWS, 1.0 * (COLUMNS + ROWS > 0)
    plane = "eta_rho xi_rho"
    his = write(
        "his.nc",
        {"Cs_w": stretched(edges), "sc_w": edges, "hc": 20.0},
        Vtransform=("", transform),
        s_rho=("s_rho", levels),
        Cs_r=("s_rho", stretched(levels)),
        h=(plane, h),
        zeta=(plane, zeta),
        pm=(plane, np.full((4, 5), 0.01)),
        pn=(plane, np.full((4, 5), 0.02)),
        mask_rho=(plane, wet),
        temp=("s_rho " + plane, np.ones((6, 4, 5))),
        u=("s_rho eta_rho xi_u", np.ones((6, 4, 4))),
    )
    column = h + zeta
    volume = stats(his, "temp", "--weight", "volume")["weight"]
    assert volume == pytest.approx(5000 * (wet * column).sum())
    between = wet[:, 1:] * wet[:, :-1] * (column[:, 1:] + column[:, :-1]) / 2
    assert stats(his, "u", "--weight", "volume")["weight"] == pytest.approx(5000 * between.sum())
    assert "depth" not in call("stats", his, "--var", "temp").stderr


def test_croco_subset_has_the_thickness_of_its_own_layers():
    his = real_data("ocean/croco_his.nc")
    h, zeta, hc = read(his, "h"), read(his, "zeta")[0], read(his, "hc")
    s, curve = read(his, "s_w")[3], read(his, "Cs_w")[3]
    column = zeta + (zeta + h) * (hc * s + h * curve) / (hc + h) + h
    wet = read(his, "mask_rho")
    pm, pn, column = (
        (own[:, 1:] + own[:, :-1]) / 2 for own in (read(his, "pm"), read(his, "pn"), column)
    )
    right = np.nansum(wet[:, 1:] * wet[:, :-1] * column / (pm * pn))
    assert stats(his, "u", "--weight", "volume", "--at", "time=0")["weight"] == pytest.approx(
        right, 1e-4
    )


def test_pop_masks_and_weighs_tracers_and_velocities_apart():
    plane, cm = "nlat nlon", {"units": "centimeters", "positive": "down"}
    kmt, kmu, values = (
        (COLUMNS + ROWS) % 4,
        (COLUMNS * ROWS) % 4,
        np.stack([1.0 + COLUMNS, 5.0 + ROWS]),
    )
    run = write(
        "pop.nc",
        z_t=("z_t", [2000.0, 4500], cm),
        z_w=("z_w", [0.0, 1000, 3000], cm),
        dz=("z_t", [2000.0, 3000], cm),
        TLONG=(plane, 1.0 * COLUMNS, EAST),
        TLAT=(plane, 1.0 * ROWS, NORTH),
        ULONG=(plane, 0.5 + COLUMNS, EAST),
        ULAT=(plane, 0.5 + ROWS, NORTH),
        TAREA=(plane, 1e4 * (1 + COLUMNS), {"units": "centimeter^2"}),
        UAREA=(plane, 1e4 * (2 + ROWS), {"units": "centimeter^2"}),
        KMT=(plane, kmt),
        KMU=(plane, kmu),
        TEMP=("z_t " + plane, values, {"grid_loc": "3111"}),
        UVEL=("z_t " + plane, values, {"grid_loc": "3221"}),
    )
    level, dz = np.array([1, 2])[:, None, None], np.array([20, 30])[:, None, None]
    check_weighted(run, "TEMP", values, (level < kmt) * dz * (1 + COLUMNS))
    check_weighted(run, "UVEL", values, (level < kmu) * dz * (2 + ROWS))
    np.testing.assert_allclose(evaluate(run, "`UVEL:longitude`"), 0.5 + COLUMNS)


def test_hycom_layers_have_depths_and_its_files_keep_their_own_positions():
    files = [real_data(f"ocean/hycom/hycom.gdp.{name}.nc") for name in "huv"]
    h = read(files[0], "h")
    np.testing.assert_allclose(evaluate(files, "`h:depth`"), h.cumsum(1) - h / 2, rtol=1e-5)
    for name, path in zip("huv", files, strict=True):
        np.testing.assert_allclose(evaluate(files, f"`{name}:longitude`"), read(path, "lon"))


def test_hycom_thickness_may_be_a_pressure():
    thickness = np.stack([2.0 + COLUMNS, 30.0 + ROWS])
    run = write(
        "archv.nc",
        {"source": "HYCOM archive file"},
        Layer=("Layer", [1, 2], {"units": "layer", "axis": "Z"}),
        pscx=("Y X", np.full((4, 5), 10.0)),
        pscy=("Y X", np.full((4, 5), 20.0)),
        layer_thickness=("Layer Y X", 9806 * thickness, {"units": "Pa"}),
        temperature=("Layer Y X", 1 / thickness),
    )
    check_weighted(run, "temperature", 1 / thickness, 200 * thickness)


def test_wrf_has_true_areas_layers_and_positions_on_faces():
    plane, factor = "Time south_north west_east", 1 + 0.01 * ROWS
    heights = np.array([0, 50, 200.0])[:, None, None] * (1 + COLUMNS)
    values = np.stack([1.0 + COLUMNS, 3.0 + ROWS])
    run = write(
        "wrfout.nc",
        {"MAP_PROJ": 1, "DX": 3000.0, "DY": 3000.0},
        XLONG=(plane, [(178.0 + COLUMNS + 180) % 360 - 180], {"units": "degree_east"}),
        XLAT=(plane, [30.0 + ROWS], {"units": "degree_north"}),
        MAPFAC_M=(plane, [factor]),
        PH=("Time bottom_top_stag south_north west_east", [0.81 * heights]),
        PHB=("Time bottom_top_stag south_north west_east", [9 * heights]),
        T=("Time bottom_top south_north west_east", [values]),
        U10=("Time south_north west_east_stag", np.ones((1, 4, 6))),
    )
    check_weighted(run, "T", values, 9e6 / factor**2 * np.diff(heights, axis=0))
    np.testing.assert_allclose(evaluate(run, "`U10:longitude`")[0, 0] % 360, 177.5 + np.arange(6))


@pytest.mark.parametrize(
    "name, variable",
    [("geo_em_d01_polarstereo.nc", "HGT_M"), ("cf_lcc2sp.nc", "Total_cloud_cover")],
)
def test_real_projected_files_are_maps(name, variable):
    answer("render", real_data("formats/netcdf/" + name), "--var", variable, "--out", "map.svg")
    with open("map.svg", encoding="utf-8") as picture:
        assert "°N" in picture.read()


@pytest.mark.parametrize(
    "kind, angles, definition",
    [
        (2, (33, 45, -97, -90, 40), "+proj=lcc +lat_1=33 +lat_2=45 +lon_0=-97"),
        (6, (1, 45, -98, -98, 90), "+proj=stere +lat_0=90 +lat_ts=45 +lon_0=-98"),
        (7, (20, 0, 110, 110, 15), "+proj=merc +lat_ts=20 +lon_0=110"),
    ],
)
def test_ioapi_is_placed_and_dated_by_its_attributes(kind, angles, definition):
    attributes = dict(zip(["P_ALP", "P_BET", "P_GAM", "XCENT", "YCENT"], angles, strict=True))
    attributes |= {"GDTYP": kind, "XORIG": -5e5, "YORIG": 2e5, "XCELL": 36e3, "YCELL": 12e3}
    values = np.ones((2, 1, 4, 5), "f4")
    values[0, 0, 0, 0] = -9.999e36
    run = write(
        "conc.nc",
        attributes,
        TFLAG=("TSTEP VAR DATE-TIME", np.int32([[[2016366, 233000]], [[2017001, 3000]]])),
        O3=("TSTEP LAY ROW COL", values),
    )
    projection = pyproj.Proj(definition + " +R=6370000")
    x, y = projection(*angles[3:])
    lon, lat = projection(
        x - 5e5 + 36e3 * (COLUMNS + 0.5), y + 2e5 + 12e3 * (ROWS + 0.5), inverse=True
    )
    np.testing.assert_allclose(evaluate(run, "`O3:longitude`"), lon, atol=1e-7)
    np.testing.assert_allclose(evaluate(run, "`O3:latitude`"), lat, atol=1e-7)
    time = axis(run, "TSTEP")
    assert (time["first"], time["last"]) == ("2016-12-31T23:30:00", "2017-01-01T00:30:00")
    assert stats(run, "O3")["count"] == 39


def test_a_variable_takes_its_own_of_several_staggered_positions():
    run = write(
        "a.nc",
        lon_u=("y x", 0.5 + COLUMNS, EAST),
        lat_u=("y x", 1.0 * ROWS, NORTH),
        lon_v=("y x", 1.0 * COLUMNS, EAST),
        lat_v=("y x", 0.5 + ROWS, NORTH),
        v=("y x", 1.0 * COLUMNS),
        salt=("y x", 1.0 * COLUMNS),
    )
    np.testing.assert_allclose(evaluate(run, "`v:latitude`"), 0.5 + ROWS)
    assert "salt:latitude" in refusal("stats", run, "--var", "`salt:latitude`")


@pytest.mark.parametrize("filler", [0.0, netCDF4.default_fillvals["f8"]])
def test_positions_that_tell_nothing_give_way_to_the_axes(filler):
    run = write(
        "a.nc",
        x=("x", 10.0 * np.arange(5), {"units": "m", "axis": "X"}),
        y=("y", 10.0 * np.arange(4), {"units": "m", "axis": "Y"}),
        lon=("y x", np.full((4, 5), filler), EAST),
        lat=("y x", np.full((4, 5), filler), NORTH),
        v=("y x", 1.0 + COLUMNS, {"coordinates": "lon lat"}),
    )
    check_weighted(run, "v", 1.0 + COLUMNS, 100, "area")


def test_coordinates_that_list_every_pair_tell_nothing():
    listed = {"coordinates": "lat_u lon_rho lon_u lat_rho"}
    run = write(
        "a.nc",
        lon_u=("y x", 0.5 + COLUMNS, EAST),
        lat_u=("y x", 0.1 + ROWS, NORTH),
        lon_rho=("y x", 1.0 * COLUMNS, EAST),
        lat_rho=("y x", 1.0 * ROWS, NORTH),
        u=("y x", 1.0 * COLUMNS, listed),
        salt=("y x", 1.0 * COLUMNS, listed),
    )
    np.testing.assert_allclose(evaluate(run, "`u:longitude`"), 0.5 + COLUMNS)
    np.testing.assert_allclose(evaluate(run, "`salt:latitude`"), ROWS)


def test_wrf_without_positions_is_placed_where_the_preprocessor_put_it():
    real = real_data("formats/netcdf/geo_em_d01_polarstereo.nc")
    with netCDF4.Dataset(real) as data:
        run = write("a.nc", data.__dict__, HGT=("south_north west_east", read(real, "HGT_M")[0]))
    np.testing.assert_allclose(evaluate(run, "`HGT:latitude`"), read(real, "XLAT_M")[0], atol=2e-3)
    turn = evaluate(run, "`HGT:longitude`") - read(real, "XLONG_M")[0]
    assert np.median(abs((turn + 180) % 360 - 180)) < 1e-3


def test_cells_whose_bounds_do_not_meet_keep_their_own_sizes():
    run = write(
        "a.nc",
        z=("z", [5.0, 100], METRES | {"positive": "down", "bounds": "zb"}),
        zb=("z two", [[0.0, 10], [80, 120]]),
        lat=("lat", [10.0, 60], NORTH | {"bounds": "latb"}),
        latb=("lat two", [[0.0, 30], [30, 90]]),
        lon=("lon", [0.0, 90], EAST | {"bounds": "lonb"}),
        lonb=("lon two", [[351.0, 9], [81, 99]]),
        v=("z lat lon", np.ones((2, 2, 2))),
    )
    assert stats(run, "v", "--weight", "volume")["weight"] == pytest.approx(50 * EARTH_AREA / 20)


@pytest.mark.parametrize(
    "levels, attributes, deepest",
    [
        ([-5.0, -500], METRES | {"positive": "down"}, 1),
        ([1000.0, 500], {"units": "hPa", "positive": "up"}, 0),
        ([5.0, 500], METRES | {"standard_name": "depth", "positive": "up"}, 1),
    ],
)
def test_levels_are_not_drawn_upside_down(levels, attributes, deepest):
    run = write(
        "a.nc", z=("z", levels, attributes), x=("x", [0.0, 1]), v=("z x", [[0.0, 0], [1, 1]])
    )
    answer(
        "render", run, "--var", "v", "--colormap", "viridis", "--size", "400x300", "--out", "a.png"
    )
    picture = np.asarray(Image.open("a.png").convert("RGB")).astype(int)
    rows = [
        np.median(np.nonzero(abs(picture - own).sum(2) < 8)[0])
        for own in ((68, 1, 84), (253, 231, 37))
    ]
    assert np.argmax(rows) == deepest
