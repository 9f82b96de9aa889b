"""Each view against its picture in baselines/. With SOUNDER_NEW_BASELINES=1 those are written anew:
look at them before they are committed."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from ocean import write_casts, write_ocean
from pictures import difference, picture, pixels_of
from program import answer, write

BASELINES = Path(__file__).parent / "baselines"
TOLERANCE = 0.002
FONT = ["--font", "DejaVu Sans"]
WARM = "temp > 15 && salt > 35.1"


def ocean():
    return write_ocean("ocean.nc")


def observed():
    return [ocean(), "--input", "ctd=" + write_casts("casts.csv")]


def overlaid():
    notes = ["--note-box", "160,-15 220,15=Box", "--note-arrow", "300,60 330,30=Gyre"]
    return [ocean(), "--overlay", write_casts("casts.csv"), *notes]


def tracked():
    return [ocean(), "--track", "-110,-60 -110,0 -150,50"]


def casts():
    return write_casts("casts.csv")


def cube():
    waves = np.linspace(400, 2400, 40)
    share = np.linspace(0, 1, 16)[:, None] * np.linspace(0.5, 1, 16)
    leaf, soil = 0.1 + 0.4 * np.exp(-(((waves - 1000) / 350) ** 2)), waves / 6000
    values = leaf[:, None, None] * share + soil[:, None, None] * (1 - share)
    return write(
        "cube.nc", wavelength=("wavelength", waves, {"units": "nm"}), v=("wavelength y x", values)
    )


# The data, the options, what is highlighted, and whether there is a colour bar.
VIEWS = {
    "map": (ocean, "--var temp", WARM, True),
    "polar_map": (ocean, "--var temp --projection north-polar", WARM, True),
    "steps": (ocean, "--var temp --steps 2:22:4 --projection robinson --land", WARM, True),
    "contours": (ocean, "--var temp --contours salt-35 --projection mollweide", WARM, True),
    "arrows": (ocean, "--arrows temp,30*(salt-35) --projection orthographic", WARM, True),
    "streamlines": (ocean, "--streamlines temp,30*(salt-35) --projection lambert", WARM, True),
    "hatching": (ocean, "--hatch temp<5 --hatch salt>36 --hatch-pattern crossed", WARM, True),
    "overlay": (overlaid, "--overlay-var temperature --note 180,-70=CO_{2}", WARM, True),
    "track": (tracked, "--steps auto --stretch-depth", "temp > 18", True),
    "section": (ocean, "--var temp --plane xz --at lat=9", "temp > 8", True),
    "scatter": (ocean, "--view scatter", WARM, True),
    "histogram": (ocean, "--view hist2d --bins 40", WARM, True),
    "temperature_salinity": (ocean, "--view ts --bins 40", WARM, True),
    "profile": (ocean, "--view profile --var temp --along lat --at lon=3", "temp > 8", False),
    "series": (ocean, "--view series --along lat", WARM, False),
    "bars": (ocean, "--view histogram --x temp --bins 40", WARM, False),
    "hovmoeller": (ocean, "--plane xt --at lat=9", "temp > 25", True),
    "comparison": (ocean, "--view scatter --x temp --y temp*salt/33 --compare", WARM, True),
    "points": (casts, "--var salinity --plane yz", "temperature > 5", True),
    "points_on_map": (observed, "--points all --var salt", WARM, True),
    "points_on_section": (observed, "--plane xz --at lat=11 --points all", "temp > 18", True),
    "points_on_diagram": (observed, "--view ts --bins 40", WARM, True),
    "isosurface": (ocean, "--view iso --var temp --level 8 --color salt", "salt > 34.9", True),
    "volume": (ocean, "--view volume --var temp", WARM, True),
    "spectra": (cube, "--view spectra", "v[:, :, 12] > 0.35", False),
    "correlation": (ocean, "--view correlation --vars temp,salt,depth,lat", WARM, True),
}


def baseline(name, made):
    if os.environ.get("SOUNDER_NEW_BASELINES"):
        shutil.copy(made, BASELINES / f"{name}.png")
    return pixels_of(BASELINES / f"{name}.png")


def without_color_bar(pixels):
    """The bar is the last run of columns that are mostly in colour."""
    in_color = (np.ptp(pixels, axis=2) > 12).mean(0) > 0.2
    right = np.flatnonzero(in_color)[-1] + 1
    left = np.flatnonzero(~in_color[:right])[-1] + 1
    assert 5 < right - left < 20, "there is no colour bar"
    blank = pixels.copy()
    blank[:, left:right] = 255
    return blank


@pytest.mark.parametrize("name", VIEWS)
def test_view(name):
    data, options, condition, has_bar = VIEWS[name]
    call = [data(), *options.split(), "--highlight", condition, "--no-counts", *FONT]
    answer("render", *call, "--size", "600x400", "--out", "view.sounder")
    pixels = picture("view.sounder")
    right = baseline(name, "picture.png")
    assert difference(pixels, right) < TOLERANCE
    # The selection keeps its name under the title, and loses its cells.
    saved = json.loads(Path("view.sounder").read_text())
    saved["selections"][0]["steps"][0]["where"] = f"({condition}) * 0 > 1"
    Path("view.sounder").write_text(json.dumps(saved))
    assert difference(picture("view.sounder"), right) > TOLERANCE
    assert not has_bar or difference(without_color_bar(pixels), right) > TOLERANCE


@pytest.mark.parametrize(
    "name", ["steps", "contours", "arrows", "streamlines", "hatching", "overlay", "track"]
)
def test_a_missing_layer_shows(name):
    data, options, condition, _ = VIEWS[name]
    call = [data(), *options.split(), "--highlight", condition, "--no-counts", *FONT]
    answer("render", *call, "--size", "600x400", "--out", "view.sounder")
    saved = json.loads(Path("view.sounder").read_text())
    usual = "graticule coasts points change endmembers tracks".split()
    next(own for own in saved["views"][0]["layers"] if own["kind"] not in usual)["visible"] = False
    Path("view.sounder").write_text(json.dumps(saved))
    assert difference(picture("view.sounder"), pixels_of(BASELINES / f"{name}.png")) > TOLERANCE


def test_time_frequency():
    steps = np.arange(256.0)
    noise = np.random.default_rng(1).normal(size=(2, 256, 6))
    wave = [np.sin((steps - lag) / 3)[:, None] + 0.5 * noise[n] for n, lag in enumerate((0, 4))]
    days = ("time", steps, {"units": "days since 2000-01-01"})
    path = write("a.nc", time=days, a=("time x", wave[0]), b=("time x", wave[1]))
    answer(
        "lags", path, "--ref", "a", "--along", "time", FONT, "--size", "600x400", "--out", "a.png"
    )
    pixels, right = pixels_of("a.png"), baseline("time_frequency", "a.png")
    assert difference(pixels, right) < TOLERANCE
    assert difference(without_color_bar(pixels), right) > TOLERANCE
