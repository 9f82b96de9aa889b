"""Work that holds something for every cell gives the same under a limit, or is refused."""

import numpy as np
import pytest
from grids import globe, tilted_globe, write_on
from program import answer, evaluate, read, refusal, write

SMALL = ["--memory-limit", "1M", "--backend", "cpu"]


def write_cube(ny, nx, bands=8):
    """Three materials in stripes, with noise."""
    random = np.random.default_rng(3)
    spectra = random.uniform(0.1, 0.9, (bands, 3))
    y, x = np.ogrid[:ny, :nx]
    shares = np.array([np.exp(4 * np.sin(x / 11 + y / 17 + 2.1 * k)) for k in range(3)])
    values = np.tensordot(spectra, shares / shares.sum(axis=0), 1)
    values += random.normal(0, 0.002, values.shape)
    values[:, 5, 7:30] = np.nan
    return write("cube.nc", v=("band y x", values.astype("f4"))), spectra


@pytest.mark.parametrize("method", ["amee", "nfindr", "vca"])
def test_endmembers_and_their_index_are_the_same_from_disk_and_tiles(method):
    cube, spectra = write_cube(260, 300)
    call = ["endmembers", cube, "--count", 3, "--method", method, "--window", 5]
    whole = answer(call, "--mei", "whole.nc", "--out", "whole.csv", "--backend", "cpu")
    assert answer(call, "--mei", "parts.nc", "--out", "parts.csv", SMALL) == whole
    np.testing.assert_array_equal(read("parts.nc", "mei"), read("whole.nc", "mei"))
    found = np.loadtxt("parts.csv", delimiter=",", skiprows=1)[:, -3:]
    assert np.abs(found[:, :, None] - spectra[:, None]).max(axis=0).min(axis=0).max() < 0.03


def test_amee_is_refused_if_its_smallest_tile_does_not_fit():
    cube, _ = write_cube(150, 150)
    told = refusal("endmembers", cube, "--count", 3, "--window", 31, "--out", "e.csv", SMALL)
    assert "a window of 31 and 5 iterations needs" in told and "--memory-limit" in told


def test_weights_of_a_curved_grid_are_refused_only_if_they_do_not_fit():
    like = ["--input", f"to={write_on('to.nc', globe(10))}"]
    small = write_on("small.nc", tilted_globe())
    regridded = "regrid(f, like: to.f)"
    np.testing.assert_array_equal(
        evaluate(small, regridded, like, SMALL), evaluate(small, regridded, like)
    )
    large = write_on("large.nc", tilted_globe(1200, 700, corners=False))
    told = refusal("eval", large, "--expr", regridded, like, "--out", "r.nc", SMALL)
    assert "don't fit in --memory-limit" in told
