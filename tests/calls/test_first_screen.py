"""Layouts, outlined selections and the bulk of the data, on the command line."""

import json
from pathlib import Path

import numpy as np
import pytest
from ocean import write_ocean
from pictures import count_of, picture, words_in
from program import answer, real_data, refusal, write

PINK = (255, 45, 140)


def views_after(path, *commands):
    answer("render", path, [w for c in commands for w in ("--do", c)], "--out", "views.sounder")
    return json.loads(Path("views.sounder").read_text())["views"]


def checkerboard():
    """Two values, in squares of 5 x 5 cells."""
    j, i = np.indices((20, 30))
    return write("a.nc", v=("y x", ((i // 5 + j // 5) % 2).astype(float)))


def test_selected_cells_have_the_colours_of_the_bar_unless_the_tint_is_chosen():
    path = checkerboard()
    grey = ["--colormap", "grey", "--color-range", "-1,3"]
    dark, light = (64, 64, 64), (128, 128, 128)
    plain = picture(path, *grey)
    outlined = picture(path, *grey, "--highlight", "v > 0")
    tinted = picture(path, *grey, "--highlight", "v > 0", "--highlight-style", "tint")
    assert count_of(plain, light) > 40_000
    assert count_of(outlined, light) == pytest.approx(count_of(plain, light), rel=0.01)
    assert count_of(outlined, dark) < 0.02 * count_of(plain, dark)
    assert 1000 < count_of(outlined, PINK) < 6000
    assert count_of(tinted, light) < 0.02 * count_of(plain, light)
    assert count_of(tinted, dark) == pytest.approx(count_of(plain, dark), rel=0.01)


def test_hue_follows_the_first_field_and_value_the_third():
    pixels = picture(checkerboard(), "--hsv", "v,1,1")
    assert count_of(pixels, (255, 0, 0)) > 40_000 and count_of(pixels, (0, 0, 255)) > 40_000
    assert count_of(picture(checkerboard(), "--hsv", "v,1,v"), (0, 0, 102)) > 40_000
    assert "with --hsv" in refusal(
        "render", "a.nc", "--hsv", "v,1,1", "--var", "v", "--out", "a.png"
    )


@pytest.mark.parametrize(
    "view", ["--view scatter", "--view hist2d", "--view histogram", "--view hist2d --weight abs(y)"]
)
def test_plots_show_everything_unless_the_bulk_is_asked_for(view):
    values = np.random.default_rng(1).uniform(33, 37, (2, 100, 100))
    values[0, 0, :25] = 5
    path = write("a.nc", s=("y x", values[0]), t=("y x", values[1]))
    call = [*view.split(), "--x", "s"] + ([] if view.endswith("histogram") else ["--y", "t"])
    noun = "points" if "scatter" in view else "cells"
    assert f"10,000 {noun}" in words_in(path, *call)
    words = words_in(path, *call, "--bulk", "--highlight", "y == 0")
    assert f"9,975 {noun}, 25 outside" in words
    assert "y == 0: 75 in view" in words


def test_commands_keep_the_whole_ranges_unless_asked():
    path = write_ocean("ocean.nc")
    assert not any(view.get("bulk") for view in views_after(path, "layout(six)"))
    assert views_after(path, "layout(ocean)", "show-bulk()")[1]["bulk"]
    styles = [
        v.get("highlight_style")
        for v in views_after(path, "layout(ocean)", "highlight-style(tint)")
    ]
    assert styles == ["tint", "tint", "tint", None]


@pytest.mark.parametrize(
    "name, layout, kinds",
    [
        ("ocean/Arctic20_1to5Feb_2016.nc", "ocean", "slice scatter slice profile"),
        ("ocean/croco_his.nc", "six", "slice isosurface scatter histogram correlation profile"),
        ("hyperspectral/jasper_ridge.img", "cube", "slice scatter spectra histogram"),
        (
            "hyperspectral/gulfport_panels.img",
            "six",
            "slice isosurface scatter histogram correlation spectra",
        ),
        ("ndvi/kilimanjaro_gimms_1981_2013.nc", "series", "slice scatter series profile"),
    ],
)
def test_a_layout_can_be_drawn(name, layout, kinds):
    views = views_after(real_data(name), f"layout({layout})")
    assert [view["kind"] for view in views] == kinds.split()
    assert len([w for w in words_in("views.sounder") if w[:1] + w[2:4] == "() "]) == len(views)


def test_a_layout_says_what_the_data_lacks():
    path = checkerboard()
    assert "needs levels" in refusal("render", path, "--do", "layout(ocean)", "--out", "a.png")
    assert len(views_after(path, "layout(six)")) == 6
    assert words_in("views.sounder")


def test_go_to_takes_what_a_slider_takes():
    path = write_ocean("ocean.nc")
    call = ["--do", "go-to(time, 2 Jan 2000)", "--do", "go-to(z, 0.005 km)"]
    assert "temp at 2000-01-02, 5 m" in words_in(path, *call)
    assert "1 February or 2 January" in refusal(
        "render", path, "--do", "go-to(time, 1/2/2000)", "--out", "a.png"
    )
