"""regrid between grounds, judged by CDO and by integrals."""

import grids
import netCDF4
import numpy as np
import ocean
import pyproj
import pytest
import xarray as xr
from grids import cdo, smooth, write_on
from numpy.testing import assert_allclose, assert_array_equal
from program import EAST, LEVITUS, NORTH, evaluate, read, real_data, refusal, stats, write

GRIDS = {
    "globe": lambda: grids.globe(10),
    "shifted": lambda: grids.globe(7.5, west=-183),
    "region": lambda: grids.Regular(np.arange(-31, 62, 4.0), np.arange(81, 20, -3.0)),
    "tilted": grids.tilted_globe,
    "arctic": grids.arctic,
    "tripolar": grids.tripolar,
}
PAIRS = [
    ("globe", "shifted"),
    ("shifted", "region"),
    ("region", "globe"),
    ("tripolar", "globe"),
    ("shifted", "tripolar"),
    ("tilted", "region"),
    ("arctic", "shifted"),
    ("globe", "arctic"),
    ("tripolar", "tilted"),
    ("arctic", "tripolar"),
]
TARGET = ["--input", "g=target.nc"]


def regridded(method=None, *options):
    how = f', method: "{method}"' if method else ""
    return evaluate("source.nc", f"regrid(f, like: g.f{how})", TARGET, *options)


def by_cdo(operator):
    cdo(f"{operator},target.nc", "source.nc", "cdo.nc")
    return read("cdo.nc", "f")


def write_pair(source, target, land=False):
    source, target = (GRIDS[own]() if isinstance(own, str) else own for own in (source, target))
    values = smooth(source.lon, source.lat) + np.random.default_rng(1).normal(size=source.lon.shape)
    if land:
        values[grids.is_land(source.lon, source.lat)] = np.nan
    write_on("source.nc", source, values)
    write_on("target.nc", target)
    return source, target, values


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_conservative_equals_cdo(source, target):
    write_pair(source, target, land=True)
    assert_allclose(regridded(), by_cdo("remapcon"), atol=1e-6)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("globe", "shifted"),
        ("tripolar", "globe"),
        ("shifted", "tilted"),
        ("tripolar", "tilted"),
        (grids.tilted_globe(corners=False), "globe"),
    ],
)
def test_integrals_are_conserved(source, target):
    own, other, values = write_pair(source, target)
    # Nothing lies near the tripolar grid's southern edge, where cells are only partly covered.
    write_on("source.nc", own, np.where(own.lat > -40, values, 0))
    before = stats("source.nc", "f", "--weight", "area")
    after = stats("source.nc", "regrid(f, like: g.f)", TARGET, "--weight", "area")
    integral = before["mean"] * before["weight"]
    assert after["mean"] * after["weight"] == pytest.approx(integral, rel=1e-9)


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_linear_equals_cdo_between_the_centres(source, target):
    _, cells, _ = write_pair(source, target)
    own, theirs = regridded("linear"), by_cdo("remapbil")
    # Near a pole each has its own way, and CDO's leaves the fold out.
    compared = ~np.isnan(own + theirs) & (np.abs(cells.lat) < 65)
    assert compared.sum() > 0.85 * (~np.isnan(theirs) & (np.abs(cells.lat) < 65)).sum() > 0
    assert np.mean(np.abs(own - theirs)[compared] < 1e-3) > 0.98


@pytest.mark.parametrize("source", ["globe", "tilted", "tripolar"])
def test_linear_covers_seams_folds_and_poles(source):
    target = grids.Regular(np.arange(-180, 181, 3.0), np.arange(-69, 91, 3.0))
    write_on("source.nc", GRIDS[source]())
    write_on("target.nc", target)
    assert_allclose(regridded("linear"), smooth(target.lon, target.lat), atol=0.45)


@pytest.mark.parametrize(("source", "target"), [("tilted", "region"), ("tripolar", "arctic")])
def test_nearest_equals_cdo(source, target):
    write_pair(source, target, land=True)
    assert np.mean(np.isclose(regridded("nearest"), by_cdo("remapnn"), equal_nan=True)) > 0.99


def test_nearest_takes_the_nearest_coordinates_and_is_the_default_for_classes():
    source, target = grids.globe(10), grids.Regular(np.arange(2, 99, 3.3), np.arange(1, 50, 3.3))
    classes = np.random.default_rng(2).integers(1, 4, source.lon.shape).astype(float)
    write_on("source.nc", source, classes, {"flag_values": [1, 2, 3], "flag_meanings": "a b c"})
    write_on("target.nc", target)
    expected = xr.open_dataset("source.nc").f.sel(
        x=target.axes[0], y=target.axes[1], method="nearest"
    )
    assert_array_equal(regridded(), expected)
    assert xr.open_dataset("evaluated.nc").result.flag_meanings == "a b c"
    write(
        "source.nc",
        **source.coordinates()[0],
        f=("y x", classes.astype("i1"), {"long_name": "basin"}),
    )
    assert_array_equal(regridded(), expected)


@pytest.mark.parametrize("method", ["conservative", "linear", "nearest"])
def test_land_neither_spreads_nor_biases_a_coast(method):
    source = grids.globe(10)
    target = grids.Regular(np.arange(0, 80.1, 2.5), np.arange(20, 80.1, 2.5))
    land = grids.is_land(source.lon, source.lat)
    write_on("source.nc", source, np.where(land, np.nan, 7.0))
    write_on("target.nc", target)
    assert_allclose(
        regridded(method), np.where(np.kron(land[11:17, :8], np.ones((4, 4))), np.nan, 7)
    )


@pytest.mark.parametrize("source", ["region", "arctic"])
def test_nothing_is_extrapolated(source):
    write_pair(source, "shifted")
    covered = ~np.isnan(regridded())
    for method in ("linear", "nearest"):
        own = ~np.isnan(regridded(method))
        assert 0 < own.sum() < covered.sum()
        assert not (own & ~covered).any()


@pytest.mark.parametrize("method", ["conservative", "linear", "nearest"])
def test_halos_count_once_and_get_values(method):
    plain = grids.tripolar(corners=False)
    values = smooth(plain.lon, plain.lat)
    halo = grids.tripolar(corners=False)

    def widened(own, rim=None):
        folded = np.vstack([own, own[-1, ::-1] if rim is None else np.full(own.shape[1], rim)])
        return np.pad(folded, ((0, 0), (1, 1)), "wrap")

    halo.lon, halo.lat = widened(plain.lon), widened(plain.lat)
    write_on("target.nc", grids.globe(7.5, west=-183))
    write_on("source.nc", plain, values)
    expected = regridded(method)
    stale = widened(values, rim=500)
    stale[:, [0, -1]] = 500
    write_on("source.nc", halo, stale)
    assert_allclose(regridded(method), expected, atol=0.03)
    write_on("source.nc", grids.globe(10))
    write_on("target.nc", halo)
    back = regridded(method)
    assert_allclose(back[:20, 0], back[:20, -2], atol=0.05)


def test_a_repeated_column_counts_once_and_gets_values():
    write_on("target.nc", grids.Regular(np.arange(0, 371, 10.0), np.arange(-90, 91, 10.0)))
    for source in (grids.tripolar(), grids.globe(7.5, west=-183)):
        write_on("source.nc", source)
        result = regridded()
        assert_allclose(result[:, 0], result[:, -1], atol=1e-9)
        assert not np.isnan(result[2:]).any()


@pytest.mark.parametrize("method", ["conservative", "linear", "nearest"])
def test_the_way_a_file_is_stored_changes_nothing(method):
    write_on("target.nc", grids.Regular(np.arange(-41, 120, 6.0), np.arange(-88, 70, 6.0)))
    text = f'regrid(temp, like: g.f, method: "{method}")'
    expected = evaluate(ocean.write_ocean("plain.nc"), text, TARGET)
    for how in (
        {"roll": 7, "wrap": -180},
        {"turns": -1, "flips": "lat lon"},
        {"order": "lon time lat depth"},
    ):
        assert_allclose(
            evaluate(ocean.write_ocean("own.nc", **how), text, TARGET), expected, rtol=1e-6
        )


def write_projected(path, crs, x, y):
    lon, lat = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(*np.meshgrid(x, y))
    write(
        path,
        x=("x", x, {"units": "m", "standard_name": "projection_x_coordinate"}),
        y=("y", y, {"units": "m", "standard_name": "projection_y_coordinate"}),
        crs=("", 0, pyproj.CRS(crs).to_cf()),
        f=("y x", smooth(lon, lat), {"grid_mapping": "crs"}),
    )
    return smooth(lon, lat)


@pytest.mark.parametrize("method", ["conservative", "linear"])
def test_projected_grids(method):
    metres = np.arange(-2.95e6, 3e6, 1e5)
    cap = grids.Regular(np.arange(0, 361, 5.0), np.arange(68, 90.1, 2.0))
    write_projected("source.nc", 3413, metres, metres[::-1])
    write_on("target.nc", cap)
    assert_allclose(regridded(method), smooth(cap.lon, cap.lat), atol=0.06)
    write_on("source.nc", grids.globe(1))
    expected = write_projected("target.nc", 3413, metres, metres[::-1])
    assert_allclose(regridded(method), expected, atol=0.05)
    with netCDF4.Dataset("evaluated.nc") as result:
        assert result[result["result"].grid_mapping].grid_mapping_name == "polar_stereographic"


def test_cartesian_grids_in_other_units():
    x, y = np.arange(0.5, 12), np.arange(0.5, 8)
    values = np.random.default_rng(3).normal(size=(8, 12))
    axes = {
        "x": ("x", x, {"units": "km", "axis": "X"}),
        "y": ("y", y, {"units": "km", "axis": "Y"}),
    }
    write("source.nc", **axes, f=("y x", values))
    x, y = np.arange(1e3, 12e3, 2e3), np.arange(1e3, 8e3, 2e3)
    axes = {"x": ("x", x, {"units": "m", "axis": "X"}), "y": ("y", y, {"units": "m", "axis": "Y"})}
    write("target.nc", **axes, f=("y x", np.ones((4, 6))))
    assert_allclose(regridded(), values.reshape(4, 2, 6, 2).mean(axis=(1, 3)), atol=1e-12)


def test_zonal_means_meet_by_latitude():
    _, target, _ = write_pair("globe", "shifted")
    zonal = evaluate("source.nc", "regrid(mean(f, along: x), like: mean(g.f, along: x))", TARGET)
    assert_allclose(zonal, regridded().mean(axis=1), atol=1e-9)


def test_directions_are_not_averaged_across_north():
    source = grids.globe(10)
    values = np.where(np.arange(36) % 2 == 0, 350.0, 20.0) * np.ones((18, 1))
    write_on(
        "source.nc", source, values, {"standard_name": "wind_from_direction", "units": "degree"}
    )
    write_on("target.nc", grids.globe(20))
    assert_allclose(regridded(), 5, atol=1e-6)


def test_the_result_has_the_targets_places_and_the_sources_units():
    _, target, _ = write_pair("globe", "tripolar")
    write_on("target.nc", target, attributes={"units": "m"})
    regridded()
    result = xr.open_dataset("evaluated.nc").result
    assert result.units == "degC"
    (lon,) = (own for own in result.coords.values() if own.attrs.get("units") == "degrees_east")
    assert_allclose(lon, target.lon)


def test_cuts_and_a_memory_limit_change_nothing():
    write_on("target.nc", grids.tripolar(96, 60))
    text = "regrid(TEMP + ddx(TEMP) * 1e5, like: g.f)"
    whole = evaluate(LEVITUS, text, TARGET)
    assert_array_equal(evaluate(LEVITUS, text, TARGET, "--memory-limit", "2M"), whole)
    write_on("target.nc", grids.globe(7.5))
    whole = evaluate(LEVITUS, text, TARGET)
    assert_array_equal(evaluate(LEVITUS, text, TARGET, "--memory-limit", "1M"), whole)
    part = evaluate(LEVITUS, text, TARGET, "--sel", "x=150:180", "--sel", "y=0:15")
    assert_array_equal(part, whole[:, 12:14, 20:24])


def test_what_cannot_be_regridded_is_refused_with_the_cause():
    write_on("source.nc", GRIDS["region"]())
    write_on("target.nc", grids.Regular([100, 110, 120], [-40, -30, -20]))

    def refused(text):
        return refusal("stats", "source.nc", TARGET, "--var", text)

    apart = refused("regrid(f, like: g.f)")
    assert "31°W to 61°E and 21°N to 81°N" in apart
    assert "100°E to 120°E and 40°S to 20°S" in apart
    assert "regrid(g.f, like: f)" in refused("f - g.f")
    assert "like:" in refused("regrid(f)")
    assert '"nearest"' in refused('regrid(f, like: g.f, method: "cubic")')
    write("target.nc", f=("row column", np.ones((3, 4))))
    assert "no longitudes and latitudes" in refused("regrid(f, like: g.f)")


def test_glorys_against_levitus_equals_cdo():
    glorys = real_data("ocean/GLORYS_coarse_test_data.nc")
    own = evaluate(glorys, "regrid(so, like: l.SALT)", "--input", "l=" + LEVITUS, "--sel", "z=100")
    lon, lat = np.arange(20.5, 380), np.arange(-89.5, 90)
    write("target.nc", x=("x", lon, EAST), y=("y", lat, NORTH), f=("y x", np.zeros((180, 360))))
    with xr.open_dataset(glorys) as data:
        level = (
            grids.interpolated(data.so, depth=[100]).isel(point=0).drop_vars("time").rename("so")
        )
        level.encoding = {"_FillValue": grids.FILL}
        level.to_netcdf("level.nc")
    cdo("remapcon,target.nc", "level.nc", "cdo.nc")
    assert_allclose(own.squeeze(), read("cdo.nc", "so"), atol=1e-4)
