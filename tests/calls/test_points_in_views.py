"""Which observations the views draw, where, and in what colour."""

import re
from pathlib import Path

import gsw
import numpy as np
import pytest
from ocean import write_casts, write_ocean
from pictures import words_in
from program import EAST, NORTH, refusal, write
from test_views import table


@pytest.fixture
def both():
    return [write_ocean("ocean.nc"), "--input", "ctd=" + write_casts("casts.csv")]


def one_cast(*rows):
    lines = [",".join(map(str, row)) for row in rows]
    Path("cast.csv").write_text("\n".join(["lon,lat,depth,time,temperature,salinity", *lines]))
    return ["--input", "ctd=cast.csv"]


def shown(*options):
    """How many points the figure says that it draws."""
    (note,) = (text for text in words_in(*options) if text.startswith("ctd: "))
    return int(note.split()[1].replace(",", ""))


def dots():
    """The centre and the fill of each circle in the last figure, rims first."""
    text = Path("words.svg").read_text()
    groups = re.findall(r'<g fill="(#\w+)"[^>]*>(.*?)</g>', text, re.DOTALL)
    circle = r'<(?:circle|ellipse) cx="([\d.]+)" cy="([\d.]+)"'
    return [
        (float(x), float(y), fill) for fill, inner in groups for x, y in re.findall(circle, inner)
    ]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("", lambda c: (c["depth"] < 17.5) & (c["day"] == 0)),
        ("--at depth=2 --at time=1", lambda c: (abs(c["depth"] - 157.5) < 92.5) & (c["day"] == 1)),
        ("--points all", lambda c: c["depth"] >= 0),
        ("--points all --projection north-polar", lambda c: c["lat"] > 0),
        ("--plane xz --at lat=11", lambda c: (abs(c["lat"] - 25) <= 5) & (c["day"] == 0)),
        ("--plane zt --at lat=11 --at lon=32", lambda c: (c["lat"] == 24) & (c["lon"] == -38)),
        ("--view ts", lambda c: c["depth"] >= 0),
        ("--view scatter --at lat=0:8", lambda c: c["lat"] < 0),
    ],
)
def test_only_those_that_belong_there(both, options, kept):
    casts = np.genfromtxt("casts.csv", delimiter=",", names=True, dtype=None, encoding=None)
    columns = {name: casts[name] for name in ("lon", "lat", "depth")}
    columns["day"] = np.array([int(date[8:10]) - 1 for date in casts["time"]])
    assert 0 < kept(columns).sum() == shown(both, options.split())


def test_they_can_be_left_out(both):
    assert not any("ctd" in text for text in words_in(both, "--points", "none"))
    assert "no values at points" in refusal("render", both, "--point-var", "salt", "--out", "a.png")


def test_a_section_along_a_track_takes_those_within_reach():
    near, far = (-30, 0.3, 50, "2000-01-01", 20, 35), (-20, 1.5, 50, "2000-01-01", 20, 35)
    section = [write_ocean("ocean.nc"), *one_cast(near, far), "--var", 'section(temp, "-60,0 0,0")']
    assert shown(section, "--point-reach", "1000") == 2
    # The first lies 33 km from the track and 30° along it, and the other 167 km from it.
    assert shown(section, "--point-reach", "40", "--x-range", "3325,3345") == 1
    assert shown(section, "--point-reach", "160") == 1
    fine = np.arange(-40, -10, 0.25)
    axes = {"lon": ("lon", fine, EAST), "lat": ("lat", fine + 25, NORTH)}
    depth = ("depth", [10.0, 100], {"units": "m", "positive": "down"})
    write("ocean.nc", **axes, depth=depth, temp=("depth lat lon", np.ones((2, 120, 120))))
    section[-1] = 'section(temp, "-39,0 -11,0")'
    assert shown(section) == 1
    assert shown(section, "--point-reach", "200") == 2


def test_a_climatology_takes_those_of_its_time_of_year():
    months = ("time", np.arange(15.0, 365, 30.4), {"units": "days since 0000-01-01"})
    axes = {"lat": ("lat", [0.0, 10], NORTH), "lon": ("lon", [0.0, 10], EAST)}
    path = write("a.nc", time=months, **axes, sst=("time lat lon", np.ones((12, 2, 2))))
    dates = ("1999-03-10", "2021-03-20", "2021-04-20", "2005-01-05")
    points = one_cast(*((5, 5, 2, date, 20, 35) for date in dates), (5, 5, 90, dates[0], 9, 35))
    assert [shown(path, points, "--at", f"time={month}") for month in range(4)] == [1, 0, 2, 1]


def test_the_same_quantity_has_the_colour_of_the_maps_scale():
    axes = {"lat": ("lat", [0.0, 10], NORTH), "lon": ("lon", [0.0, 10], EAST)}
    kelvin = ("lat lon", np.full((2, 2), 280.0), {"units": "K"})
    path = write("a.nc", **axes, sst=kelvin, wind=("lat lon", np.ones((2, 2))))
    points = one_cast((5, 5, 0, "2000-01-01", 20, 35))
    grey = ["--colormap", "grey", "--color-range", "283.15,303.15"]
    words_in(path, points, "--var", "sst", grey)
    assert int(dots()[-1][2][1:3], 16) == pytest.approx(128, abs=12)
    words_in(path, points, "--var", "wind", grey)
    assert dots()[-1][2] == "#141414"


@pytest.mark.parametrize("kind", ["in-situ", "potential", "conservative"])
def test_a_diagram_takes_them_in_its_own_kind_of_temperature(kind):
    pressure = gsw.p_from_z(-4000, 30)
    absolute = gsw.SR_from_SP(35)
    right = {
        "in-situ": 2.0,
        "potential": gsw.pt0_from_t(absolute, 2, pressure),
        "conservative": gsw.CT_from_t(absolute, 2, pressure),
    }[kind]
    view = [write_ocean("ocean.nc"), *one_cast((0, 30, 4000, "2000-01-01", 2, 35))]
    view += ["--kind", f"temp={kind}", "--view", "scatter"]
    assert shown(view, "--y-range", f"{right - 0.005},{right + 0.005}") == 1
    assert shown(view, "--y-range", f"{right + 0.005},3") == 0


def test_a_selection_on_the_model_lights_them(both):
    casts = np.genfromtxt("casts.csv", delimiter=",", names=True, dtype=None, encoding=None)
    words = words_in(both, "--view", "ts", "--highlight", "ctd.depth > 300")
    assert f"ctd.depth &gt; 300: {(casts['depth'] > 300).sum()} points" in words


def test_a_series_of_points_runs_down_their_depths():
    casts = np.genfromtxt(
        write_casts("c.csv"), delimiter=",", names=True, dtype=None, encoding=None
    )
    depths, means = table("c.csv", "--view", "series", "--var", "salinity").values()
    half = (depths[1] - depths[0]) / 2
    assert np.isfinite(means).sum() > 5
    for depth, mean in zip(depths, means, strict=True):
        own = casts["salinity"][(casts["depth"] >= depth - half) & (casts["depth"] < depth + half)]
        assert mean == pytest.approx(own.mean() if own.size else np.nan, nan_ok=True)


def test_a_big_table_is_drawn_whole_in_a_bounded_number_of_dots():
    random = np.random.default_rng(1)
    count = 200_000
    path = write(
        "a.nc",
        {"featureType": "point"},
        lon=("obs", random.uniform(0, 360, count), EAST),
        lat=("obs", random.uniform(-80, 80, count), NORTH),
        v=("obs", random.random(count), {"coordinates": "lon lat"}),
    )
    assert any(text.startswith("200,000 points") for text in words_in(path, "--var", "v"))
    assert 5000 < len(dots()) <= 2 * 12_000


def test_one_stations_depths_against_time_are_a_picture_of_cells():
    path = write(
        "a.nc",
        time=("time", np.arange(5.0), {"units": "days since 2000-01-01"}),
        depth=("depth", [5.0, 20, 50], {"units": "m", "positive": "down"}),
        lon=("", 10.0, EAST),
        lat=("", 50.0, NORTH),
        v=("time depth", np.ones((5, 3)), {"coordinates": "lon lat"}),
    )
    assert "15 cells" in words_in(path)
