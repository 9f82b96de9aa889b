"""Meshes of every convention, judged by a field whose slopes and means are known, by healpy and by
CDO."""

import subprocess

import healpy
import meshes
import netCDF4
import numpy as np
import pytest
import xarray as xr
from meshes import CENTRES, NODES, TRIANGLES, degrees, smooth, vectors
from pictures import count_of, difference, picture, words_in
from program import (
    EARTH_AREA,
    EARTH_RADIUS,
    EAST,
    NORTH,
    answer,
    answer_of_ranks,
    evaluate,
    read,
    real_data,
    refusal,
    stats,
    write,
)

LON, LAT = np.meshgrid(np.arange(-179.0, 180, 2), np.arange(-89.0, 90, 2))
ON_GRID = smooth(vectors(LON, LAT))


def healpix(nested, side=16):
    points = np.transpose(healpy.pix2vec(side, np.arange(12 * side**2), nest=nested))
    return [
        write("m.nc", f=("cell", smooth(points))),
        "--mesh",
        "healpix:" + ("nested" if nested else "ring"),
    ]


def ugrid_nodes():
    return meshes.ugrid(data=False, f=("node", smooth(NODES)))


GLOBES = {
    "ugrid faces": lambda: meshes.ugrid(start=1),
    "ugrid nodes": ugrid_nodes,
    "icon": meshes.icon,
    "mpas": meshes.mpas,
    "healpix nested": lambda: healpix(True),
    "healpix ring": lambda: healpix(False),
    "cubed sphere": meshes.cubed_sphere,
    "cubed sphere of centres": lambda: meshes.cubed_sphere(corners=False),
}


@pytest.fixture(params=GLOBES)
def globe(request):
    return GLOBES[request.param]()


def places_of(files, name="f"):
    return [evaluate(files, f"`{name}:{kind}`") for kind in ("longitude", "latitude")]


def test_cells_tile_the_globe(globe):
    whole = stats(globe, "f", "--weight", "area")
    assert whole["weight"] == pytest.approx(EARTH_AREA, rel=1e-6)
    assert whole["mean"] == pytest.approx(0, abs=2e-3)
    assert evaluate(globe, "integral(f * f)") == pytest.approx(14 / 3 * EARTH_AREA, rel=2e-3)
    north = stats(globe, "f", "--sel", "lat=0:90", "--sel", "lon=170:-170")["count"]
    lon, lat = places_of(globe)
    assert north == ((lat >= 0) & (abs(lon % 360 - 180) <= 10)).sum()


def test_regridding_leaves_no_gap_at_the_poles_or_the_seam(globe):
    for method, error in [("nearest", 0.35), ("linear", 0.02), ("conservative", 0.35)]:
        regridded = evaluate(globe, f'regrid(f, like: lonlat(2), method: "{method}")')
        np.testing.assert_allclose(regridded, ON_GRID, atol=error)
    integrals = [
        evaluate(globe, f"integral({own})") for own in ("f + 5", "regrid(f, like: lonlat(2)) + 5")
    ]
    assert integrals[0] == pytest.approx(integrals[1], rel=1e-5)


def test_a_grid_and_another_mesh_are_regridded_onto_it(globe):
    grid = write(
        "g.nc", lon=("lon", LON[0], EAST), lat=("lat", LAT[:, 0], NORTH), f=("lat lon", ON_GRID)
    )
    other = meshes.ugrid(
        "o.nc", meshes.scattered(500), meshes.ConvexHull(meshes.scattered(500)).simplices
    )
    own = evaluate(globe, "f")
    for source, error in [(grid, 0.08), (other, 0.5)]:
        added = ["--input", f"b={source}"]
        np.testing.assert_allclose(evaluate(globe, "regrid(b.f, like: f)", added), own, atol=error)
        kept = evaluate(globe, "integral(regrid(b.f, like: f) + 5) / integral(b.f + 5)", added)
        assert kept == pytest.approx(1, rel=1e-5)


def test_slopes_point_east_and_north(globe):
    lon, lat = places_of(globe)
    east, north = vectors(lon + 90, 0 * lat), vectors(lon, lat + 90)
    for text, right in [
        ("ddx(f)", smooth(east)),
        ("ddy(f)", smooth(north)),
        ("gradmag(f)", np.hypot(smooth(east), smooth(north))),
    ]:
        np.testing.assert_allclose(evaluate(globe, text) * EARTH_RADIUS, right, atol=0.12)


def test_a_turning_globe_has_vorticity_and_no_divergence():
    lon, lat = degrees(NODES)
    flow = np.cross([0.6, 0, 0.8], NODES)
    parts = {
        name: ("nCells", (flow * way).sum(1), {"units": "m s-1"})
        for name, way in [("u", vectors(lon + 90, 0 * lat)), ("v", vectors(lon, lat + 90))]
    }
    path = meshes.mpas(**parts)
    np.testing.assert_allclose(evaluate(path, "divergence(u, v)") * EARTH_RADIUS, 0, atol=0.04)
    vorticity = evaluate(path, "vorticity(u, v)")
    np.testing.assert_allclose(vorticity * EARTH_RADIUS, 2 * NODES @ [0.6, 0, 0.8], atol=0.04)
    assert xr.load_dataset("evaluated.nc").result.units == "s-1"


def test_maps_and_contours_look_as_those_of_a_grid_do(globe):
    grid = write(
        "g.nc", lon=("lon", LON[0], EAST), lat=("lat", LAT[:, 0], NORTH), f=("lat lon", ON_GRID)
    )
    for projection in ("mollweide", "north-polar"):
        options = [
            "--var",
            "f",
            "--projection",
            projection,
            "--centre",
            "150",
            "--color-range",
            "-9,9",
        ]
        options += ["--contours", "f", "--levels", "-2,1,3"]
        assert difference(picture(globe, options), picture(grid, options)) < 0.03


def test_a_result_keeps_its_mesh(globe):
    answer("eval", globe, "--expr", "f", "--out", "r.nc")
    np.testing.assert_allclose(
        evaluate("r.nc", "regrid(result, like: lonlat(5))"),
        evaluate(globe, "regrid(f, like: lonlat(5))"),
        atol=1e-6,
    )


def test_conservative_weights_are_those_of_cdo():
    noise = np.random.default_rng(1).uniform(size=len(CENTRES))
    path = meshes.icon(f=("cell", noise, {"coordinates": "clon clat"}))
    answer("eval", path, "--expr", "regrid(f, like: lonlat(6))", "--out", "ours.nc")
    subprocess.run(["cdo", "-s", "remapcon,ours.nc", path, "theirs.nc"], check=True)
    np.testing.assert_allclose(read("ours.nc"), read("theirs.nc", "f"), atol=1e-4)


@pytest.mark.parametrize("nested", [True, False])
@pytest.mark.parametrize("side", [1, 2, 8, 256])
def test_healpix_has_the_cells_of_healpy(nested, side):
    cells = np.arange(12 * side**2)
    crs = {
        "grid_mapping_name": "healpix",
        "healpix_nside": side,
        "healpix_order": "nest" if nested else "ring",
    }
    path = write(
        "m.nc", f=("cell", cells.astype("f8"), {"grid_mapping": "crs"}), crs=("", np.int32(0), crs)
    )
    np.testing.assert_allclose(
        places_of(path), healpy.pix2ang(side, cells, nested, lonlat=True), atol=1e-9
    )
    found = evaluate(
        path, 'regrid(f, like: lonlat(2, -179.7, 180.3, -89.9, 88.1), method: "nearest")'
    )
    right = healpy.ang2pix(side, LON[:-1] + 0.3, LAT[:-1] + 0.1, nested, lonlat=True)
    assert (found == right).mean() > 0.995


def test_a_part_of_healpix_lists_its_cells():
    cells = np.arange(700, 900)
    listed = {"grid_name": "healpix", "level": 4, "indexing_scheme": "nested"}
    path = write("m.nc", cell=("cell", cells, listed), f=("cell", cells * 1.0))
    np.testing.assert_allclose(
        places_of(path), healpy.pix2ang(16, cells, True, lonlat=True), atol=1e-9
    )


def test_a_mesh_in_a_second_file_is_found_and_an_absent_one_is_asked_for():
    mesh = meshes.ugrid("mesh.nc", data=False)
    data = write("data.nc", f=("ncol", smooth(CENTRES)), n=("points", smooth(NODES)))
    for files in ([mesh, data], [data, mesh]):
        for name in "fn":
            assert stats(files, name, "--weight", "area")["weight"] == pytest.approx(EARTH_AREA)
    assert "open the file of its grid" in answer("info", data)["notices"][0]
    assert answer("info", mesh)["variables"][0]["name"] == "cell_area"
    for files, needed in [
        (
            write("a.nc", {"grid_file_uri": "http://x/icon_0013.nc"}, f=("ncells", np.ones(20))),
            "icon_0013.nc",
        ),
        (write("b.nc", f=("nod2", np.ones(20))), "fesom.mesh.diag.nc"),
        (healpix(True)[0], "--mesh healpix:nested"),
    ]:
        assert needed in answer("info", files)["notices"][0]
        assert needed in refusal("render", files, "--var", "f", "--out", "p.png")
    assert "12 × nside²" in refusal("info", data, "--mesh", "healpix:ring")


def test_faces_may_differ_in_their_corners_and_lie_on_a_projection():
    topology = {
        "cf_role": "mesh_topology",
        "node_coordinates": "nx ny",
        "face_node_connectivity": "faces",
        "face_dimension": "face",
    }
    metres = {"units": "m", "grid_mapping": "crs"}
    path = write(
        "m.nc",
        mesh=("", np.int32(0), topology),
        crs=("", np.int32(0), {"epsg": 3035}),
        nx=("node", 4e6 + np.array([0, 100, 100, 0, 200.0]), metres),
        ny=("node", 3e6 + np.array([0, 0, 100, 100, 0.0]), metres),
        faces=("corner face", np.array([[0, 1], [1, 4], [2, 2], [3, -1]], "i4")),
        f=("face", [1.0, 2.0]),
    )
    np.testing.assert_allclose(evaluate(path, "area(f)"), [1e4, 5e3], rtol=5e-3)


@pytest.mark.parametrize("node", [len(NODES), -3])
def test_a_node_out_of_range_is_named(node):
    meshes.ugrid(data=False, f=("face", smooth(CENTRES)))
    with netCDF4.Dataset("m.nc", "a") as file:
        file["faces"][17, 1] = node
    for call in (["stats", "--weight", "area"], ["render", "--out", "p.png"]):
        assert f"m.nc: faces: face 17 names node {node}" in refusal(call, "m.nc", "--var", "f")


def fvcom():
    lon, lat, faces = meshes.bay()
    levels = np.repeat([[0], [-0.2], [-0.5], [-1]], len(lon), 1)
    layers = (levels[1:] + levels[:-1]) / 2
    floor, surface = 10 + 300 * (lon - 180), np.full((1, len(lon)), 2.0)
    depth = -(surface + layers * (floor + surface))
    return write(
        "bay.nc",
        lon=("node", lon, EAST),
        lat=("node", lat, NORTH),
        nv=("three nele", (faces.T + 1).astype("i4")),
        siglay=("siglay node", layers),
        siglev=("siglev node", levels),
        time=("time", [0.0], {"units": "days since 2020-01-01"}),
        h=("node", floor),
        zeta=("time node", surface),
        temp=("time siglay node", depth[None] + 1000 * (lat - 50), {"units": "degC"}),
        salinity=("time siglay node", depth[None] + 30, {"units": "1e-3"}),
        u=("time siglay nele", np.ones((1, 3, len(faces))), {"units": "m s-1"}),
    )


def test_a_bay_has_its_coast_its_depths_and_its_volume():
    path = fvcom()
    side = np.radians(0.001) * EARTH_RADIUS
    area = (400 - 9) * side**2 * np.cos(np.radians(50))
    volume = 12 * area + 300 * 0.0055 * 9 * area / 391
    for name in ("temp", "u"):
        assert stats(path, name, "--at", "siglay=0", "--weight", "area")["weight"] == pytest.approx(
            area, rel=1e-4
        )
        assert stats(path, name, "--weight", "volume")["weight"] == pytest.approx(volume, rel=1e-3)
    # At constant depth it changes northwards alone, though the layers slope.
    slopes = evaluate(path, "ddx(temp)"), evaluate(path, "ddy(temp)")
    assert np.nanmax(abs(slopes[0])) < 1e-5 and np.nanmedian(slopes[1]) == pytest.approx(
        1 / side, rel=1e-4
    )
    along = evaluate(
        path, 'section(on_level(salinity, depth(salinity), 4), "179.991,49.9945 180.009,49.9945")'
    )
    assert 0.1 < np.isnan(along).mean() < 0.25  # the island
    np.testing.assert_allclose(along[~np.isnan(along)], 34, atol=1e-4)
    assert "regrid(temp, like: u)" in refusal("stats", path, "--var", "u * temp")
    np.testing.assert_allclose(np.nanmax(evaluate(path, "regrid(u, like: temp)")), 1)


def test_every_view_draws_a_bay():
    path = fvcom()
    for options in (
        ["--plane", "xz", "--at", "node=300"],
        ["--track", "179.992,50 180.008,50.005"],
        ["--var", "u", "--arrows", "u,u", "--hatch", "temp > 5"],
        ["--view", "profile", "--at", "node=300"],
        ["--view", "ts", "--x", "salinity", "--y", "temp", "--weight", "volume"],
        ["--view", "series", "--along", "siglay"],
    ):
        named = [] if "--var" in options or "--x" in options else ["--var", "temp"]
        assert count_of(picture(path, named, options), (255, 255, 255)) < 600 * 400
    assert "Distance (km)" in words_in(path, "--var", "temp", "--plane", "yz")


def test_what_needs_rows_offers_a_grid_that_works():
    path = fvcom()
    told = refusal("render", path, "--view", "iso", "--var", "temp", "--out", "p.png")
    offered = told[told.index("regrid(") :].strip().rstrip(".")
    grid = evaluate(path, offered)
    assert 0.8 < np.isfinite(grid).mean() < 0.99
    picture(path, "--view", "iso", "--var", offered)
    for text in ("median(temp, 3)", "mean(temp, along: x)", "fill(temp, 2)"):
        assert "regrid(temp, like: lonlat(" in refusal(
            "eval", path, "--expr", text, "--out", "r.nc"
        )


def test_the_levels_of_mpas_end_at_the_floor():
    wet = np.random.default_rng(1).integers(1, 4, len(NODES)).astype("i4")
    path = meshes.mpas(
        refBottomDepth=("nVertLevels", [10.0, 30, 100]),
        maxLevelCell=("nCells", wet),
        temperature=("Time nCells nVertLevels", np.ones((1, len(NODES), 3))),
    )
    areas = meshes.SphericalVoronoi(NODES).calculate_areas() * EARTH_RADIUS**2
    found = stats(path, "temperature", "--weight", "volume")
    assert found["count"] == wet.sum()
    assert found["weight"] == pytest.approx(areas @ np.array([10, 30, 100])[wet - 1])
    picture(path, "--var", "temperature", "--plane", "xz")


def test_two_runs_on_one_mesh_meet_cell_by_cell():
    files = [meshes.icon("a.nc"), "--input", "b=" + meshes.icon("b.nc")]
    assert (evaluate(files, "b.f - f") == 0).all()
    turned = meshes.ugrid("c.nc", NODES, TRIANGLES[::-1])
    assert "regrid(" in refusal("stats", "a.nc", "--input", "b=" + turned, "--var", "b.f - f")


def test_a_memory_limit_and_ranks_give_the_same():
    files = healpix(True, 64)
    for text in ("gradmag(f)", "regrid(f, like: lonlat(1))"):
        np.testing.assert_array_equal(
            evaluate(files, text, "--memory-limit", "64M"), evaluate(files, text)
        )
    call = ["stats", *files, "--var", "f", "--where", "y > 10", "--weight", "area"]
    assert answer_of_ranks(call) == pytest.approx(answer(call))


@pytest.mark.parametrize(
    ("files", "name", "share"),
    [
        (["mesh.QU.1920km.151026.nc"], "cellQuality", 1),
        (["mesh.QU.1920km.151026.nc"], "areaTriangle", 1),
        (["outCSne30.ug", "outCSne30_vortex.nc"], "psi", 1),
        (["fesom.mesh.diag.nc", "sst.fesom.1948.nc"], "sst", 0.67),
        (["healpix/data.nc"], "psi", 1),
        (["test-c12.native.nc4"], "PHIS", 1),
        (["icon_test.nc"], "t2m_2d", 1),
    ],
)
def test_the_samples_have_their_values_and_areas(files, name, share):
    paths = [real_data("meshes/" + file) for file in files]
    call = paths + (["--mesh", "healpix:nested"] if "healpix" in files[0] else [])
    np.testing.assert_array_equal(evaluate(call, name), read(paths[-1], name))
    area = stats(call, name, "--weight", "area")["weight"]
    assert area == pytest.approx(share * EARTH_AREA, rel=1e-4 if share == 1 else 0.02)
