"""Endmembers with nothing given, their names, and pictures of a cube."""

from pathlib import Path

import numpy as np
import pytest
from cubes import angles, read_spectra, scene, write_cube, write_library
from pictures import picture, words_in
from program import answer, call, real_data, refusal

FLAWS = ["", "variable", "shade", "noise", "stripes", "rare", "outliers"]


def found_in(*words):
    found = answer("endmembers", *words, "--out", "e.csv")
    return read_spectra("e.csv", found["count"])


def test_the_count_is_that_of_the_materials_or_one_more():
    extra = []
    for seed in range(16):
        cube, spectra, _ = scene(seed, 3 + seed % 4, [*FLAWS, " ".join(FLAWS)][seed % 8])
        found = found_in(write_cube("cube.hdr", cube))
        assert angles(spectra, found).min(1).mean() < 0.04, seed
        extra.append(len(found) - len(spectra))
    assert set(extra) <= {0, 1, 2} and extra.count(2) <= 1 and extra.count(0) >= 12


@pytest.mark.parametrize("crop", ["x=0:99", "x=40:99", "y=0:54", "y=45:99"])
def test_jasper_ridge_keeps_its_road(crop):
    right = read_spectra(real_data("hyperspectral/jasper_ridge_endmembers.csv"), 4)
    found = found_in(real_data("hyperspectral/jasper_ridge.hdr"), "--at", crop)
    assert len(found) in (4, 5)
    nearest = angles(right, found).min(1)
    assert nearest[3] < 0.04
    assert nearest.mean() < (0.04 if crop == "x=0:99" else 0.07)


def test_the_residual_falls_until_the_count_and_other_methods_take_that_count():
    path = write_cube("cube.hdr", scene(1, 5)[0])
    found = answer("endmembers", path, "--out", "e.csv")
    with_four, with_five, with_six = found["residuals"][2:5]
    assert with_four > 4 * with_five and with_six > 0.7 * with_five
    for options in ["--method", "nfindr"], ["--method", "vca"], ["--no-refine"]:
        assert len(found_in(path, options)) == 5
    assert len(found_in(path, "--count", 3)) == 3


def test_names_come_from_a_library_and_a_pinned_endmember_stays():
    cube, spectra, _ = scene(2, 4)
    path = write_cube("cube.hdr", cube)
    library = write_library("l.csv", spectra[:3], ["sand", "clay_1", "wet grass"])
    found = answer("endmembers", path, "--library", library, "--out", "e.csv")["endmembers"]
    assert {own["name"] for own in found if "?" not in own["name"]} == {
        "sand",
        "clay_1",
        "wet grass",
    }
    matched = call("match", "e.csv", "--library", library)
    assert matched.stderr.count("No spectrum of the library fits") == 1
    legend = words_in(path, "--endmembers", "e.csv", "--var", "dominant")
    assert any(own.endswith(" clay_1") for own in legend)
    pinned = write_library("p.csv", 1.01 * spectra[:1], ["mine"])
    kept = found_in(path, "--pin", pinned)
    assert len(kept) == 4 and "mine" in Path("e.csv").read_text()
    assert abs(kept - 1.01 * spectra[0]).max(1).min() < 1e-6


def test_cuprites_minerals_are_named_with_no_option():
    words = [real_data("hyperspectral/cuprite.hdr"), "--out", "e.csv"]
    found = answer(
        "endmembers", words, "--library", real_data("hyperspectral/usgs_1995_aviris.sli")
    )
    names = {own["name"].split()[0] for own in found["endmembers"]}
    assert names >= {"Alunite", "Kaolinite", "Montmorillonite"}


def test_composites_go_by_wavelength_and_each_channel_has_its_stretch():
    cube = np.ones((4, 2, 2)) * np.array([0.1, 0.2, 0.3, 0.4])[:, None, None]
    path = write_cube("cube.hdr", cube, [470, 555, 650, 865])
    title = "Red b4 (865 nm), green b3 (650 nm), blue b2 (555 nm)"
    assert title in words_in(path, "--do", "composite(infrared)")
    assert "2200 nm" in refusal("render", path, "--do", "composite(swir)", "--out", "a.png")
    pixels = picture(path, "--rgb", "b4,b3,b2", "--stretch", "0:0.8, 0:0.3, 0.2:1")
    np.testing.assert_allclose(
        pixels[len(pixels) // 2 + 9, pixels.shape[1] // 2 + 9], [128, 255, 0], atol=2
    )
    assert "no stretch" in refusal(
        "render", path, "--rgb", "b4,b3,b2", "--stretch", "2", "--out", "a.png"
    )
