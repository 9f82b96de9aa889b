"""However a grid is stored, it gives the same statistics, selections and picture."""

import numpy as np
import pytest
from ocean import DEPTHS, LATITUDES, LONGITUDES, fields, write_ocean
from pictures import difference, picture
from program import EARTH_RADIUS, stats


def any_storage(seed):
    random = np.random.default_rng(seed)
    return {
        "roll": int(random.integers(36)),
        "turns": int(random.integers(-1, 1)),
        "wrap": [None, None, -180, 0][random.integers(4)],
        "flips": " ".join(name for name in ("depth", "lat", "lon") if random.random() < 0.5),
        "order": "time " + " ".join(random.permutation(["depth", "lat", "lon"])),
    }


def volumes():
    edges = np.r_[0, (DEPTHS[1:] + DEPTHS[:-1]) / 2, 1.5 * DEPTHS[-1] - 0.5 * DEPTHS[-2]]
    bands = np.sin(np.radians(LATITUDES + 5)) - np.sin(np.radians(LATITUDES - 5))
    return np.diff(edges)[:, None, None] * bands[:, None] * EARTH_RADIUS**2 * np.radians(10)


@pytest.mark.parametrize("seed", range(8))
def test_statistics_and_selections(seed):
    path = write_ocean("a.nc", **any_storage(seed))
    temp = fields()[0].astype(float)
    weights = np.where(np.isnan(temp), 0, volumes())
    whole = stats(path, "temp", "--weight", "volume")
    assert whole["weight"] == pytest.approx(weights.sum() / 3, rel=1e-9)
    assert whole["mean"] == pytest.approx(np.nansum(weights * temp) / weights.sum(), rel=1e-6)
    assert stats(path, "temp")["average"] == pytest.approx(whole["mean"], rel=1e-6)

    west = float(np.random.default_rng(seed).integers(-40, 40)) * 10
    box = f"x,y={west},-20 {west + 130},-20 {west + 130},50 {west},50"
    inside = ((LONGITUDES - west) % 360 < 130) & (abs(LATITUDES - 15) < 35)[:, None]
    chosen = stats(path, "temp", "--lasso", box)
    assert chosen["count"] == np.isfinite(temp[..., inside]).sum()
    assert chosen["mean"] == pytest.approx(np.nanmean(temp[..., inside]), rel=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_pictures(seed):
    plain, other = write_ocean("a.nc"), write_ocean("b.nc", **any_storage(seed))
    view = [["--centre", "30W"], ["--x-range", "-80,60"], ["--projection", "equal-area"]][seed % 3]
    if "equal-area" in view:
        view += ["--centre", "0"]
    options = ["--var", "temp", "--highlight", "temp > 22", *view]
    assert difference(picture(plain, *options), picture(other, *options)) < 0.001
