"""Satellite products as they are delivered and as people keep them, judged by GDAL."""

import shutil
import tarfile
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from landsat import QUALITY, SCENE, landsat, numbers
from osgeo import gdal
from pictures import picture, words_in
from program import answer, answer_of_ranks, evaluate, real_data, refusal, stats
from rasters import UTM, gdal_positions, geotiff, metres_apart, positions, ramp

TILE = "T11SNV_20220301T182301"


def reflectance(band, scale=2.75e-5, offset=-0.2, **size):
    own = numbers(band, **size)[0]
    return np.where(own == 0, np.nan, own * scale + offset)


def sentinel(folder="S2A.SAFE", tile=TILE, baseline="04.00", infrared=864.7):
    """Red at 10 m and 20 m; near infrared and the classes at 20 m."""
    classes = np.tile(np.array([4, 9, 3], "u1"), (1, 2, 1))
    layers = {
        "B04_10m": numbers(4),
        "B04_20m": numbers(1, 2, 3),
        "B8A_20m": numbers(8, 2, 3),
        "SCL_20m": classes,
    }
    for name, values in layers.items():
        size = int(name[-3:-1])
        path = Path(folder, f"GRANULE/L2A_X/IMG_DATA/R{size}m/{tile}_{name}.jp2")
        path.parent.mkdir(parents=True, exist_ok=True)
        plain = geotiff("/vsimem/band.tif", values, (5e5, size, 0, 4e6, 0, -size), UTM["crs"])
        gdal.Translate(
            str(path),
            plain,
            format="JP2OpenJPEG",
            creationOptions=["REVERSIBLE=YES", "QUALITY=100"],
        )
    offsets = "".join(f'<BOA_ADD_OFFSET band_id="{n}">-1000</BOA_ADD_OFFSET>' for n in range(13))
    day = tile[7:15]
    Path(folder, "MTD_MSIL2A.xml").write_text(
        f"""<?xml version="1.0"?><n1:Level-2A_User_Product xmlns:n1="x">
        <PRODUCT_START_TIME>{day[:4]}-{day[4:6]}-{day[6:]}T18:23:01.024Z</PRODUCT_START_TIME>
        <PROCESSING_BASELINE>{baseline}</PROCESSING_BASELINE>
        <IMAGE_FILE>../../elsewhere/{tile}_B02_10m</IMAGE_FILE>
        <BOA_QUANTIFICATION_VALUE unit="none">10000</BOA_QUANTIFICATION_VALUE>
        {offsets if baseline >= "04" else ""}
        <Spectral_Information bandId="8"><Wavelength><CENTRAL>{infrared}</CENTRAL></Wavelength>
        </Spectral_Information></n1:Level-2A_User_Product>"""
    )
    return folder


def doubled(plane):
    return np.kron(plane, np.ones((2, 2)))


def variables(files):
    return {own["name"]: own["shape"] for own in answer("info", files)["variables"]}


@pytest.mark.parametrize("way", ["text", "xml", "folder", "tar", "tar.gz", "files"])
def test_landsat_opens_in_every_way(way):
    given = landsat(xml=way == "xml")
    if way.startswith("tar"):
        with tarfile.open(given := "scene." + way, "w:" + way[4:]) as archive:
            for file in Path("scene").iterdir():
                archive.add(file, file.name)
        shutil.rmtree("scene")
    given = {"folder": "scene/", "files": [str(file) for file in Path("scene").glob("*")]}.get(
        way, given
    )
    assert variables(given) == {"data": [3, 4, 6], "QA_PIXEL": [4, 6], "ST_B10": [4, 6]}
    np.testing.assert_allclose(evaluate(given, "band(655)"), reflectance(4), rtol=1e-6)
    np.testing.assert_allclose(evaluate(given, "B4"), reflectance(4), rtol=1e-6)
    np.testing.assert_allclose(evaluate(given, "band(865)"), reflectance(5, 5.5e-5), rtol=1e-6)
    np.testing.assert_allclose(
        evaluate(given, "ST_B10"), reflectance(30, 0.00341802, 149), rtol=1e-6
    )
    assert not list(Path().glob("*.properties"))


def test_a_composite_is_titled_by_the_products_own_bands():
    assert "B4 (654 nm)" in " ".join(words_in(landsat(), "--rgb", "B5,B4,B2"))


def test_some_bands_of_landsat_open_with_their_metadata_or_without():
    metadata = landsat()
    files = [f"scene/{SCENE}_SR_B{band}.TIF" for band in (5, 4)]
    np.testing.assert_allclose(
        evaluate(files, "data"), [reflectance(4), reflectance(5, 5.5e-5)], rtol=1e-6
    )
    assert metres_apart(positions(files), gdal_positions(files[0])) < 0.01
    assert "would replace an input" in refusal("eval", metadata, "--expr", "b1", "--out", files[0])
    Path(metadata).unlink()
    np.testing.assert_allclose(evaluate(files, "b2"), reflectance(5), rtol=1e-6)


def test_level_1_is_reflectance_under_the_sun_that_there_was():
    scene = SCENE.replace("L2SP", "L1TP")
    metadata = landsat(scene=scene)
    Path(f"scene/{scene}_SR_B4.TIF").rename(f"scene/{scene}_B4.TIF")
    np.testing.assert_allclose(
        evaluate(metadata, "band(655)"), 2 * reflectance(4, 2e-5, -0.1), rtol=1e-6
    )


def test_flags_have_names_and_mask_the_other_layers():
    metadata = landsat()
    assert answer("info", metadata)["flags"]["QA_PIXEL"][0] == "cloud"
    np.testing.assert_array_equal(evaluate(metadata, "QA_PIXEL.cloud")[0], [0, 1, 0, 0, 0, 0])
    masking = ["--mask-flags", "Cloud, QA_PIXEL.cloud_shadow"]
    right = np.where(np.isin(QUALITY[0], [22280, 23888]), np.nan, reflectance(4))
    np.testing.assert_allclose(evaluate(metadata, "band(655)", masking), right, rtol=1e-6)
    assert stats(metadata, "QA_PIXEL", masking)["count"] == 24
    assert answer_of_ranks("stats", metadata, "--var", "ST_B10", masking)["count"] == 15
    answer("render", metadata, masking, "--out", "masked.sounder")
    assert "QA_PIXEL.cloud_shadow" in Path("masked.sounder").read_text()
    assert "cloud" in refusal("info", metadata, "--mask-flags", "clouds")


def test_dates_of_landsat_become_a_series_though_their_corners_differ():
    landsat()
    landsat(scene=SCENE.replace("0301", "0213"), transform=(5e5 + 60, 30, 0, 4e6, 0, -30))
    assert variables("scene")["data"] == [2, 3, 4, 8]
    assert answer("info", "scene")["axes"][0]["first"] == "2022-02-13T18:20:01"
    series = evaluate("scene", "band(655)")
    np.testing.assert_allclose(
        [series[0, :, 2:], series[1, :, :6]], [reflectance(4)] * 2, rtol=1e-6
    )
    assert np.isnan(series[0, :, :2]).all()


@pytest.mark.parametrize("way", ["metadata", "folder", "zip", "flattened", "files"])
@pytest.mark.parametrize(("baseline", "offset"), [("04.00", -0.1), ("02.14", 0)])
def test_sentinel_2_opens_in_every_way_on_its_finest_grid(way, baseline, offset):
    given = sentinel(baseline=baseline)
    rasters = [str(file) for file in Path(given).rglob("*.jp2")]
    if way == "zip":
        given = shutil.make_archive("S2A", "zip", ".", given)
    for file in rasters if way == "flattened" else []:
        shutil.move(file, "S2A.SAFE")
    given = {"metadata": "S2A.SAFE/MTD_MSIL2A.xml", "files": rasters}.get(way, given)
    assert variables(given) == {"data": [2, 4, 6], "SCL": [4, 6]}
    np.testing.assert_allclose(
        evaluate(given, "band(665)"), reflectance(4, 1e-4, offset), rtol=1e-6
    )
    infrared = doubled(reflectance(8, 1e-4, offset, rows=2, columns=3))
    infrared[:, 2:4] = np.nan
    np.testing.assert_allclose(
        evaluate(given, "band(865)", "--mask-flags", "cloud"), infrared, rtol=1e-6
    )


def test_a_cropped_band_lies_where_it_says():
    folder = sentinel()
    coarse = next(Path(folder).rglob("*B8A*"))
    gdal.Translate(str(coarse.with_suffix(".tif")), str(coarse), srcWin=(1, 1, 2, 1))
    coarse.unlink()
    right = doubled(reflectance(8, 1e-4, -0.1, rows=2, columns=3))
    right[:2] = right[:, :2] = np.nan
    np.testing.assert_allclose(evaluate(folder, "band(865)"), right, rtol=1e-6)


def test_both_satellites_and_baselines_make_one_series():
    files = [sentinel(), sentinel("S2B.SAFE", TILE.replace("2022", "2021"), "03.01", 864.0)]
    series = evaluate(files, "band(665)")
    np.testing.assert_allclose(series[0] - series[1], 0.1 + 0 * reflectance(4), rtol=1e-5)
    np.testing.assert_array_equal(evaluate(".", "band(665)"), series)


def test_what_is_absent_or_damaged_is_named():
    metadata = Path(sentinel(), "MTD_MSIL2A.xml")
    whole = metadata.read_text()
    metadata.write_text(whole.replace('band_id="3"', 'band_id="33"'))
    assert "MTD_MSIL2A.xml: its metadata have no number for BOA_ADD_OFFSET3" in refusal(
        "info", metadata
    )
    metadata.write_text(whole[:300])
    assert "MTD_MSIL2A.xml: it is cut short" in refusal("info", "S2A.SAFE")
    metadata.unlink()
    alone = answer("info", "S2A.SAFE")
    assert (
        alone["variables"][0]["long_name"] == "digital number" and "offset" in alone["notices"][0]
    )
    Path("MTD_MSIL2A.xml").write_text(whole)
    assert "none of the scene's bands" in refusal("info", "MTD_MSIL2A.xml")
    text = Path(landsat())
    text.write_text(text.read_text()[:600])
    assert "_MTL.txt: its metadata have no number for LEVEL2_" in refusal("info", text)


def test_tiles_make_one_mosaic_in_any_order():
    whole = ramp(3, 8, 10)
    files = [
        geotiff(
            f"tile_{j}_{i}.tif",
            whole[:, j : j + 5, i : i + 5],
            (5e5 + 30 * i, 30, 0, 4e6 - 30 * j, 0, -30),
            UTM["crs"],
        )
        for j, i in [(3, 5), (0, 0), (3, 0)]
    ]
    whole[:, :3, 5:] = np.nan
    np.testing.assert_array_equal(evaluate(files, "data"), whole)
    np.testing.assert_array_equal(evaluate(files[::-1], "b2", "--memory-limit", "1M"), whole[1])
    Path("evaluated.nc").unlink()
    Path("notes.txt").write_text("lon,lat\n1,2\n")
    np.testing.assert_array_equal(evaluate(".", "data"), whole)
    assert "just one known format" in refusal("info", ".")  # with the result, which is NetCDF
    assert metres_apart(positions(files), gdal_positions(geotiff("whole.tif", whole, **UTM))) < 0.01
    for corner in (5e5 + 30, 5e5 + 165):  # much the same ground; and off the lattice
        other = geotiff("other.tif", ramp(3, 5, 5), (corner, 30, 0, 4e6, 0, -30), UTM["crs"])
        assert "not on the same grid" in refusal("info", files[1], other)


def emit(table_rows):
    with netCDF4.Dataset("EMIT_L2A_RFL.nc", "w") as file:
        file.geotransform = [20, 0.5, 0, -10, 0, -0.5]
        sizes = {"downtrack": 3, "crosstrack": 2, "bands": 4, "ortho_y": 2, "ortho_x": 4}
        for name, size in sizes.items():
            file.createDimension(name, size)
        file.createVariable("reflectance", "f4", tuple(sizes)[:3], fill_value=-9999)[:] = ramp(
            3, 2, 4
        )
        bands = {
            "wavelengths": [450, 550, 650, 1400],
            "fwhm": [8] * 4,
            "good_wavelengths": [1, 1, 1, 0],
        }
        for name, values in bands.items():
            file.createVariable("sensor_band_parameters/" + name, "f4", ("bands",))[:] = values
        file["sensor_band_parameters/wavelengths"].units = "nm"
        for name, values in {"glt_x": [[0, 1, 1, 1], [2, 2, 2, 0]], "glt_y": table_rows}.items():
            file.createVariable("location/" + name, "i4", ("ortho_y", "ortho_x"), fill_value=0)[
                :
            ] = values
    return "EMIT_L2A_RFL.nc"


def test_emit_is_a_map_through_its_table():
    path = emit([[0, 1, 2, 3], [1, 1, 3, 0]])
    first = np.array([[np.nan, 0, 8, 16], [4, 4, 20, np.nan]])
    np.testing.assert_array_equal(
        evaluate(path, "reflectance"), [first, first + 1, first + 2, first * np.nan]
    )
    assert evaluate(path, "band(550)", "--sel", "lon=21.25", "--sel", "lat=-10.75").item() == 21
    np.testing.assert_array_equal(
        evaluate(path, "`swath/reflectance`")[..., :3], ramp(3, 2, 4)[..., :3]
    )
    picture(path)
    assert "names row 4 and column 1 at [0, 3]" in refusal(
        "stats", emit([[0, 1, 2, 4], [1] * 4]), "--var", "b1"
    )


def test_the_gaps_of_a_swath_stay_open():
    """As PACE's level 2: positions in a group, across the date line, with scans that were lost."""
    line, pixel = np.mgrid[:40, :30].astype(float)
    lat, lon = 0.1 * (line + 4 * (line >= 20)), (178.55 + 0.1 * pixel + 180) % 360 - 180
    lat[8:11] = lon[8:11] = -999
    with netCDF4.Dataset("PACE_OCI.L2.nc", "w") as file:
        axes = [
            file.createDimension(*own).name
            for own in [("number_of_lines", 40), ("pixels_per_line", 30)]
        ]
        for name, values, units in [
            ("navigation_data/latitude", lat, "degrees_north"),
            ("navigation_data/longitude", lon, "degrees_east"),
            ("geophysical_data/chlor_a", line, "mg m^-3"),
        ]:
            variable = file.createVariable(name, "f4", axes, fill_value=-999)
            variable.units, variable[:] = units, values
    along = 'regrid(`geophysical_data/chlor_a`, like: lonlat(0.1, 179.9, 180.1, -0.05, 4.35), method: "nearest")'
    right = np.r_[:8, [np.nan] * 3, 11:20, [np.nan] * 4, 20:40]
    np.testing.assert_array_equal(evaluate("PACE_OCI.L2.nc", along)[:, 0], right)


def test_the_samples_have_the_values_of_gdal():
    def stored(path):
        file = gdal.Open(str(path))
        return file.ReadAsArray().astype(float)

    for folder, file, text, scale, offset in [
        ("landsat8", "*SR_B5.TIF", "band(865)", 2.75e-5, -0.2),
        ("sentinel2", "*B8A_60m.jp2", "band(865)", 1e-4, -0.1),
    ]:
        path = real_data("products/" + folder)
        right = stored(next(Path(path).glob(file)))
        np.testing.assert_allclose(
            evaluate(path, text), np.where(right == 0, np.nan, right * scale + offset), atol=1e-7
        )
    tiles = [str(file) for file in Path(real_data("products/enmap")).glob("*.tif")]
    joined = gdal.BuildVRT("", tiles)
    mosaic = joined.GetRasterBand(40)
    np.testing.assert_allclose(
        evaluate(tiles, "b40"), mosaic.ReadAsArray() * (mosaic.GetScale() or 1), rtol=1e-6
    )


def test_the_flags_of_modis_at_1_km_meet_its_bands_at_500_m():
    path = real_data("products/MOD09GA.A2008296.h14v17.006.2015181011753.hdf")
    state, red = evaluate(path, "state_1km_1"), evaluate(path, "sur_refl_b01_1")
    shaded = doubled(np.nan_to_num(state).astype(int) & 4) > 0
    right = np.where(shaded, np.nan, red)
    np.testing.assert_array_equal(
        evaluate(path, "sur_refl_b01_1", "--mask-flags", "cloud_shadow"), right
    )
    np.testing.assert_array_equal(
        evaluate(path, "state_1km_1.cloud_shadow ? null : sur_refl_b01_1"), right
    )
    assert (
        stats(path, "sur_refl_b01_1", "--where", "state_1km_1.cloud_shadow")["count"]
        == np.isfinite(red[shaded]).sum()
    )
