"""Sections, samples and months keep their meaning when they are cut, combined or written."""

from pathlib import Path

import netCDF4
import numpy as np
from numpy.testing import assert_allclose
from ocean import write_ocean
from program import EAST, NORTH, answer, evaluate, read, real_data, refusal, write

SECTION = 'section({}, "141,-30 229,-30")'


def test_a_section_is_missing_outside_the_kept_cells():
    write_ocean("a.nc")
    whole = evaluate("a.nc", SECTION.format("temp"))
    lon, lat = read("evaluated.nc", "longitude"), read("evaluated.nc", "latitude")
    with netCDF4.Dataset("evaluated.nc") as data:
        assert "featureType" not in data.ncattrs()
    Path("evaluated.nc").rename("section.nc")
    assert_allclose(evaluate("section.nc", "`result:longitude`"), lon)
    for cut, kept in (("lon=160:200", (lon > 160) & (lon < 200)), ("lat=-40:-31", lat < -30)):
        found = evaluate("a.nc", SECTION.format("temp"), "--sel", cut)
        assert_allclose(found[..., 1:-1], np.where(kept, whole, np.nan)[..., 1:-1])
    advice = refusal("stats", "a.nc", "--var", SECTION.format("temp"), "--where", "salt > 35")
    assert "write section(salt" in advice


def test_the_distance_of_a_typed_section_has_its_name():
    whole = evaluate(write_ocean("a.nc"), SECTION.format("temp"))
    near = read("evaluated.nc", "distance") < 3000
    assert near.any() and not near.all()
    found = evaluate("a.nc", SECTION.format("temp"), "--where", "distance < 3000")
    assert_allclose(found, np.where(near, whole, np.nan))


def test_sections_of_two_grids_meet():
    write_ocean("a.nc")
    lon, lat = np.arange(130.0, 240), np.arange(-50.0, -20)
    write(
        "b.nc",
        lon=("lon", lon, EAST),
        lat=("lat", lat, NORTH),
        v=("lat lon", lon + 0 * lat[:, None]),
    )
    both = ["a.nc", "--input", "b=b.nc"]
    first = evaluate(both, SECTION.format("temp"))
    expected = first - read("evaluated.nc", "longitude")
    second = SECTION.format("b.v")
    assert_allclose(evaluate(both, f"{SECTION.format('temp')} - {second}"), expected, 1e-6)
    formula = ["--do", f"add-field(s, {SECTION.format('temp')})"]
    assert_allclose(evaluate(both, f"s - {second}", formula), expected, 1e-6)


def test_a_value_for_each_profile_opens_as_points():
    floats = real_data("ocean/2902696_prof.nc")
    answer("eval", floats, "--expr", "on_level(TEMP, depth(TEMP), 100)", "--out", "t.nc")
    write_ocean("a.nc")
    both = ["a.nc", "--input", "p=t.nc"]
    level = "mean(temp[:, :, 2], along: time)"
    assert "different grids" in refusal("stats", both, "--var", f"{level} - p.result")
    found = evaluate(both, "regrid(y + 0 * x, like: p.result)")
    assert_allclose(found, read(floats, "LATITUDE"), 1e-6)


def test_written_terrain_following_levels_keep_their_depths():
    model = real_data("ocean/croco_his.nc")
    answer("eval", model, "--expr", "u", "--out", "u.nc")
    assert_allclose(evaluate("u.nc", "depth(result)"), evaluate(model, "depth(u)"), 1e-6)


def test_months_that_are_stamped_with_their_first_day():
    write(
        "m.nc",
        time=("time", [0.0, 31, 59, 90], {"units": "days since 2001-01-01"}),
        lat=("lat", [0.0, 10], NORTH),
        lon=("lon", [0.0, 10], EAST),
        v=("time lat lon", np.arange(1.0, 5)[:, None, None] * np.ones((2, 2))),
    )
    dates = ["01-02T00:00", "02-15T00:00", "03-16T12:00", "04-29T00:00", "05-02T00:00"]
    Path("p.csv").write_text("lon,lat,time,t\n" + "".join(f"5,5,2001-{d},0\n" for d in dates))
    sample = ["regrid(v, like: p.t)", "--input", "p=p.csv"]
    assert_allclose(evaluate("m.nc", *sample), [1, 2, 3, 4, np.nan])
    answer("eval", "m.nc", "--expr", "v", "--sel", "time=2001-02", "--out", "one.nc")
    assert_allclose(read("one.nc", "time_bnds"), [[31, 59]])
