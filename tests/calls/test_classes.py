"""`classify`, against Spectral Python and GDAL."""

import json
from pathlib import Path

import numpy as np
import pytest
import spectral
from cubes import WAVELENGTHS, materials, read_spectra, scene, write_cube, write_library
from osgeo import gdal
from program import answer, call, read, real_data, refusal

CUBE, SPECTRA, SHARES = scene(3, 4, "shade noise", 40)
NAMES = ["bare soil", "clay_1", "Grünland", "water"]


def their_scores(method, cube, references):
    """As (reference, y, x), with the sign that tells whether the highest is the best."""
    image = cube.transpose(1, 2, 0).astype(float)
    if method == "sam":
        return spectral.spectral_angles(image, references).transpose(2, 0, 1), -1
    background = spectral.calc_stats(image)
    filtered = np.array([spectral.matched_filter(image, own, background) for own in references])
    if method == "mf":
        return filtered, 1
    coherent = np.array([spectral.ace(image, own, background) for own in references])
    return coherent * np.sign(filtered), 1


@pytest.mark.parametrize(("method", "threshold"), [("sam", 0.05), ("mf", 0.6), ("ace", 0.05)])
@pytest.mark.parametrize("others", [0, 35])
def test_scores_and_classes_are_spectral_pythons(method, threshold, others):
    more = [materials(np.random.default_rng(n), 1) for n in range(others)]
    references = np.vstack([*more, SPECTRA])
    words = [write_cube("cube.hdr", CUBE), "--library", write_library("l.csv", references)]
    words += ["--method", method, "--threshold", threshold, "--scores"]
    found = answer("classify", words, "--out", "c.nc")
    scores, sign = their_scores(method, CUBE, references)
    np.testing.assert_allclose(read("c.nc", "scores"), scores, rtol=1e-4, atol=1e-5)
    best = (sign * scores).max(0)
    right = np.where(best >= sign * threshold, (sign * scores).argmax(0) + 1, 0)
    np.testing.assert_array_equal(read("c.nc", "class"), right)
    counts = np.bincount(right.ravel(), minlength=len(references) + 1)
    assert [found["unclassified"], *(own["count"] for own in found["classes"])] == counts.tolist()
    assert 0 < counts[0] < right.size
    assert found["classes"][-1]["area"] == pytest.approx(900 * counts[-1], rel=2e-3)
    answer("classify", words, "--memory-limit", "1M", "--out", "small.nc")
    np.testing.assert_array_equal(read("small.nc", "class"), right)


@pytest.mark.parametrize("out", ["c.img", "c.tif"])
def test_gdal_reads_the_names_and_colours(out):
    cube = CUBE.copy()
    cube[:, 0, 0] = np.nan
    library = write_library("l.csv", SPECTRA, NAMES)
    answer("classify", write_cube("cube.hdr", cube), "--library", library, "--out", out)
    image = gdal.Open(out)
    assert image.GetGeoTransform() == (500000, 30, 0, 5800000, 0, -30)
    band = image.GetRasterBand(1)
    assert band.DataType == gdal.GDT_Byte
    assert band.GetCategoryNames() == ["Unclassified", *NAMES]
    assert len({band.GetColorTable().GetColorEntry(n) for n in range(5)}) == 5
    assert band.ReadAsArray()[0, 0] == band.GetNoDataValue() == 255
    assert (band.ReadAsArray() == SHARES.argmax(0) + 1).mean() > 0.9


def test_k_means_settles_where_each_pixel_is_nearest_to_its_own_mean():
    cube, _, shares = scene(5, 3, side=40)
    found = answer("classify", write_cube("cube.hdr", cube), "--count", 3, "--out", "c.nc")
    classes, pixels = read("c.nc", "class").ravel() - 1, cube.reshape(len(cube), -1).T
    means = np.array([pixels[classes == k].mean(0) for k in range(3)])
    assert (((pixels[:, None] - means) ** 2).sum(2).argmin(1) == classes).mean() > 0.998
    for k in range(3):
        assert (
            np.bincount(shares.argmax(0).ravel()[classes == k]).max() > 0.85 * (classes == k).sum()
        )
    counts = [own["count"] for own in found["classes"]]
    assert counts == sorted(counts, reverse=True)


def write_labels(path, shapes):
    """Each shape is a label, and the row and column of a pixel or the ends of a box of them."""

    def geometry(*cells):
        def at(row, column):
            return [500000 + 30 * column, 5800000 - 30 * row]

        if len(cells) == 2:
            return {"type": "Point", "coordinates": at(cells[0] + 0.5, cells[1] + 0.5)}
        top, left, bottom, right = cells
        ring = [at(top, left), at(top, right), at(bottom, right), at(bottom, left), at(top, left)]
        return {"type": "Polygon", "coordinates": [ring]}

    features = [
        {"type": "Feature", "properties": {"cover": name}, "geometry": geometry(*cells)}
        for name, *cells in shapes
    ]
    crs = {"type": "name", "properties": {"name": "EPSG:32633"}}
    Path(path).write_text(
        json.dumps({"type": "FeatureCollection", "crs": crs, "features": features})
    )
    return path


def test_labels_train_classes_and_others_check_them():
    kinds = np.repeat([0, 1, 2], 4)[:, None] + np.zeros((12, 10), int)
    path = write_cube("cube.hdr", SPECTRA[kinds].transpose(2, 0, 1))
    known = [
        ("Sand", 0, 0, 2, 3),
        ("grass", 5, 1),
        ("GRASS ", 6, 8),
        ("pond", 9, 9),
        ("far", 50, 50),
    ]
    words = ["classify", path, "--label", "Cover", "--threshold", 0.01, "--out", "c.nc"]
    words += ["--train", write_labels("train.geojson", known)]
    assert "far (0), pond (1)" in call(words).stderr
    truth = [("sand", 0, 0, 5, 3), ("pond", 10, 2), ("grass", 5, 1), ("grass", 7, 7)]
    found = answer(words, "--truth", write_labels("truth.geojson", truth))
    assert [(own["name"], own["count"]) for own in found["classes"]] == [
        ("grass", 40),
        ("Sand", 40),
    ]
    assert found["confusion"] == {
        "labels": ["grass", "pond", "sand"],
        "counts": [[0, 1, 0], [1, 0, 0], [0, 3, 6]],
        "accuracy": 7 / 11,
    }
    assert "wasn't trained on" in refusal(words, "--truth", "train.geojson")
    write_labels("train.geojson", known[3:])
    assert "two labelled pixels" in refusal(words)


def test_faults_are_named():
    path = write_cube("cube.hdr", CUBE)
    thermal = write_library("thermal.csv", SPECTRA, wavelengths=WAVELENGTHS + 8000)
    percent = write_library("percent.csv", 100 * SPECTRA)
    labels = write_labels("labels.geojson", [("a", 0, 0)])
    for options, cause in [
        (["--library", thermal], "thermal.csv"),
        (["--library", percent, "--method", "mf"], "other units"),
        (["--train", labels, "--label", "kind"], "the attributes are cover"),
        (["--train", labels], "--label"),
        (["--method", "kmeans"], "--count"),
        (["--count", 3, "--library", percent], "k-means"),
        ([], "--library, --train or --count"),
    ]:
        assert cause in refusal("classify", path, options, "--out", "c.nc")
    flat = write_cube("flat.hdr", np.ones_like(CUBE))
    assert "different spectra" in refusal("classify", flat, "--count", 2, "--out", "c.nc")
    assert not Path("c.nc").exists()


def test_jasper_ridges_classes_are_its_dominant_materials():
    folder = Path(real_data("hyperspectral"))
    library = folder / "jasper_ridge_endmembers.csv"
    answer("classify", folder / "jasper_ridge.hdr", "--library", library, "--out", "c.nc")
    shares = gdal.Open(str(folder / "jasper_ridge_abundances.img")).ReadAsArray()
    assert (read("c.nc", "class") == shares.argmax(0) + 1).mean() > 0.9


@pytest.mark.parametrize("method", ["ace", "mf"])
def test_gulfports_target_scores_as_in_spectral_python(method):
    folder = Path(real_data("hyperspectral"))
    target = folder / "gulfport_target.csv"
    words = [folder / "gulfport_targets.hdr", "--library", target, "--method", method]
    answer("classify", words, "--out", "c.nc")
    ours = read("c.nc", "score")
    usable = np.isfinite(ours)
    pixels = gdal.Open(str(folder / "gulfport_targets.img")).ReadAsArray()[:, usable][:, None]
    theirs = their_scores(method, pixels, read_spectra(target, 1))[0]
    np.testing.assert_allclose(ours[usable], theirs.ravel(), atol=1e-4)
