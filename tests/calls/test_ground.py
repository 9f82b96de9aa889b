"""Where cells lie and how large they are, against PROJ's own geodesics and plain sums."""

import json
from pathlib import Path

import numpy as np
import pyproj
import pytest
from ocean import write_ocean
from osgeo import gdal, osr
from pictures import count_of, difference, picture, words_in
from program import (
    COADS,
    EARTH_AREA,
    EAST,
    LEVITUS,
    NORTH,
    answer,
    read,
    real_data,
    refusal,
    stats,
    write,
)

gdal.UseExceptions()
GREATEST, LEAST = (253, 231, 37), (68, 1, 84)  # of viridis


def image(values, transform, epsg):
    made = gdal.GetDriverByName("GTiff").Create("a.tif", *values.shape[::-1], 1, gdal.GDT_Float32)
    system = osr.SpatialReference()
    system.ImportFromEPSG(epsg)
    made.SetProjection(system.ExportToWkt())
    made.SetGeoTransform(transform)
    made.GetRasterBand(1).WriteArray(values)
    made.FlushCache()
    return "a.tif"


def middle_of(pixels, color):
    """Column and row, left of the colour bar."""
    return np.median(np.argwhere(abs(pixels[:, :520] - color).sum(2) < 6), 0)[::-1]


def globe(longitudes, values, **more):
    rows = np.arange(-75.0, 90, 30)
    return write(
        "a.nc",
        lon=("lon", longitudes, EAST),
        lat=("lat", rows, NORTH),
        v=("lat lon", np.ones((6, 1)) * values),
        **more,
    )


@pytest.mark.parametrize(
    "epsg, transform, shape",
    [
        (3857, (1e6, 250, 0, 9e6, 0, -250), (300, 200)),
        (3413, (-1e6, 25e3, 0, 2e6, 0, -25e3), (60, 50)),
        (32633, (7e5, 24, 18, 5e6, 18, -24), (70, 90)),
        (4326, (178, 0.04, 0.03, 60, 0.03, -0.04), (70, 90)),
    ],
)
def test_areas_on_a_map_are_true_ones(epsg, transform, shape):
    path = image(np.ones(shape), transform, epsg)
    steps = np.linspace(0, 1, 500)
    column = shape[1] * np.r_[steps, 1 + 0 * steps, steps[::-1], 0 * steps]
    row = shape[0] * np.r_[0 * steps, steps, 1 + 0 * steps, steps[::-1]]
    x, y = (transform[n] + transform[n + 1] * column + transform[n + 2] * row for n in (0, 3))
    outline = pyproj.Transformer.from_crs(epsg, 4326, always_xy=True).transform(x, y)
    true = abs(pyproj.Geod(ellps="WGS84").polygon_area_perimeter(*outline)[0])
    assert stats(path, "data", "--weight", "area")["weight"] == pytest.approx(true, rel=1e-5)


def test_pixels_of_an_equal_area_map_have_their_stated_size():
    path = image(np.ones((40, 50)), (-2e6, 30, 0, 3e6, 0, -30), 5070)
    assert stats(path, "data", "--weight", "area")["weight"] == pytest.approx(2000 * 900, rel=1e-6)


def test_a_turned_image_is_drawn_turned():
    values = np.ones((40, 60))
    values[:, :10], values[:, -10:] = 0, 2
    pixels = picture(image(values, (5e5, 0, 10, 4e6, 10, 0), 32611))  # columns run north
    (x0, y0), (x1, y1) = middle_of(pixels, LEAST), middle_of(pixels, GREATEST)
    assert y1 < y0 - 100 and abs(x1 - x0) < 10


@pytest.mark.parametrize(
    "epsg, transform", [(3857, (18e6, 1e5, 0, 2e6, 0, -1e5)), (4326, (160, 1, 0.01, 20, 0.01, -1))]
)
def test_an_image_beyond_its_maps_seam_is_drawn_whole(epsg, transform):
    path = image(np.tile(np.repeat([0.0, 1], 21), (30, 1)), transform, epsg)
    pixels = picture(path, "--projection", "plate-carree", "--no-coastlines", "--no-graticule")
    assert count_of(pixels, GREATEST) == pytest.approx(count_of(pixels, LEAST), rel=0.05)
    assert middle_of(pixels, GREATEST)[0] > middle_of(pixels, LEAST)[0] + 100


@pytest.mark.parametrize("extra", [1, 2])
def test_repeated_columns_weigh_once(extra):
    longitudes = 20.0 * np.arange(18 + extra)
    found = stats(globe(longitudes, 3 + np.cos(np.radians(longitudes))), "v", "--weight", "area")
    assert (found["weight"], found["mean"]) == pytest.approx((EARTH_AREA, 3), rel=1e-9)


def test_a_halo_weighs_once_with_the_files_own_areas():
    lon, lat = np.meshgrid(10.0 * np.arange(-1, 37) % 360, np.arange(-60.0, 61, 10))
    lat = lat + np.sin(np.radians(lon))
    path = write(
        "a.nc",
        lon=("y x", lon, EAST),
        lat=("y x", lat, NORTH),
        cell=("y x", np.ones(lon.shape), {"units": "m2"}),
        v=("y x", lon, {"coordinates": "lon lat", "cell_measures": "area: cell"}),
    )
    found = stats(path, "v", "--weight", "area")
    assert (found["weight"], found["mean"]) == pytest.approx((36 * 13, 175))


def test_a_size_over_several_times_is_its_mean_by_duration():
    path = globe(
        np.arange(10.0, 360, 20),
        1.0,
        time=("time", [0.5, 2.5, 6], {"units": "days since 2000-01-01", "bounds": "spans"}),
        spans=("time ends", [[0.0, 1], [1, 4], [4, 8]]),
        w=("time lat lon", np.array([8.0, 0, 2])[:, None, None] * np.ones((6, 18))),
    )
    found = stats(path, "w", "--weight", "area")
    assert (found["weight"], found["mean"]) == pytest.approx((EARTH_AREA, 2), rel=1e-6)
    for later in (["--at", "time=1:2"], ["--where", "time > 1"]):
        found = stats(path, "w", "--weight", "area", *later)
        assert (found["weight"], found["mean"]) == pytest.approx((EARTH_AREA, 8 / 7), rel=1e-6)


def test_negative_weights_are_refused_where_they_would_count():
    assert "negative" in refusal("stats", COADS, "--var", "SST", "--weight", "UWND")
    assert "negative" in refusal("hist", COADS, "--x", "SST", "--bins", 4, "--weight", "UWND")
    found = stats(COADS, "SST", "--weight", "UWND", "--where", "UWND > 0")
    assert found["min"] < found["mean"] < found["max"]


def test_stats_gives_the_true_average_beside_the_cells_mean():
    found = stats(LEVITUS, "TEMP")
    assert (found["mean"], found["average"]) == pytest.approx((8.27, 3.86), abs=0.005)
    assert found["average_by"] == "volume"
    assert stats(COADS, "SST")["average_by"] == "area"
    assert stats(write("a.nc", v=("n", [1.0, 2])), "v")["average_by"] == "cell"


def test_a_lasso_is_the_same_on_any_turn_of_the_globe():
    def count(west, east):
        corners = f"x,y={west},0 {east},0 {east},30 {west},30"
        return stats(LEVITUS, "TEMP", "--lasso", corners)["count"]

    wet = np.isfinite(read(LEVITUS, "TEMP"))[:, 90:120]
    assert count(-60, -20) == count(300, 340) == wet[..., 280:320].sum()
    assert count(0, 40) == wet[..., 340:].sum() + wet[..., :20].sum()  # across the file's seam
    assert count(-200, 200) == count(-1e6, 1e6) == wet.sum()


def test_ranges_and_centres_are_on_a_circle():
    assert {"60°W", "0°"} <= set(words_in(COADS, "--x-range", "-80,20", "--y-range", "0,70"))
    pacific = words_in(COADS, "--x-range", "150,-150", "--y-range", "-15,15")
    assert "180°" in pacific and "60°W" not in pacific
    assert difference(picture(COADS, "--centre", "-30"), picture(COADS, "--centre", "330E")) == 0


def test_a_region_that_the_seam_splits_is_drawn_in_one_piece():
    path = globe(np.array([5.0, 315, 325, 335, 345, 355]), np.array([2.0, 0, 1, 1, 1, 1]))
    pixels = picture(path, "--no-coastlines", "--no-graticule")
    assert middle_of(pixels, GREATEST)[0] > middle_of(pixels, LEAST)[0] + 50
    assert count_of(pixels, GREATEST) == pytest.approx(count_of(pixels, LEAST), rel=0.15)


def test_options_for_maps_are_refused_without_one():
    path = write("a.nc", v=("y x", np.eye(4)))
    for option in (["--projection", "north-polar"], ["--centre", "10"]):
        assert "no longitudes" in refusal("render", path, *option, "--out", "a.png")
    section = ["--plane", "yz", "--projection", "equal-area", "--out", "a.png"]
    assert "is for maps" in refusal("render", LEVITUS, *section)


def test_render_starts_at_the_surface():
    assert any("5 m" in words for words in words_in(write_ocean("a.nc", flips="depth")))


def test_terrain_following_levels_start_at_the_surface():
    path = real_data("ocean/croco_his.nc")
    top = picture(path, "--var", "u", "--at", "s_rho=2")
    assert difference(picture(path, "--var", "u"), top) == 0


def test_classes_have_their_own_colours_and_a_legend():
    colors = {"open_water": (20, 60, 200), "forest": (10, 120, 40), "crops": (230, 190, 20)}
    about = {
        "flag_values": np.int16([11, 41, 82, 90]),
        "flag_meanings": " ".join(colors) + " marsh",
        "flag_colors": " ".join("#" + bytes(own).hex() for own in colors.values()) + " #000000",
    }
    path = write("a.nc", cover=("y x", np.int16([[11, 41], [82, 7]]), about))
    pixels = picture(path)
    assert all(count_of(pixels, own) > 10000 for own in [*colors.values(), (160, 160, 160)])
    legend = set(words_in(path))
    assert {"11 open water", "41 forest", "82 crops", "other"} <= legend
    assert "90 marsh" not in legend
    assert count_of(picture(path, "--colormap", "viridis"), GREATEST) > 10000


def test_a_range_over_the_steps_is_the_same_at_each():
    rising = np.arange(3.0)[:, None, None] * 10 + np.eye(4)
    path = write("a.nc", time=("time", [0.0, 1, 2], {"units": "days"}), v=("time y x", rising))
    answer("render", path, "--color-range", "steps", "--out", "a.sounder")
    first = picture("a.sounder")
    saved = json.loads(Path("a.sounder").read_text())
    saved["navigation"]["indices"]["time"] = 2
    Path("a.sounder").write_text(json.dumps(saved))
    last = picture("a.sounder")
    assert difference(first[:, 520:], last[:, 520:]) == 0
    assert count_of(first, LEAST) > 10000 and count_of(last, LEAST) < 100


def test_sea_ice_is_not_taken_for_the_ocean():
    def field(name):
        return ("y x", np.eye(3), {"standard_name": name})

    path = write("a.nc", sal=field("sea_ice_salinity"), temp=field("sea_water_temperature"))
    assert "no salinity" in refusal("render", path, "--view", "ts", "--out", "a.png")


def test_directions_are_averaged_round_the_compass():
    about = {"units": "degree", "standard_name": "wind_from_direction"}
    path = write("a.nc", wind=("y x", np.resize([350.0, 20], (40, 4000)), about))
    found = stats(path, "wind")
    assert (found["mean"], found["average"]) == pytest.approx((5, 5))
    # 185° would be the middle of the colours.
    scatter = ["--view", "scatter", "--x", "floor(x / 400)", "--y", "y", "--color", "wind"]
    for view in ([], scatter):
        pixels = picture(path, *view, "--colormap", "grey", "--color-range", "0,360")
        assert (abs(pixels[60:330, 90:490] - 131).max(2) < 8).mean() < 0.002


def test_monthly_means_without_bounds_count_by_their_months():
    path = globe(
        np.arange(10.0, 360, 20),
        1.0,
        time=("time", [14.0, 45, 74], {"units": "days since 2000-01-01"}),
        w=(
            "time lat lon",
            np.array([0, 91.0, 0])[:, None, None] * np.ones((6, 18)),
            {"cell_methods": "time: mean"},
        ),
    )
    assert stats(path, "w")["average"] == pytest.approx(29, rel=1e-6)


def test_a_typed_range_runs_eastwards():
    path = globe(np.arange(5.0, 360, 10), 1.0)
    assert stats(path, "v", "--where", "170 < x < -170")["count"] == 2 * 6


@pytest.mark.parametrize("cut", ["depth=0:2", "depth=1:3", "depth=3", "lat=4", "lon=2:5"])
def test_a_written_part_keeps_its_volume(cut):
    path = write_ocean("a.nc")
    answer("eval", path, "--expr", "temp", "--at", cut, "--out", "part.nc")
    before = stats(path, "temp", "--at", cut, "--weight", "volume")
    after = stats("part.nc", "result", "--weight", "volume")
    assert (after["weight"], after["mean"]) == pytest.approx((before["weight"], before["mean"]))


def test_cells_beside_the_edge_of_the_earth_have_their_area():
    """A sinusoidal tile, whose cells are all equal, with most of it beyond the map's outline."""
    radius, side = 6371007.181, 2000.0
    x, y = np.meshgrid(8e6 + side * np.arange(401), 7.5e6 - side * np.arange(401))
    on_earth = x < np.pi * radius * np.cos(y / radius)
    whole = on_earth[1:, 1:] & on_earth[:-1, 1:]
    path = image(np.ones(whole.shape), (8e6, side, 0, 7.5e6, 0, -side), 4326)
    tile = gdal.Open(path, gdal.GA_Update)
    tile.SetProjection(pyproj.CRS(f"+proj=sinu +R={radius}").to_wkt("WKT1_GDAL"))
    del tile
    found = stats(path, "data", "--weight", "area")
    assert 0.1 < whole.mean() < 0.9
    assert found["weight"] == pytest.approx(whole.sum() * side**2, rel=2e-3)
