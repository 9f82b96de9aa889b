"""Steps of colour, projections, sections along tracks, and the lettering of figures."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pyproj
import pytest
from drawings import INK, Drawn
from ocean import write_ocean
from pictures import count_of, picture, pixels_of, words_in
from program import COADS, EAST, LEVITUS, NORTH, SAMPLES, answer, call, evaluate, stats, write

TRACK = "-38,-60 -22,0 -30,60"


def ramp():
    values = np.tile(np.linspace(0.05, 9.95, 100), (50, 1)).astype("f4")
    return write("ramp.nc", f=("y x", values))


def runs_across(pixels):
    """The colours along the middle of a plot, each with its share of the width."""
    row = pixels[len(pixels) // 2]
    row = row[np.ptp(row, axis=1) > 100]
    starts = np.flatnonzero(np.r_[True, np.diff(row, axis=0).any(1)])
    lengths = np.diff(np.r_[starts, len(row)])
    # The bar is the last.
    return row[starts][:-1], lengths[:-1] / lengths[:-1].sum()


@pytest.mark.parametrize("smooth", [[], ["--no-smooth"]])
def test_steps_change_at_their_levels(smooth):
    options = ["--colormap", "hsv", "--steps", "1,2,7", smooth[0] if smooth else "--no-counts"]
    colors, shares = runs_across(picture(ramp(), options, size="1000x600"))
    np.testing.assert_allclose(shares, [0.1, 0.1, 0.5, 0.3], atol=0.003)
    assert colors[0].tolist() == [0, 0, 255] and colors[-1].tolist() == [255, 0, 0]
    backwards, _ = runs_across(picture("ramp.nc", options, "--reverse", size="1000x600"))
    assert abs(backwards[::-1] - colors).max() < 6


def test_steps_are_round_and_the_bar_is_pointed_where_values_pass_it():
    assert {"0", "2", "4", "6", "8", "10"} <= set(words_in(ramp(), "--steps", 5))
    assert {"2.5", "5", "7.5"} <= set(words_in("ramp.nc", "--steps", 4, "--color-range", "0,10"))

    def tips(*options):
        answer("render", "ramp.nc", *options, "--no-counts", "--out", "a.svg")
        # Qt writes a polygon as a path or, in later versions, as itself.
        hexagon = r'<(?:path[^>]* d="M|polygon[^>]* points=")((?:[-\d.]+,[-\d.]+ L?){6})'
        outlines = re.findall(hexagon, Path("a.svg").read_text())
        if not outlines:
            return False, False
        y = np.array(re.findall(r",([-\d.]+)", outlines[0]), float)
        return y[4] > y[3], y[1] < y[0]

    assert tips() == (False, False)
    assert tips("--color-range", "2,20") == (True, False)
    assert tips("--steps", "0,3,5") == (False, True)


def test_the_colour_map_goes_by_the_quantity():
    values = np.arange(12.0).reshape(3, 4)
    named = {
        "s": "sea_water_salinity",
        "c": "mass_concentration_of_chlorophyll_a_in_sea_water",
        "t": "tendency_of_sea_water_salinity",
    }
    path = write(
        "a.nc",
        f=("y x", values),
        **{k: ("y x", values, {"standard_name": v}) for k, v in named.items()},
    )
    for variable, name in ("s", "haline"), ("c", "algae"), ("t", "balance"), ("f", "viridis"):
        assert (
            picture(path, "--var", variable) == picture(path, "--var", variable, "--colormap", name)
        ).all()
    # The published ends of two maps.
    assert count_of(picture(path, "--colormap", "batlow"), (1, 25, 89)) > 1000
    assert (
        picture(path, "--colormap", "ice_r") == picture(path, "--colormap", "ice", "--reverse")
    ).all()


@pytest.mark.parametrize(
    "name, definition, tolerance",
    [
        ("robinson", "+proj=robin +lon_0=-30", 0.003),
        ("mollweide", "+proj=moll +lon_0=-30", 2e-4),
        ("orthographic", "+proj=ortho +lon_0=-30 +lat_0=40", 2e-4),
        ("lambert", "+proj=lcc +lon_0=-30 +lat_0=40 +lat_1=40", 2e-4),
    ],
)
def test_projections_agree_with_proj(name, definition, tolerance):
    places = np.array([(-80, 10), (-50, 70), (20, 50), (0, -5), (-30, 40)])
    centre = "30W,40N" if "lat_0" in definition else "30W"
    arrows = [["--note-arrow", f"{x},{y} -45,30"] for x, y in places]
    options = ["--projection", name, "--centre", centre, "--note-arrow-color", INK, *arrows]
    drawn = Drawn((0, 1, 0, 1), write_ocean("ocean.nc"), *options)
    found = np.array([own[0] for own in drawn.lines]) * (1, -1)
    right = np.array(pyproj.Proj(definition + " +R=1")(*places.T)).T
    found, right = found - found[-1], right - right[-1]
    scale = np.abs(found).sum() / np.abs(right).sum()
    np.testing.assert_allclose(found / scale, right, atol=10 * tolerance)


@pytest.mark.parametrize("centre", ["20E,10N", "160W,20S", "0,90S", "100W,60N"])
def test_land_is_filled_on_any_side_of_a_globe(centre):
    """Against a coarse relief, of which the land is drawn in red."""
    relief = str(Path(LEVITUS).with_name("etopo60.cdf"))
    options = ["--projection", "orthographic", "--centre", centre, "--no-coastlines"]
    options += ["--no-graticule", "--var", "ROSE > 0", "--colormap", "hsv"]
    high = (picture(relief, options) == (255, 0, 0)).all(2)
    filled = (picture(relief, options, "--land", "--land-color", "#00ff00") == (0, 255, 0)).all(2)
    assert (high & filled).sum() > 0.85 * max(high.sum(), filled.sum())


def test_the_datas_own_projection_has_coasts():
    x, y = np.linspace(-3e6, 3e6, 30), np.linspace(-2e6, 2e6, 20)
    path = write(
        "polar.nc",
        x=("x", x, {"units": "m", "standard_name": "projection_x_coordinate"}),
        y=("y", y, {"units": "m", "standard_name": "projection_y_coordinate"}),
        crs=("", 0, {"crs_wkt": pyproj.CRS(3413).to_wkt()}),
        f=("y x", np.ones((20, 30)), {"grid_mapping": "crs"}),
    )
    line = {"type": "LineString", "coordinates": [[-45, 75], [-45, 85]]}
    Path("a.geojson").write_text(json.dumps(line))
    dx, dy = (x[1] - x[0]) / 2, (y[1] - y[0]) / 2
    window = (x[0] - dx, x[-1] + dx, y[0] - dy, y[-1] + dy)
    options = ["--projection", "own", "--overlay", "a.geojson", "--overlay-color", INK]
    drawn = Drawn(window, path, options)
    right = np.array(pyproj.Proj("EPSG:3413")([-45, -45], [75, 85])).T
    np.testing.assert_allclose(drawn.lines[0][[0, -1]], drawn.on_screen(right), atol=0.1)
    assert "80°N" in words_in(path, "--projection", "own")


def test_a_section_has_distances_and_places_and_true_depths():
    """Levels follow a sloping floor, and the field is the depth itself."""
    lon, lat = np.meshgrid(np.arange(0.0, 21), np.arange(-3.0, 4))
    floor, sigma = 500 + 100 * lon, -np.linspace(0.025, 0.975, 20)
    terms = {"standard_name": "ocean_sigma_coordinate", "formula_terms": "sigma: s eta: e depth: h"}
    path = write(
        "slope.nc",
        lon=("lon", lon[0], EAST),
        lat=("lat", lat[:, 0], NORTH),
        s=("s", sigma, terms),
        e=("lat lon", 0 * floor, {"units": "m"}),
        h=("lat lon", floor, {"units": "m"}),
        f=("s lat lon", -sigma[:, None, None] * floor),
    )
    options = ["--var", "f", "--track", "0,0 20,0", "--y-range", "0,1600"]
    assert {"Distance (km)", "2000", "18°E", "0°"} <= set(words_in(path, options))
    options += ["--contours", "f", "--levels", 400, "--no-contour-labels", "--contour-color", INK]
    for stretch, bottom, depth in ([], 1600, 400), (["--stretch-depth"], 40, 20):
        drawn = Drawn((0, 2224, bottom, 0), path, options + stretch)
        np.testing.assert_allclose(drawn.in_plot(np.concatenate(drawn.lines))[:, 1], depth, 0.01)


def test_a_brush_on_a_section_holds_the_cells_of_its_track():
    ocean = write_ocean("ocean.nc")
    km = evaluate(ocean, 'along_track(temp, "5,5 5,45 25,45")')
    assert np.count_nonzero(~np.isnan(km)) == 7
    np.testing.assert_allclose(km[10:13, 0], [1112, 2224, 3336], atol=40)
    brush = f'along_track(temp, "{TRACK}") < 6000 && depth < 200'
    cells = stats(ocean, "temp", "--where", brush)["count"]
    plain = picture(ocean, "--track", TRACK, "--no-counts")
    lit = picture(ocean, "--track", TRACK, "--no-counts", "--highlight", brush)
    assert (plain != lit).any(2).mean() > 0.2
    heading = " ".join(words_in(ocean, "--track", TRACK, "--highlight", brush))
    assert re.search(rf": {cells} \(\d+ here\)", heading)
    assert "another grid" not in " ".join(
        words_in(ocean, "--track", TRACK, "--highlight", "salt > 35")
    )


def test_a_section_shows_only_the_cells_that_are_kept():
    def shown(*options):
        words = words_in(LEVITUS, "--track", "-30.5,-40.5 -30.5,-20.5", *options)
        return next(int(own.split()[0]) for own in words if own.endswith(" cells"))

    assert 0 < shown("--where", "TEMP > 10") < shown()
    assert shown("--where", "TEMP > 10") + shown("--where", "TEMP <= 10") == shown()


def test_nothing_is_cut_short_on_paper():
    title = "Temperature of the upper ocean in the first of three days, with all of its selections"
    conditions = [f"temp > {n} && salt > 34.{n} && depth < 1000" for n in range(5)]
    options = [word for own in conditions for word in ("--highlight", own)]
    words = words_in(write_ocean("ocean.nc"), "--width", 89, "--title", title, options)
    text = " ".join(words).replace("&gt;", ">").replace("&lt;", "<").replace("&amp;", "&")
    assert title in text and "…" not in text and all(own in text for own in conditions)
    names = " ".join(f"class_number_{n}" for n in range(40))
    flags = {"flag_values": np.arange(40, dtype="i4"), "flag_meanings": names}
    classes = write("classes.nc", c=("y x", np.arange(40, dtype="i4").reshape(5, 8), flags))
    assert sum("class number" in own for own in words_in(classes, "--width", 180)) == 40


def test_units_and_dates_are_set_as_in_print():
    words = words_in(COADS, "--var", "WSPD", "--at", "TIME=6")
    assert "WSPD in July" in words and "WIND SPEED (m s⁻¹)" in words
    assert "Speed (m/s)" in words_in(COADS, "--bar-label", "Speed (m/s)")
    names = "at 2001", "at 2000-02", "at 2000-01-16", "at 2000-01-15 18:00"
    for step, name in zip((365.25, 30.4, 1, 0.25), names, strict=True):
        days = ("time", 14.5 + step * np.arange(5), {"units": "days since 2000-01-01"})
        path = write("a.nc", time=days, f=("time y x", np.ones((5, 2, 2))))
        assert f"f {name}" in words_in(path, "--at", "time=1")


def pictures_in(path):
    """The left edge and the width of each."""
    return np.array(re.findall(r'<image x="(.+?)".*? width="(.+?)"', Path(path).read_text()), float)


def test_frames_line_up_and_a_blank_panel_is_left_out():
    ocean = write_ocean("ocean.nc")
    options = ["--view", "slice,scatter", "--plane", "xz", "--x", "salt", "--y", "temp * 1e4"]
    answer("render", ocean, options, "--columns", 1, "--out", "a.svg")
    first, second = (own for own in pictures_in("a.svg") if own[1] > 50)
    np.testing.assert_allclose(first, second, atol=0.01)
    land = ["--at", "lon=10:30", "--at", "lat=10:15"]
    ended = call("render", ocean, "--view", "histogram,profile", land, "--out", "a.svg")
    assert "is left out" in ended.stderr and "Choose another" not in Path("a.svg").read_text()


def test_slices_share_one_bar():
    ocean = write_ocean("ocean.nc")
    answer("render", ocean, "--view", "slice,slice", "--steps", 6, "--out", "w.sounder")
    saved = json.loads(Path("w.sounder").read_text())
    saved["views"][1]["variable"] = "temp + 20"
    Path("w.sounder").write_text(json.dumps(saved))
    assert sum("(°C)" in own for own in words_in("w.sounder")) == 2
    words = words_in("w.sounder", "--share-bar")
    assert sum("(°C)" in own for own in words) == 1 and {"0", "50"} <= set(words)
    answer("render", "w.sounder", "--share-bar", "--out", "a.png")
    left, right = np.array_split(pixels_of("a.png"), 2, axis=1)
    assert right.mean() > left.mean() + 5


GALLERY = (Path(__file__).resolve().parents[2] / "docs" / "gallery.md").read_text()
SCRIPTS = re.findall(r"```sh\n(.*?)```", GALLERY, re.DOTALL)


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_the_gallerys_calls_draw_its_pictures(script):
    for sample in SAMPLES.iterdir():
        Path(sample.name).symlink_to(sample)
    (drawn,) = answer(shlex.split(script.replace("\\\n", " "))[1:])["files"]
    assert f"(images/{drawn})" in GALLERY


@pytest.mark.parametrize("option", ["--rgb", "--hsv"])
def test_the_first_channel_may_be_a_constant(option):
    def sea(first):
        return picture(COADS, option, f"{first},SST,AIRT")[150:250, 200:400]

    assert len(np.unique(sea("0.5"))) > 50
    np.testing.assert_array_equal(sea("0.5"), sea("0.5 + 0 * SST"))
