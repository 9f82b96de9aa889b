"""GRIB files that ecCodes writes, judged by the values and the places that it reads from them."""

import os
from datetime import datetime
from pathlib import Path

import eccodes
import numpy as np
import pytest
import xarray as xr
from pictures import picture
from program import (
    EARTH_AREA,
    answer,
    answer_of_ranks,
    evaluate,
    read,
    real_data,
    refusal,
    stats,
)
from rasters import metres_apart

# Debian's package of eccodes points this at a folder that it lacks.
os.environ.pop("PROJ_LIB", None)

SMALL = {"Ni": 9, "Nj": 5}
MISSING = 9999


def degrees(first, last):
    ends = {"First": first, "Last": last}
    return {
        f"{kind}Of{end}GridPointInDegrees": place[n]
        for end, place in ends.items()
        for n, kind in enumerate(("longitude", "latitude"))
        if place
    }


def steps(along, across):
    return {"iDirectionIncrementInDegrees": along, "jDirectionIncrementInDegrees": across}


REGION = SMALL | degrees((350, 60), (30, 40)) | steps(5, 5)
ROTATED = {"gridType": "rotated_ll"} | SMALL | degrees((-4, -2), (4, 2)) | steps(1, 1)
ROTATED |= {"jScansPositively": 1, "latitudeOfSouthernPoleInDegrees": -40}
ROTATED |= {"longitudeOfSouthernPoleInDegrees": 10}
FLAT = {"Nx": 9, "Ny": 5, "DxInMetres": 50_000, "DyInMetres": 50_000, "jScansPositively": 1}
LAMBERT = {"gridType": "lambert"} | FLAT | degrees((250, 30), None) | {"LoVInDegrees": 262}
LAMBERT |= {"Latin1InDegrees": 33, "Latin2InDegrees": 45}
POLAR = {"gridType": "polar_stereographic"} | FLAT | degrees((200, 70), None)
POLAR |= {"orientationOfTheGridInDegrees": 250}


def message(sample="GRIB2", grid=REGION, seed=0, values=None, packing=None, **keys):
    """Its bytes. The values are random unless given."""
    handle = eccodes.codes_grib_new_from_samples(sample)
    points = eccodes.codes_get(handle, "numberOfDataPoints")
    for key, value in (grid | {"bitsPerValue": 16} | keys).items():
        eccodes.codes_set(handle, key, value)
    if values is None:
        size = grid.get("Ni", grid.get("Nx", 0)) * grid.get("Nj", grid.get("Ny", 0)) or points
        values = np.random.default_rng(seed).uniform(250, 300, size)
    eccodes.codes_set_values(handle, np.ravel(values))
    if packing:
        eccodes.codes_set(handle, "packingType", packing)
    made = eccodes.codes_get_message(handle)
    eccodes.codes_release(handle)
    return made


def grib(*messages, path="f.grib"):
    Path(path).write_bytes(b"".join(messages))
    return path


def decoded(own, key="values"):
    handle = eccodes.codes_new_from_message(own)
    values = eccodes.codes_get_array(handle, key)
    eccodes.codes_release(handle)
    return np.where(values == MISSING, np.nan, values)


def points_of(path, name):
    """Sounder's longitudes, latitudes and values, flat."""
    return [evaluate(path, own).ravel() for own in (*positions_of(path, name), name)]


def positions_of(path, name):
    has_axes = "longitude" in answer("info", path)["variables"][0]["dims"]
    own = ("longitude", "latitude") if has_axes else (f"`{name}:longitude`", f"`{name}:latitude`")
    return [f"0 * missing({name}) + {text}" for text in own]


def assert_as_eccodes(path, name, own):
    longitudes, latitudes, values = points_of(path, name)
    np.testing.assert_array_equal(values, decoded(own).astype("f4"))
    stated = decoded(own, "longitudes"), decoded(own, "latitudes")
    assert metres_apart((longitudes, latitudes), stated) < 150


def shapes(path):
    return {
        own["name"]: dict(zip(own["dims"], own["shape"], strict=True))
        for own in answer("info", path)["variables"]
    }


@pytest.mark.parametrize("edition", ["GRIB1", "GRIB2"])
@pytest.mark.parametrize(
    "name", ["region", "northwards", "westwards", "rotated", "lambert", "polar"]
)
def test_grids_lie_where_eccodes_puts_them(edition, name):
    grid = {
        "region": REGION,
        "northwards": REGION | degrees((350, 40), (30, 60)) | {"jScansPositively": 1},
        "westwards": REGION | degrees((30, 60), (350, 40)) | {"iScansNegatively": 1},
        "rotated": ROTATED,
        "lambert": LAMBERT | ({"LaDInDegrees": 33} if edition == "GRIB2" else {}),
        "polar": POLAR | ({"LaDInDegrees": 60} if edition == "GRIB2" else {}),
    }[name]
    own = message(edition, grid, shortName="t")
    assert_as_eccodes(grib(own), "t", own)


@pytest.mark.parametrize(
    "sample", ["regular_gg_sfc_grib1", "reduced_gg_pl_32_grib1", "reduced_gg_pl_32_grib2"]
)
def test_gaussian_grids_cover_the_globe(sample):
    own = message(sample, {}, shortName="t")
    assert_as_eccodes(grib(own), "t", own)
    assert stats("f.grib", "t", "--weight", "area")["weight"] == pytest.approx(EARTH_AREA, rel=1e-3)
    covered = evaluate(
        "f.grib", 'regrid(t, like: lonlat(1, -180, 180, -85, 85), method: "nearest")'
    )
    assert not np.isnan(covered).any()


def test_a_reduced_grid_is_interpolated_between_its_rows():
    own = message("reduced_gg_pl_48_grib2", {}, shortName="t")
    longitudes, latitudes = np.radians([decoded(own, "longitudes"), decoded(own, "latitudes")])
    path = grib(
        message(
            "reduced_gg_pl_48_grib2",
            {},
            shortName="t",
            values=np.cos(latitudes) * np.sin(longitudes),
        )
    )
    values = evaluate(path, 'regrid(t, like: lonlat(2), method: "linear")')[0, 0]
    east, north = (np.radians(read("evaluated.nc", name)) for name in ("lon", "lat"))
    np.testing.assert_allclose(values[1:-1], np.outer(np.cos(north), np.sin(east))[1:-1], atol=2e-3)


@pytest.mark.parametrize("by_columns", [0, 1])
@pytest.mark.parametrize("alternates", [0, 1])
def test_any_scanning_order_gives_the_same_map(by_columns, alternates):
    plane = np.arange(45.0).reshape(5, 9)
    stored = (plane.T if by_columns else plane).copy()
    if alternates:
        stored[1::2] = stored[1::2, ::-1]
    order = {"jPointsAreConsecutive": by_columns, "alternativeRowScanning": alternates}
    np.testing.assert_array_equal(evaluate(grib(message(values=stored, **order)), "t")[0], plane)


@pytest.mark.parametrize("packing", ["simple", "ccsds", "jpeg", "png", "ieee"])
def test_bitmaps_are_missing_in_every_packing(packing):
    values = np.linspace(1, 2, 2000)
    values[[0, 7, 8, 44]] = MISSING
    grid = REGION | {"Ni": 50, "Nj": 40}
    own = message(grid=grid, values=values, packing="grid_" + packing, bitmapPresent=1)
    found = evaluate(grib(own), "t").ravel()
    assert np.isnan(found).sum() == 4
    np.testing.assert_allclose(found, decoded(own), rtol=1e-7)


def test_messages_are_gathered_in_any_order_and_absent_ones_are_missing():
    places = [(d, m, p) for d in (1, 2) for m in (0, 1, 2) for p in (500, 850)][:-1]
    made = {
        (day, member, level): message(
            seed=n,
            productDefinitionTemplateNumber=1,
            dataDate=20200100 + day,
            number=member,
            typeOfLevel="isobaricInhPa",
            level=level,
        )
        for n, (day, member, level) in enumerate(places)
    }
    path = grib(*np.random.default_rng(0).permutation(np.array(list(made.values()), object)))
    assert list(shapes(path)["t"]) == ["time", "number", "isobaricInhPa", "latitude", "longitude"]
    values = evaluate(path, "t")
    assert np.isnan(values[1, 2, 1]).all()
    for (day, member, level), own in made.items():
        expected = decoded(own).astype("f4")
        np.testing.assert_array_equal(values[day - 1, member, level // 850].ravel(), expected)
    call = ["hist", path, "--bins", "9,9", "--x", "t", "--y", "t * t"]
    assert answer(call, "--memory-limit", "1M") == answer(call) == answer_of_ranks(call)


def test_steps_are_dates_unless_forecasts_overlap():
    def forecast(day):
        return [message(dataDate=day, dataTime=0, step=step) for step in (0, 12, 24)]

    time = answer("info", grib(*forecast(20200101)))["axes"][0]
    assert (time["size"], time["last"]) == (3, "2020-01-02T00:00:00")
    assert list(shapes(grib(*forecast(20200101), *forecast(20200102)))["t"].items())[:2] == [
        ("time", 2),
        ("step", 3),
    ]
    files = [grib(own, path=f"f{n}.grib2") for n, own in enumerate(forecast(20200101))]
    assert shapes(files)["t"]["time"] == 3


def test_a_file_that_mixes_levels_and_grids_opens_whole():
    soil = {"typeOfFirstFixedSurface": 106, "typeOfSecondFixedSurface": 106}
    soil |= {"scaleFactorOfFirstFixedSurface": 2, "scaleFactorOfSecondFixedSurface": 2}
    layers = [
        soil | {"scaledValueOfFirstFixedSurface": top, "scaledValueOfSecondFixedSurface": bottom}
        for top, bottom in [(0, 10), (10, 40)]
    ]
    made = [
        message(seed=1, typeOfLevel="isobaricInhPa", level=500),
        message(seed=2, typeOfLevel="isobaricInPa", level=40),
        message(seed=3, typeOfLevel="hybrid", level=7),
        message(seed=4, typeOfLevel="hybrid", level=7),
        message(seed=5, grid=LAMBERT, typeOfLevel="isobaricInhPa", level=500),
        *(message(seed=6, **layer) for layer in layers),
    ]
    path = grib(*made)
    found = shapes(path)
    assert list(found) == ["t", "t_hybrid", "t_hybrid_2", "t_2", "t_depthBelowLandLayer"]
    assert sum(stats(path, name)["count"] for name in found) == 45 * len(made)
    axes = {axis["name"]: (axis["first"], axis["last"]) for axis in answer("info", path)["axes"]}
    assert axes["isobaricInhPa"] == (0.4, 500) and axes["depthBelowLandLayer"] == (0.05, 0.25)
    for name in found:
        picture(path, "--var", name)


def sections(own):
    found, at = {}, 16
    while own[at : at + 4] != b"7777":
        length = int.from_bytes(own[at : at + 4])
        found[own[at + 4]] = own[at : at + length]
        at += length
    return found


def test_a_message_may_hold_several_fields_and_follow_a_heading():
    values = np.where(np.arange(45) % 7 == 0, MISSING, np.arange(45.0))
    u, v = (message(shortName=name, values=values + 0, bitmapPresent=1) for name in "uv")
    first, second = sections(u), sections(v) | {6: b"\0\0\0\6\6\xfe"}
    body = b"".join([*first.values(), *(second[n] for n in (4, 5, 6, 7))]) + b"7777"
    path = grib(
        b"\x01\r\r\n123\r\r\nHTXE50 KWBC\r\r\n",
        u[:8] + (16 + len(body)).to_bytes(8) + body,
        bytes(90),
    )
    for name in "uv":
        np.testing.assert_array_equal(evaluate(path, name).ravel(), decoded(u))


def test_a_message_of_edition_1_may_exceed_8_megabytes():
    grid = {"Ni": 3000, "Nj": 1501} | degrees((0, 90), (359.88, -90)) | steps(0.12, 0.12)
    large = message("GRIB1", grid, shortName="t", bitsPerValue=24)
    path = grib(large, message("GRIB1", shortName="q"))
    assert stats(path, "t")["mean"] == pytest.approx(decoded(large).mean(), rel=1e-7)
    assert stats(path, "q")["count"] == 45


@pytest.mark.parametrize(("relative", "name"), [(1, "x_wind"), (0, "eastward_wind")])
def test_winds_say_whether_they_follow_the_grid(relative, name):
    path = grib(message(grid=LAMBERT, shortName="10u", resolutionAndComponentFlags=8 * relative))
    assert answer("info", path)["variables"][0]["attributes"]["standard_name"] == name


@pytest.mark.parametrize("sample", ["sh_ml_grib1", "sh_ml_grib2"])
def test_spectral_fields_are_refused_by_name(sample):
    spectral = eccodes.codes_get_message(eccodes.codes_grib_new_from_samples(sample))
    assert "spherical harmonics" in refusal("info", grib(spectral))
    path = grib(spectral, message(shortName="q"))
    assert list(shapes(path)) == ["q"] and "spectral" in answer("info", path)["notices"][0]


def test_opening_decodes_nothing_and_damage_is_named():
    own = message(packingType="grid_jpeg")
    data = sections(own)[7]
    path = grib(message(dataDate=20200101), own.replace(data, data[:5] + bytes(len(data) - 5)))
    assert shapes(path)["t"]["time"] == 2
    assert "f.grib: message 2" in refusal("stats", path, "--var", "t")
    assert os.listdir() == ["f.grib"]
    for edition in ("GRIB1", "GRIB2"):
        whole = message(edition)
        for kept in (5, 20, len(whole) - 3):
            told = refusal("info", grib(whole, whole[:kept]))
            assert "cut short" in told and "message 2" in told


def test_the_samples_have_the_values_and_places_of_eccodes():
    for file in ["era5-single-level-scalar-time", "lambert_grid", "reduced_gg"]:
        path = real_data(f"formats/grib/{file}.grib")
        assert_as_eccodes(path, next(iter(shapes(path))), Path(path).read_bytes())
    for file in ["fields_with_missing_values", "multi_param_on_multi_dims"]:
        path = real_data(f"formats/grib/{file}.grib")
        found = {}
        for name in shapes(path):
            answer("eval", path, "--expr", name, "--out", "r.nc")
            found[name] = xr.load_dataset("r.nc").result
        with open(path, "rb") as source:
            while handle := eccodes.codes_grib_new_from_file(source):
                key = {
                    k: eccodes.codes_get(handle, k)
                    for k in ("cfVarName", "level", "validityDate", "validityTime")
                }
                day = np.datetime64(datetime.strptime(str(key["validityDate"]), "%Y%m%d"))
                own = found[key["cfVarName"]].sel(
                    time=day + np.timedelta64(key["validityTime"] // 100, "h")
                )
                own = own.sel(isobaricInhPa=key["level"]) if "isobaricInhPa" in own.dims else own
                expected = decoded(eccodes.codes_get_message(handle)).astype("f4")
                np.testing.assert_array_equal(own.values.ravel(), expected)
