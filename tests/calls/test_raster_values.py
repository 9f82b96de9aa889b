"""What the values and bands of ENVI, GeoTIFF and HDF4 files mean."""

from pathlib import Path

import numpy as np
import pytest
from hdf4 import write_hdf4
from numpy.testing import assert_allclose, assert_array_equal
from osgeo import gdal
from program import answer, call, evaluate, read, real_data, refusal
from rasters import UTM, envi, geotiff, header, ramp


def attributes(path):
    return answer("info", path)["variables"][0]["attributes"]


def assert_spectral(path):
    """Three bands at 450, 860 and 1380 nm, of which the last is bad."""
    values = evaluate(path, "data")
    assert_array_equal(read("evaluated.nc", "band"), [450, 860, 1380])
    assert_array_equal(read("evaluated.nc", "fwhm"), [10, 20, 15])
    assert_array_equal(np.isnan(values).all((1, 2)), [False, False, True])


@pytest.mark.parametrize(("kind", "opaque"), [("u1", 255), ("u2", 1), ("i2", 32767), ("f4", 255)])
@pytest.mark.parametrize(("bands", "alpha"), [(2, 1), (4, 3), (6, 5), (3, 1)])
def test_alpha_is_a_mask_and_no_band(kind, opaque, bands, alpha):
    cube = ramp(bands, kind=kind)
    cube[alpha] = opaque
    cube[alpha, :, :2] = 0

    def edit(data):
        data.GetRasterBand(alpha + 1).SetColorInterpretation(gdal.GCI_AlphaBand)
        data.GetRasterBand(1).SetNoDataValue(5)

    right = np.delete(cube, alpha, 0).astype(float)
    right[:, :, :2] = right[0, 0, 5] = np.nan
    path = geotiff("a.tif", cube, **UTM, edit=edit)
    assert_array_equal(evaluate(path, "data"), right)
    assert_array_equal(evaluate(path, f"b{bands - 1}"), right[-1])


def test_a_fourth_band_that_gdal_has_marked_as_alpha_is_data():
    cube = np.random.default_rng(0).integers(0, 200, (4, 50, 50), "u1")
    path = geotiff("a.tif", cube)
    assert gdal.Open(path).GetRasterBand(4).GetColorInterpretation() == gdal.GCI_AlphaBand
    assert_array_equal(evaluate(path, "data"), cube)


@pytest.mark.parametrize(
    "entries",
    [
        ["wavelength = {450, 860, 1380}", "fwhm = {10, 20, 15}", "bbl = {1, 1, 0}"],
        ["wavelength = [ 450.  860.\n 1.38e+03]", "fwhm = [10, 20,\n15]", "bbl = [1. 1. 0.]"],
        ["wavelength = {[0.45 0.86\n 1.38]}", "fwhm = {0.01 0.02 0.015}", "bbl = { [1, 1, 0] }"],
    ],
)
def test_lists_of_a_header(entries):
    assert_spectral(envi("a.img", ramp(3), *entries))


def test_widths_of_wavenumbers_become_widths_in_nm():
    entries = ["wavelength units = Wavenumber", "wavelength = {1000, 2000}", "fwhm = {4, 4}"]
    evaluate(envi("a.img", ramp(2), *entries), "data")
    assert_allclose(read("evaluated.nc", "fwhm"), [40, 10])


@pytest.mark.parametrize("where", ["bands", "imagery", "file", "ENVI"])
def test_spectral_metadata_of_a_geotiff(where):
    lists = {"wavelength": [0.45, 0.86, 1.38], "FWHM": [0.01, 0.02, 0.015], "bbl": [1, 1, 0]}

    def edit(data):
        for b in range(3):
            band = data.GetRasterBand(b + 1)
            centre, width, good = (str(own[b]) for own in lists.values())
            if where == "bands":
                band.SetMetadata({"Wavelength": centre, "fwhm": width, "bbl": good})
            elif where == "imagery":
                band.SetMetadata({"CENTRAL_WAVELENGTH_UM": centre, "FWHM_UM": width}, "IMAGERY")
                band.SetMetadata({"bbl": good} if good == "0" else {})
        if where in ("file", "ENVI"):
            texts = {key.lower(): "{" + str(own)[1:-1] + "}" for key, own in lists.items()}
            data.SetMetadata(texts, "" if where == "file" else where)

    assert_spectral(geotiff("a.tif", ramp(3), **UTM, edit=edit))


@pytest.mark.parametrize("name", ["a.hdr", "a.tif.hdr"])
def test_a_header_beside_a_geotiff(name):
    cube = ramp(3, kind="i2")
    path = geotiff("a.tif", cube, **UTM)
    entries = ["file type = TIFF", "wavelength = {450, 860, 1380}", "fwhm = {10, 20, 15}"]
    entries += ["bbl = {1, 1, 0}", "reflectance scale factor = 100", "data ignore value = 0"]
    header(name, cube, *entries)
    for given in (path, name, [path, name]):
        assert_spectral(given)
    assert_allclose(evaluate(path, "b1").ravel()[:3], [np.nan, 0.01, 0.02], 1e-6)
    assert "would replace an input" in refusal("eval", path, "--expr", "data", "--out", name)

    # It would be taken for the new file's.
    answer("eval", envi("b.img", cube), "--expr", "data", "--out", path)
    assert not Path(name).exists()


def test_the_header_of_another_image_is_not_a_geotiffs():
    envi("a.img", ramp(3), "bbl = {0, 0, 0}")
    assert_array_equal(evaluate(geotiff("a.tif", ramp(3)), "data"), ramp(3))
    header("a.hdr", ramp(2), "file type = TIFF", "bbl = {0, 0}")
    assert "another size" in answer("info", "a.tif")["notices"][0]


def test_colours_and_names_of_classes():
    def edit(data):
        table = gdal.ColorTable()
        for value, colour in {0: (9, 9, 9), 2: (0, 0, 255), 5: (0, 0, 0), 7: (1, 128, 3)}.items():
            table.SetColorEntry(value, colour)
        band = data.GetRasterBand(1)
        band.SetRasterColorTable(table)
        band.SetNoDataValue(0)
        band.SetCategoryNames(["", "", "open water", "", "", "burnt"])

    path = geotiff("a.tif", ramp(kind="u1") % 8, **UTM, edit=edit)
    right = {
        "flag_values": "2, 5, 7",
        "flag_meanings": "open_water burnt unnamed",
        "flag_colors": "#0000ff #000000 #018003",
    }
    assert attributes(path) == right
    for output in ("o.nc", "o.tif"):
        answer("eval", path, "--expr", "data", "--out", output)
        assert attributes(output).items() >= right.items()


def test_classes_in_an_attribute_table():
    def edit(data):
        table = gdal.RasterAttributeTable()
        table.CreateColumn("Value", gdal.GFT_Integer, gdal.GFU_MinMax)
        table.CreateColumn("Class", gdal.GFT_String, gdal.GFU_Name)
        for row, (value, name) in enumerate({10: "trees", 300: "ice"}.items()):
            table.SetValueAsInt(row, 0, value)
            table.SetValueAsString(row, 1, name)
        data.GetRasterBand(1).SetDefaultRAT(table)

    path = geotiff("a.tif", ramp(kind="u2"), edit=edit)
    assert attributes(path) == {"flag_values": "10, 300", "flag_meanings": "trees ice"}


def test_a_step_finer_than_float32_resolves():
    cube = ramp(2, kind="i2")
    right = cube * np.array([1, 1e-4])[:, None, None] + np.array([0, 1e5])[:, None, None]

    def edit(data):
        data.GetRasterBand(2).SetScale(1e-4)
        data.GetRasterBand(2).SetOffset(1e5)

    entries = ["data gain values = {1, 1e-4}", "data offset values = {0, 1e5}"]
    for path in (geotiff("a.tif", cube, edit=edit), envi("b.img", cube, *entries)):
        assert_allclose(evaluate(path, "data"), right, rtol=1e-12)


def test_large_integers_stay_exact():
    cube = ramp(kind="i4") + 2**30
    for path in (geotiff("a.tif", cube), envi("b.img", cube)):
        assert_array_equal(evaluate(path, "data"), cube)


@pytest.mark.parametrize(
    ("name", "of_file", "right"),
    [
        ("MOD11A2.A2020001.hdf", {}, 0.2 * 100 - 65),
        ("renamed.hdf", {"SHORTNAME": "MYD21A1D"}, 0.2 * 100 - 65),
        ("MOD06_L2.A2020001.hdf", {}, 0.2 * (100 + 65)),
    ],
)
def test_each_modis_product_is_unpacked_by_its_own_rule(name, of_file, right):
    arrays = dict.fromkeys(("a", "b"), np.full((2, 2), 100, "u1"))
    write_hdf4(name, arrays, {"scale_factor": 0.2, "add_offset": -65.0}, of_file)
    assert_allclose(evaluate(name, "a"), right, 1e-6)


def test_a_geotiff_made_of_mod11_keeps_its_rule():
    def edit(data):
        data.SetMetadata({"SHORTNAME": "MOD11A1", "scale_factor": "0.002", "add_offset": "0.49"})
        data.GetRasterBand(1).SetScale(0.002)
        data.GetRasterBand(1).SetOffset(-0.002 * 0.49)

    assert_allclose(
        evaluate(geotiff("a.tif", np.full((1, 2, 2), 250, "u1"), edit=edit), "data"), 0.99, 1e-6
    )


@pytest.mark.parametrize(
    ("stated", "right"),
    [
        ({"valid_min": np.int16(100)}, [np.nan, 100, 200, 300]),
        ({"valid_max": np.int16(200), "scale_factor": 0.5}, [0, 50, 100, np.nan]),
        ({"valid_range": np.float32([0.5, 2.5]), "scale_factor": 0.01}, [np.nan, 1, 2, np.nan]),
        ({"valid_range": np.int16([1, -1])}, [np.nan, 100, 200, 300]),
        ({"Scaling": "linear", "Slope": 0.1, "Intercept": -2.0}, [-2, 8, 18, 28]),
    ],
)
def test_limits_and_packing_of_hdf4(stated, right):
    write_hdf4("a.hdf", dict.fromkeys(("a", "b"), np.uint16([[0, 100], [200, 300]])), stated)
    assert_allclose(evaluate("a.hdf", "a").ravel(), right, 1e-6)


def test_a_real_enmap_tile():
    path = real_data("products/enmap/enmap_potsdam_tile_128_96.tif")
    data = gdal.Open(path)
    items = [data.GetRasterBand(n + 1).GetMetadata() for n in range(data.RasterCount)]
    right = np.where(data.ReadAsArray() == -32768, np.nan, data.ReadAsArray() * 1e-4)
    right[[own["bbl"] == "0" for own in items]] = np.nan
    assert_allclose(evaluate(path, "data"), right, 1e-6)
    assert_allclose(read("evaluated.nc", "fwhm"), [float(own["fwhm"]) for own in items])


def test_a_real_modis_tile():
    path = real_data("products/MOD09GA.A2008296.h14v17.006.2015181011753.hdf")
    array = f'HDF4_EOS:EOS_GRID:"{path}":MODIS_Grid_500m_2D:sur_refl_b01_1'
    stored = gdal.Open(array).ReadAsArray()
    right = np.where((stored < -100) | (stored > 16000), np.nan, stored / 1e4)
    assert_allclose(evaluate(path, "sur_refl_b01_1"), right, 1e-6)


def test_only_the_notices_of_the_variables_in_use_are_printed():
    arrays = {"fine": np.int16([[1, 2]] * 2), "odd": np.uint8([[1, 2]] * 2)}
    path = write_hdf4("a.hdf", arrays, {"_FillValue": np.int16(-999)})
    assert call("stats", path, "--var", "fine").stderr == ""
    for words in (
        ["stats", "--var", "fine", "--where", "odd > 0"],
        ["select", "--stats", "s.csv"],
        ["correlate"],
    ):
        assert call(words[0], path, words[1:]).stderr.count("_FillValue of odd") == 1


def test_a_geotiff_keeps_the_valid_range_of_the_file_that_it_was_made_of():
    def edit(data):
        data.SetMetadata({"valid_range": "0, 100"})
        data.GetRasterBand(1).SetScale(0.1)

    path = geotiff("a.tif", np.uint8([[[0, 100, 250, 254]]]), edit=edit)
    assert_allclose(evaluate(path, "data").ravel(), [0, 10, np.nan, np.nan])
