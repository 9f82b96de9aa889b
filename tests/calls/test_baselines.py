"""Each view against its picture in baselines/. With SOUNDER_NEW_BASELINES=1 those are written anew:
look at them before they are committed."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from ocean import write_ocean
from pictures import difference, picture, pixels_of
from program import answer, write

BASELINES = Path(__file__).parent / "baselines"
TOLERANCE = 0.002
FONT = ["--font", "DejaVu Sans"]
WARM = "temp > 15 && salt > 35.1"


def ocean():
    return write_ocean("ocean.nc")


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
    "section": (ocean, "--var temp --plane xz --at lat=9", "temp > 8", True),
    "scatter": (ocean, "--view scatter", WARM, True),
    "histogram": (ocean, "--view hist2d --bins 40", WARM, True),
    "temperature_salinity": (ocean, "--view ts --bins 40", WARM, True),
    "profile": (ocean, "--view profile --var temp --along lat --at lon=3", "temp > 8", False),
    "isosurface": (ocean, "--view iso --var temp --level 8 --color salt", WARM, True),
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
