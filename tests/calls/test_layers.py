"""Contours, arrows, hatching, overlays and notes, read back from SVG."""

import json
from pathlib import Path

import contourpy
import numpy as np
import pytest
from drawings import INK, Drawn, farthest
from grids import degrees, turned, vectors
from ocean import LATITUDES, LONGITUDES, fields, write_ocean
from pictures import count_of, picture, words_in
from program import COADS, EAST, NORTH, answer, call, refusal, write

GLOBE = (-180, 180, -90, 90)
POLAR_RIM = np.degrees(2)
PLAIN = ["--no-contour-labels", "--contour-color", INK]


def reference_lines(x, y, values, levels):
    generator = contourpy.contour_generator(x, y, np.ma.masked_invalid(values), corner_mask=True)
    return [line for level in levels for line in generator.lines(level)]


def assert_same_lines(drawn, right, tolerance=0.8):
    right = [drawn.on_screen(line) for line in right]
    assert farthest(drawn.lines, right) < tolerance
    assert farthest(right, drawn.lines) < 2 * tolerance


@pytest.mark.parametrize("stored", [{}, {"roll": 7, "wrap": -180}, {"flips": "lat lon"}])
def test_contours_cross_the_seam_and_end_at_coasts(stored):
    path = write_ocean("ocean.nc", **stored)
    drawn = Drawn(GLOBE, path, "--centre", 0, "--contours", "temp", "--levels", "5,15,22", PLAIN)
    temp = np.roll(fields()[0][0, 0], 18, axis=1)
    # The map's edge lies midway between two columns.
    edge = (temp[:, :1] + temp[:, -1:]) / 2
    right = reference_lines(
        np.r_[-180, LONGITUDES - 180, 180], LATITUDES, np.hstack([edge, temp, edge]), [5, 15, 22]
    )
    assert_same_lines(drawn, right, 1.6)


def rotated_patch(**variables):
    """A curved grid of 40° by 30°, and its fields as functions of its own coordinates."""
    x, y = np.meshgrid(np.linspace(-20, 20, 41), np.linspace(-15, 15, 31))
    lon, lat = turned(x + 70, y, 50)
    named = {"coordinates": "lon lat"}
    own = {name: ("j i", make(x, y), named) for name, make in variables.items()}
    return write("patch.nc", lon=("j i", lon, EAST), lat=("j i", lat, NORTH), **own), lon, lat


def test_contours_on_a_curved_grid_and_of_another_data_set():
    def waves(x, y):
        return np.where(np.hypot(x - 3, y) < 4, np.nan, np.sin(x / 5) + np.cos(y / 4))

    path, lon, lat = rotated_patch(f=waves)
    ocean = write_ocean("ocean.nc")
    options = ["--centre", 0, "--contours", "p.f", "--levels", "0.5", *PLAIN]
    drawn = Drawn(GLOBE, ocean, "--input", "p=" + path, options)
    values = waves(*np.meshgrid(np.linspace(-20, 20, 41), np.linspace(-15, 15, 31)))
    assert_same_lines(drawn, reference_lines((lon + 180) % 360 - 180, lat, values, [0.5]), 1.3)


def test_contours_below_zero_are_dashed_and_labels_keep_apart():
    path = write_ocean("ocean.nc")

    def lengths(level):
        drawn = Drawn(GLOBE, path, "--contours", "lat", "--levels", level, PLAIN)
        return [np.hypot(*np.diff(own, axis=0).T).sum() for own in drawn.lines]

    assert max(lengths("-70")) < 4.1 and len(lengths("70")) == 1
    drawn = Drawn(GLOBE, COADS, "--contours", "SLP", "--levels", "every 2", "--contour-color", INK)
    places = np.array([matrix[4:] for _, matrix in drawn.labels])
    apart = np.hypot(*(places[:, None] - places).T) + 1e9 * np.eye(len(places))
    assert len(places) > 20 and apart.min() > 16
    assert all(float(text) % 2 == 0 and matrix[0] >= 0 for text, matrix in drawn.labels)
    assert "SLP (mbar), every 2" in words_in(COADS, "--contours", "SLP", "--levels", "every 2")


def arrows_of(drawn):
    """Each one's middle in the plot, and its direction with y upwards."""
    shafts = np.array([own for own in drawn.lines if len(own) == 2])
    ways = (shafts[:, 1] - shafts[:, 0]) * (1, -1)
    ways /= np.hypot(*ways.T)[:, None]
    return drawn.in_plot(shafts.mean(1)), ways


def test_a_flow_across_the_pole_stays_straight():
    """The sphere turns about an axis through the equator, so near the pole all flows one way."""
    lon, lat = np.meshgrid(np.arange(1.0, 360, 2), np.arange(-89.0, 90, 2))
    u = np.sin(np.radians(lat)) * np.cos(np.radians(lon))
    path = write(
        "turn.nc",
        lon=("lon", lon[0], EAST),
        lat=("lat", lat[:, 0], NORTH),
        u=("lat lon", u),
        v=("lat lon", -np.sin(np.radians(lon))),
    )
    window = (-POLAR_RIM, POLAR_RIM) * 2
    options = ["--projection", "north-polar", "--arrows", "u,v", "--arrow-color", INK]
    places, ways = arrows_of(Drawn(window, path, options))
    near = np.hypot(*places.T) < 15
    assert near.sum() > 8
    np.testing.assert_allclose(ways[near], np.tile([1, 0], (near.sum(), 1)), atol=0.04)


@pytest.mark.parametrize("basis", ["auto", "east"])
def test_components_along_a_rotated_grid_are_turned(basis):
    path, _, _ = rotated_patch(u=lambda x, y: 1 + 0 * x, v=lambda x, y: 0 * x)
    options = ["--centre", 0, "--arrows", "p.u,p.v", "--arrow-color", INK, "--arrow-basis", basis]
    places, ways = arrows_of(Drawn(GLOBE, write_ocean("o.nc"), "--input", "p=" + path, options))
    # The grid's x axis goes round its own pole.
    pole = vectors(*turned(0.0, 90.0, 50))
    here = np.array(vectors(*places.T)).T
    onward = np.array(degrees(*(here + 1e-5 * np.cross(pole, here)).T)).T
    right = (onward - places + 180) % 360 - 180 if basis == "auto" else np.ones_like(ways) * (1, 0)
    assert len(ways) > 10 and (basis == "east" or abs(ways[:, 1]).max() > 0.3)
    np.testing.assert_allclose(ways, right / np.hypot(*right.T)[:, None], atol=0.03)


def vortex():
    x, y = np.meshgrid(np.linspace(-3, 3, 61), np.linspace(-2, 2, 41))
    metres, speed = {"units": "m"}, {"units": "cm/s"}
    axes = {"x": ("x", x[0], metres), "y": ("y", y[:, 0], metres)}
    return write("vortex.nc", **axes, u=("y x", -y, speed), v=("y x", x, speed))


def test_arrows_are_as_long_as_the_key_says():
    options = ["--arrows", "u,v", "--arrow-color", INK, "--arrow-key", 2, "--arrow-spacing", 30]
    drawn = Drawn((-3.05, 3.05, -2.05, 2.05), vortex(), options)
    places, _ = arrows_of(drawn)
    shafts = np.array([np.hypot(*(own[1] - own[0])) for own in drawn.lines])
    wanted = 15 * np.hypot(*places.T)
    # The head takes up the last few points, and the longest arrows are cut by the frame.
    whole = (wanted > 10) & (wanted < 42)
    np.testing.assert_allclose(shafts[whole] + 4.3, wanted[whole], rtol=0.04)
    assert "u, v: 2 cm s⁻¹" in words_in("vortex.nc", options)


def test_streamlines_follow_the_flow():
    options = ["--streamlines", "u,v", "--streamline-color", INK]
    drawn = Drawn((-3.05, 3.05, -2.05, 2.05), vortex(), options)
    radii = [np.hypot(*drawn.in_plot(own).T) for own in drawn.lines]
    assert len(radii) > 15 and max(np.ptp(own) for own in radii) < 0.01


def test_hatching_covers_just_the_cells_where_it_holds():
    options = ["--centre", 0, "--hatch", "temp > 15", "--hatch-color", INK]
    drawn = Drawn(GLOBE, write_ocean("ocean.nc"), options)
    shares = np.linspace(0.1, 0.9, 20)[:, None]
    lines = [own for own in drawn.lines if np.hypot(*(own[1] - own[0])) > 15]
    lon, lat = np.concatenate([drawn.in_plot(a + shares * (b - a)) for a, b in lines]).T
    holds = fields()[0][0, 0] > 15
    assert holds[((lat + 90) // 10).astype(int), (lon % 360 // 10).astype(int)].mean() > 0.995
    length = sum(abs(own[1, 1] - own[0, 1]) for own in drawn.lines)
    np.testing.assert_allclose(6 * length / drawn.box[2:].prod(), holds.mean(), rtol=0.03)


def geojson(path, *shapes):
    features = [{"type": "Feature", "properties": own, "geometry": shape} for shape, own in shapes]
    Path(path).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def test_an_overlay_is_cut_at_the_seam_and_chosen_by_an_attribute():
    across = {"type": "LineString", "coordinates": [[160, 0], [-160, 20]]}
    other = {"type": "LineString", "coordinates": [[0, 0], [10, 20]]}
    path = geojson("lines.geojson", (across, {"name": "Leg A"}), (other, {"name": "Leg B"}))
    options = ["--overlay", path, "--overlay-color", INK, "--overlay-where", "NAME=leg a"]
    drawn = Drawn(GLOBE, write_ocean("ocean.nc"), "--centre", 0, options)
    assert_same_lines(drawn, [[(160, 0), (180, 10)], [(-180, 10), (-160, 20)]], 0.1)
    assert "Did you mean" in refusal(
        "render", "ocean.nc", options[:2], "--overlay-where", "name=Leg C", "--out", "a.png"
    )


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_with_dates_is_a_track(separator):
    places = [(170 + 4 * n, n * n / 4) for n in range(10)]
    rows = [("Time", "Lat", "Lon")]
    rows += [(f"2020-01-{n + 1:02}", y, (x + 180) % 360 - 180) for n, (x, y) in enumerate(places)]
    Path("drifter.csv").write_text("\n".join(separator.join(map(str, row)) for row in rows))
    options = ["--centre", 180, "--overlay", "drifter.csv", "--overlay-color", INK]
    drawn = Drawn((0, 360, -90, 90), write_ocean("ocean.nc"), options)
    assert_same_lines(drawn, [places], 0.1)
    assert not Drawn((0, 360, -90, 90), "ocean.nc", options, "--overlay-as", "points").lines


def test_points_take_the_colours_of_the_map_in_its_units():
    path = write(
        "cast.nc",
        {"featureType": "point"},
        lon=("obs", [100.0], EAST),
        lat=("obs", [20.0], NORTH),
        t=("obs", [373.15], {"units": "K", "coordinates": "lon lat"}),
    )
    options = ["--colormap", "hsv", "--color-range", "0,100", "--overlay", path]
    plain = picture(write_ocean("ocean.nc"), options)
    colored = picture("ocean.nc", options, "--overlay-var", "t")
    assert count_of(colored, (255, 0, 0)) > count_of(plain, (255, 0, 0)) + 8


@pytest.mark.parametrize(
    "name, text, cause",
    [
        ("a.geojson", "", "empty"),
        ("a.geojson", '{"type": "FeatureCollection", "features": []}', "no points, lines or"),
        ("a.geojson", '{"type": "FeatureCollection", "features": [{"type": "Feat', "a.geojson"),
        ("a.geojson", '{"type": "Point", "coordinates": [500000, 4e6]}', "no longitude"),
        ("a.gpkg", "not a database", "a.gpkg"),
        ("a.csv", "a,b\n1,2\n", "no points with longitudes"),
    ],
)
def test_a_faulty_overlay_is_named(name, text, cause):
    Path(name).write_text(text)
    message = refusal("render", write_ocean("ocean.nc"), "--overlay", name, "--out", "a.png")
    assert cause in message and name in message and not Path("a.png").exists()


def test_notes_lie_at_their_coordinates_and_stay_text():
    options = ["--centre", 180, "--note-box", "160E,5S 150W,5N=Niño 4", "--note-box-color", INK]
    drawn = Drawn((0, 360, -90, 90), write_ocean("ocean.nc"), options)
    assert_same_lines(drawn, [[(160, -5), (210, -5), (210, 5), (160, 5), (160, -5)]], 0.1)
    words = words_in("ocean.nc", "--note", "30,0=<a> & CO_{2} x_y^2", "--title", "km^{2}")
    assert {"&lt;a&gt; &amp; CO", "2", "x_y^2", "km"} <= set(words)


def test_layers_are_saved_move_with_their_files_and_animate():
    Path("old").mkdir()
    geojson("old/box.geojson", ({"type": "Point", "coordinates": [30, 0]}, {}))
    options = ["--steps", 8, "--land", "--contours", "salt", "--contours", "temp", "--levels", 35]
    options += ["--levels", 10, "--arrows", "temp,salt", "--streamlines", "salt,temp"]
    options += ["--hatch", "temp > 20", "--overlay", "old/box.geojson", "--note", "30,0=A"]
    options += ["--projection", "orthographic", "--centre", "30W,40N"]
    direct = picture(write_ocean("old/ocean.nc"), options)
    answer("render", "old/ocean.nc", options, "--size", "600x400", "--out", "old/w.sounder")
    Path("old").rename("new")
    assert (picture("new/w.sounder") == direct).all()
    rising = ["--contours", "temp * (1 + 3 * time)", "--arrows", "temp * (1 + time),temp"]
    answer("render", "new/ocean.nc", rising, "--animate", "time", "--out", "f.svg")
    keys = [
        [line for line in Path(f"f_000{n}.svg").read_text().splitlines() if "temp * (1" in line]
        for n in (0, 2)
    ]
    assert len(keys[0]) == 2 and keys[0] == keys[1]


def test_options_of_layers_are_checked():
    ocean = write_ocean("ocean.nc")
    for options, cause in [
        (["--levels", "1,2"], "is for --contours"),
        (["--contours", "tmp"], "temp"),
        (["--contours", "temp", "--levels", "a"], "names no levels"),
        (["--contours", "temp", "--levels", "every 1e-9"], "up to 255"),
        (["--contours", "temp", "--contour-color", "pinkish"], "no colour"),
        (["--arrows", "temp"], "--arrows"),
        (["--steps", "0"], "number of steps"),
        (["--note", "30=A"], "is not a place"),
        (["--centre", "30,40"], "latitude"),
        (["--stretch-depth"], "vertical section"),
        (["--plane", "xt", "--land"], "neither a map nor"),
    ]:
        ended = call("render", ocean, options, "--out", "a.png")
        assert ended.returncode == 2 and cause in ended.stderr, (options, ended.stderr)
