"""Stores that zarr-python and xarray write, and the stores that Sounder writes for them."""

import json
import os
import shutil
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import numcodecs
import numpy as np
import pytest
import xarray as xr
import zarr
from program import (
    EAST,
    NORTH,
    PROGRAM,
    answer,
    answer_of_ranks,
    evaluate,
    real_data,
    refusal,
    stats,
)
from zarr import codecs

pytestmark = pytest.mark.filterwarnings("ignore")
SHAPE = (5, 13, 22)
DIMENSIONS = ["time", "lat", "lon"]


def values_of(kind="f4", shape=SHAPE):
    numbers = np.random.default_rng(1).uniform(-100, 100, shape)
    return (abs(numbers) + 1 if np.dtype(kind).kind == "u" else numbers).astype(kind)


def store(values, version=3, path="s.zarr", chunks=(2, 5, 8), **settings):
    """One array, `v`, with named dimensions."""
    group = zarr.open_group(path, mode="w", zarr_format=version)
    names = DIMENSIONS[-values.ndim :]
    if version == 2:
        settings = {"attributes": {"_ARRAY_DIMENSIONS": names}, "fill_value": None, **settings}
    else:
        settings["dimension_names"] = names
    array = group.create_array(
        "v", shape=values.shape, dtype=values.dtype, chunks=chunks, **settings
    )
    array[...] = values
    return path


def ocean():
    temperature = values_of() / 10
    temperature[:, 3:5, 4:9] = np.nan
    return xr.Dataset(
        {"temp": (DIMENSIONS, temperature, {"units": "degC", "actual_range": [np.nan, 10.0]})},
        {
            "time": xr.date_range("2001-01-01", periods=SHAPE[0], freq="MS"),
            "lat": ("lat", np.linspace(-60, 60, SHAPE[1]), NORTH),
            "lon": ("lon", np.arange(SHAPE[2]) * 5.0, EAST),
        },
    )


VERSION_2 = {
    "plain": {"compressors": None},
    "zstd": {"compressors": numcodecs.Zstd()},
    "gzip": {"compressors": numcodecs.GZip()},
    "zlib and shuffle": {"compressors": numcodecs.Zlib(), "filters": [numcodecs.Shuffle(4)]},
    "lz4": {"compressors": numcodecs.LZ4()},
    "blosc lz4": {"compressors": numcodecs.Blosc("lz4", shuffle=1)},
    "blosc zstd bits": {"compressors": numcodecs.Blosc("zstd", shuffle=2)},
    "fletcher": {"compressors": numcodecs.Zlib(), "filters": [numcodecs.Fletcher32()]},
    "columns first": {"order": "F"},
    "folders": {"chunk_key_encoding": {"name": "v2", "separator": "/"}},
}
VERSION_3 = {
    "default": {},
    "plain": {"compressors": None},
    "gzip and checksum": {"compressors": [codecs.GzipCodec(), codecs.Crc32cCodec()]},
    "blosc": {"compressors": codecs.BloscCodec(cname="zlib", shuffle="shuffle")},
    "big-endian": {"serializer": codecs.BytesCodec(endian="big")},
    "transposed": {"filters": [codecs.TransposeCodec(order=(2, 0, 1))]},
    "shards": {"shards": (4, 10, 16)},
    "transposed in shards": {
        "shards": (4, 10, 8),
        "filters": [codecs.TransposeCodec(order=(1, 2, 0))],
    },
    "index first": {
        "chunks": (4, 10, 16),
        "compressors": None,
        "serializer": codecs.ShardingCodec(chunk_shape=(2, 5, 8), index_location="start"),
    },
    "dots": {"chunk_key_encoding": {"name": "default", "separator": "."}},
    "old keys": {"chunk_key_encoding": {"name": "v2"}},
}


@pytest.mark.parametrize(
    ("version", "name"), [(2, name) for name in VERSION_2] + [(3, name) for name in VERSION_3]
)
def test_every_value_is_read(version, name):
    values = values_of()
    path = store(values, version, **(VERSION_2 if version == 2 else VERSION_3)[name])
    np.testing.assert_array_equal(evaluate(path, "v"), values)
    part = evaluate(path, "v", "--at", "time=3:4", "--at", "lat=4:10", "--at", "lon=7:17")
    np.testing.assert_array_equal(part, values[3:5, 4:11, 7:18])


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("kind", ["?", "i1", "u1", "i2", "u2", ">i4", "u4", "i8", "f2", ">f8"])
def test_every_type_is_read(version, kind):
    values = values_of(kind)
    if kind == "u2":
        values[0, 0, 0] = 65535  # NetCDF's default fill, which means nothing here
    np.testing.assert_array_equal(evaluate(store(values, version), "v"), values.astype("f8"))


@pytest.mark.parametrize("consolidated", [True, False])
@pytest.mark.parametrize("version", [2, 3])
def test_a_store_of_xarray_is_read_as_its_netcdf_is(version, consolidated):
    data = ocean()
    data["packed"] = data.temp
    encoding = {
        "temp": {"_FillValue": -999.0},
        "packed": {"dtype": "i2", "scale_factor": 0.01, "_FillValue": -32000},
    }
    data.to_netcdf("s.nc", encoding=encoding)
    data.to_zarr("s.zarr", zarr_format=version, consolidated=consolidated, encoding=encoding)
    for name in encoding:
        np.testing.assert_array_equal(evaluate("s.zarr", name), evaluate("s.nc", name))
    assert stats("s.zarr/", "temp", "--weight", "area") == stats("s.nc", "temp", "--weight", "area")
    axes = [
        {axis["name"]: axis for axis in answer("info", own)["axes"]} for own in ("s.zarr", "s.nc")
    ]
    assert axes[0] == axes[1] and axes[0]["time"]["last"] == "2001-05-01"


@pytest.mark.parametrize("shards", [None, (4, 10, 16)])
def test_absent_chunks_hold_the_fill_value(shards):
    values = values_of()
    values[:2, :5] = values[4] = 7
    path = store(values, fill_value=7.0, shards=shards)
    assert not Path(path, "v/c/2/0/0" if shards is None else "v/c/1/0/0").exists()
    np.testing.assert_array_equal(evaluate(path, "v"), values)


def test_the_fill_value_of_version_2_missing_only_by_the_conventions_of_xarray():
    values = values_of()
    values[:2] = 0
    assert stats(store(values, 2, fill_value=0), "v")["count"] == values[2:].size
    assert stats(store(values, 2, fill_value=0, attributes={}), "v")["count"] == values.size


@pytest.mark.parametrize("version", [2, 3])
def test_texts_name_the_indices_and_groups_share_dimensions(version):
    data = xr.Dataset({"v": ("basin", [1.0, 2.0])}, {"basin": ["Arctic", "Südpolar"]})
    data.to_zarr("s.zarr", zarr_format=version)
    xr.Dataset({"w": ("basin", [3.0, 4.0])}).to_zarr(
        "s.zarr", group="g", mode="a", zarr_format=version
    )
    answer("eval", "s.zarr", "--expr", "v + `g/w`", "--out", "sum.nc")
    assert list(xr.load_dataset("sum.nc").basin_name) == ["Arctic", "Südpolar"]
    assert list(xr.load_dataset("sum.nc").result) == [4, 6]


@pytest.mark.parametrize("packing", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("top", ["", "deep/s.zarr/"])
def test_a_zip_is_read(packing, top):
    values = values_of()
    folder = Path(store(values, shards=(4, 10, 16)))
    with zipfile.ZipFile("s.zip", "w", packing) as archive:
        for file in folder.rglob("*"):
            archive.write(file, top + str(file.relative_to(folder)))
    np.testing.assert_array_equal(evaluate("s.zip", "v"), values)
    Path("cut.zip").write_bytes(Path("s.zip").read_bytes()[:2000])
    assert "cut short" in refusal("info", "cut.zip")


def test_a_store_opens_by_its_metadata_and_stale_consolidated_ones_do_not_count():
    data = ocean()
    data.isel(time=slice(2)).to_zarr("s.zarr", zarr_format=2)
    old = Path("s.zarr/.zmetadata").read_text()
    data.isel(time=slice(2, None)).to_zarr("s.zarr", append_dim="time")
    whole = Path("s.zarr/.zmetadata").read_text()
    Path("s.zarr/.zmetadata").write_text(old)
    np.testing.assert_array_equal(evaluate("s.zarr/.zgroup", "temp"), data.temp)
    Path("s.zarr/.zmetadata").write_text(whole)
    for own in Path("s.zarr").glob("*/.z*"):
        own.unlink()
    np.testing.assert_array_equal(evaluate("s.zarr", "temp"), data.temp)


def test_an_unknown_codec_is_refused_by_name():
    path = store(values_of(), 2, compressors=numcodecs.LZMA())
    assert "codec lzma" in refusal("info", path)
    zarr.open_group(path).create_array("w", data=np.arange(3.0))
    assert stats(path, "w")["count"] == 3
    assert "can't read v: its codec lzma" in refusal("stats", path, "--var", "v")


@pytest.mark.parametrize("name", ["plain", "zstd", "blosc lz4", "gzip", "lz4"])
def test_a_chunk_that_is_cut_or_too_large_is_named(name):
    path = store(values_of(), 2, **VERSION_2[name])
    chunk = Path(path, "v/1.2.0")
    larger = Path(store(values_of(), 2, "large.zarr", SHAPE, **VERSION_2[name]), "v/0.0.0")
    for damaged in (chunk.read_bytes()[:-9], larger.read_bytes(), b""):
        chunk.write_bytes(damaged)
        told = refusal("eval", path, "--expr", "v", "--out", "out.nc")
        assert "s.zarr" in told and "v: its chunk at [2, 10, 0] (v/1.2.0)" in told
        assert not Path("out.nc").exists()


def test_a_damaged_shard_or_damaged_metadata_is_named():
    path = store(values_of(), shards=(4, 10, 16))
    shard = Path(path, "v/c/0/0/0")
    shard.write_bytes(shard.read_bytes()[:-20] + bytes(20))
    assert "v/c/0/0/0, whose index is damaged" in refusal("stats", path, "--var", "v")
    metadata = Path(path, "v/zarr.json")
    stated = json.loads(metadata.read_text())
    for text, cause in [
        (metadata.read_text()[:50], "cut short"),
        (json.dumps(stated | {"shape": [2**62, 2**62, 5]}), "beyond the limit"),
        (json.dumps(stated | {"shape": [5, 13]}), "another number of axes"),
        ("[" * 100_000, "nested"),
    ]:
        metadata.write_text(text)
        told = refusal("info", path)
        assert "v/zarr.json" in told and cause in told


def test_nothing_leads_outside_the_store():
    outside = store(values_of(), 2, "outside.zarr")
    path = store(values_of(), 2)
    os.replace(f"{path}/v/0.0.0", "moved")
    os.symlink(os.path.abspath("moved"), f"{path}/v/0.0.0")
    assert "leads outside the store" in refusal("stats", path, "--var", "v")
    shutil.rmtree(f"{path}/v")
    listed = {f"../{outside}/v/.zarray": json.loads(Path(outside, "v/.zarray").read_text())}
    Path(path, ".zmetadata").write_text(json.dumps({"metadata": listed}))
    assert "leads outside the store" in refusal("info", path)


def test_a_memory_limit_and_ranks_give_the_same():
    path = store(values_of(shape=(12, 300, 400)), chunks=(5, 64, 128), shards=(10, 128, 256))
    call = ["hist", path, "--bins", "9,9", "--x", "v", "--y", "v * v"]
    assert answer(call, "--memory-limit", "1M") == answer(call) == answer_of_ranks(call)


@pytest.mark.parametrize("options", [[], ["--compress"]])
@pytest.mark.parametrize("expression", ["temp", "mean(temp, by: season)", "mean(temp)"])
def test_xarray_reads_from_a_written_store_what_it_reads_from_netcdf(expression, options):
    ocean().to_netcdf("s.nc")
    for out in ("r.nc", "r.zarr"):
        answer("eval", "s.nc", "--expr", expression, "--out", out, options)
    written, usual = xr.open_zarr("r.zarr", chunks=None).load(), xr.load_dataset("r.nc")
    xr.testing.assert_equal(written, usual)
    assert written.result.attrs == usual.result.attrs
    np.testing.assert_array_equal(evaluate("r.zarr", "result"), usual.result)


def test_a_large_result_is_written_in_chunks():
    values = values_of(shape=(3, 701, 500))
    answer("eval", store(values, chunks=(1, 701, 500)), "--expr", "v", "--out", "r.zarr/")
    assert zarr.open("r.zarr")["result"].nchunks > 3
    np.testing.assert_array_equal(zarr.open("r.zarr")["result"][...], values)


def test_only_a_store_that_holds_no_input_is_replaced():
    ocean().to_netcdf("s.nc")
    write = ["eval", "--expr", "temp", "--out"]
    path = store(values_of())
    answer(write, path, "s.nc")
    assert "v" not in zarr.open(path) and "result" in zarr.open(path)
    assert "would replace an input" in refusal("eval", path, "--expr", "result", "--out", path)
    shutil.copy("s.nc", path)
    assert "would replace an input" in refusal(write, path, f"{path}/s.nc")
    Path("notes.zarr").mkdir()
    Path("notes.zarr/thesis.txt").write_text("years of work")
    assert "no Zarr store" in refusal(write, "notes.zarr", "s.nc")
    assert Path("notes.zarr/thesis.txt").exists() and not list(Path().glob(".sounder*"))


def test_an_interrupted_store_leaves_nothing():
    group = zarr.open_group("huge.zarr", mode="w")
    group.create_array("v", shape=(100_000, 512, 512), dtype="f4", chunks=(1, 512, 512))
    process = subprocess.Popen(
        [PROGRAM, "eval", "huge.zarr", "--expr", "v", "--out", "r.zarr", "--compress"]
    )
    while process.poll() is None and not list(Path().glob(".sounder*/result/0*")):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait() != 0
    assert [path.name for path in Path().iterdir()] == ["huge.zarr"]


def test_the_sample_has_the_values_that_xarray_reads():
    path = real_data("formats/zarr/test_zarr")
    for name, values in xr.open_zarr(path, chunks=None).items():
        np.testing.assert_allclose(evaluate(path, name), values, rtol=2e-7)
