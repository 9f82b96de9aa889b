"""Chunks of NetCDF-4 in each kind of storage, sound and damaged; and compressed outputs."""

import ctypes
import zlib
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pytest
import xarray as xr
from osgeo import gdal
from program import COADS, LEVITUS, answer, evaluate, read, refusal, stats

SHAPE, CHUNK = (7, 50, 61), (3, 50, 33)
VALUES = np.random.default_rng(1).normal(size=SHAPE).astype("f4")
ZSTANDARD = 32015


def write_by_h5py(values=VALUES, user_block=0, version="earliest", **storage):
    with h5py.File("a.nc", "w", userblock_size=user_block, libver=version) as file:
        file.create_dataset("tos", data=values, chunks=CHUNK, **storage)


def write_by_netcdf(values=VALUES, **storage):
    with netCDF4.Dataset("a.nc", "w") as data:
        for name, size in zip("tyx", SHAPE, strict=True):
            data.createDimension(name, size)
        data.createVariable("tos", values.dtype, tuple("tyx"), chunksizes=CHUNK, **storage)
        data["tos"][:] = values


def zstandard(plain):
    library, room = ctypes.CDLL("libzstd.so.1"), ctypes.create_string_buffer(2 * len(plain))
    library.ZSTD_compress.argtypes = [ctypes.c_char_p, ctypes.c_size_t] * 2 + [ctypes.c_int]
    size = library.ZSTD_compress(room, len(room), plain, len(plain), 3)
    return room.raw[:size]


def write_in_zstandard(steps=SHAPE[0]):
    """Debian's HDF5 lacks the filter, so the chunks are made here."""
    with h5py.File("a.nc", "w") as file:
        options = {"compression": ZSTANDARD, "allow_unknown_filter": True, "shuffle": True}
        tos = file.create_dataset("tos", SHAPE, "f4", chunks=CHUNK, fillvalue=np.nan, **options)
        padded = np.pad(VALUES, [(0, 2), (0, 0), (0, 5)])
        for t in range(0, steps, 3):
            for x in 0, 33:
                planes = padded[t : t + 3, :, x : x + 33].copy().view("u1").reshape(-1, 4).T
                tos.id.write_direct_chunk((t, 0, x), zstandard(planes.tobytes()))


STORAGES = {
    "netcdf-c's checksum": lambda: write_by_netcdf(zlib=True, fletcher32=True),
    "a checksum alone": lambda: write_by_netcdf(fletcher32=True),
    "h5py's checksum": lambda: write_by_h5py(compression="gzip", shuffle=True, fletcher32=True),
    "big-endian": lambda: write_by_h5py(VALUES.astype(">f4"), compression="gzip", shuffle=True),
    "a user block": lambda: write_by_h5py(user_block=1024, compression="gzip"),
    "the newest index": lambda: write_by_h5py(
        version="v110", maxshape=(7, 50, None), compression="gzip"
    ),
    "szip": lambda: write_by_h5py(compression="szip", fletcher32=True),
    "Zstandard": write_in_zstandard,
}


@pytest.mark.parametrize("storage", STORAGES)
def test_each_storage_gives_its_values(storage):
    STORAGES[storage]()
    np.testing.assert_array_equal(evaluate("a.nc", "tos"), VALUES)


def test_unwritten_chunks_of_zstandard_are_missing():
    write_in_zstandard(steps=3)
    assert stats("a.nc", "tos")["count"] == 3 * 50 * 61


def test_a_filter_that_was_skipped_is_not_undone():
    write_by_h5py(compression="gzip", shuffle=True)
    with h5py.File("a.nc", "r+") as file:
        plain = (VALUES[:3, :, :33] + 1).tobytes()
        file["tos"].id.write_direct_chunk((0, 0, 0), zlib.compress(plain), filter_mask=1)
    np.testing.assert_array_equal(evaluate("a.nc", "tos")[:3, :, :33], VALUES[:3, :, :33] + 1)


def rewrite_chunk(change):
    with h5py.File("a.nc", "r+") as file:
        _, stored = file["tos"].id.read_direct_chunk((3, 0, 33))
        file["tos"].id.write_direct_chunk((3, 0, 33), change(stored))


def flipped(stored):
    return stored[:100] + bytes([stored[100] ^ 4]) + stored[101:]


DAMAGES = {
    "a bit": ("big-endian", flipped),
    "a bit that only the checksum shows": ("a checksum alone", flipped),
    "a bit before deflating": (
        "netcdf-c's checksum",
        lambda stored: zlib.compress(flipped(zlib.decompress(stored))),
    ),
    "the checksum": ("h5py's checksum", lambda stored: stored[:-1] + bytes([stored[-1] ^ 1])),
    "too few values": ("big-endian", lambda stored: zlib.compress(zlib.decompress(stored)[4:])),
    "too many": ("big-endian", lambda stored: zlib.compress(zlib.decompress(stored) * 2)),
    "cut Zstandard": ("Zstandard", lambda stored: stored[:-9]),
    "a bit of szip": ("szip", flipped),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_chunk_is_named_and_leaves_no_output(damage):
    storage, change = DAMAGES[damage]
    STORAGES[storage]()
    rewrite_chunk(change)
    for expression in "tos", "tos - mean(tos)":
        message = refusal("eval", "a.nc", "--expr", expression, "--out", "out.nc")
        assert "a.nc: can't read tos: its chunk at [3, 0, 33] is damaged" in message
        assert [path.name for path in Path().iterdir()] == ["a.nc"]


@pytest.mark.parametrize(
    "words",
    [
        ["eval", LEVITUS, "--expr", "TEMP", "--expr", "mean(SALT, along: x)", "--expr", "1 + 1"],
        ["eval", LEVITUS, "--expr", "TEMP", "--at", "z=1:17", "--memory-limit", "1M"],
        ["hist", LEVITUS, "--x", "SALT", "--y", "TEMP", "--bins", "701,603"],
    ],
)
def test_compressed_netcdf_holds_the_same(words):
    answer(*words, "--out", "plain.nc")
    answer(*words, "--out", "small.nc", "--compress")
    with xr.open_dataset("plain.nc") as plain, xr.open_dataset("small.nc") as small:
        xr.testing.assert_equal(plain, small)
        name = max(small, key=lambda own: small[own].size)
        assert small[name].encoding["zlib"] and not plain[name].encoding["zlib"]
    assert Path("small.nc").stat().st_size < 0.6 * Path("plain.nc").stat().st_size
    np.testing.assert_array_equal(evaluate("small.nc", f"`{name}`"), read("plain.nc", name))


def test_a_compressed_geotiff_holds_the_same():
    answer("eval", COADS, "--expr", "SST", "--out", "plain.tif")
    answer("eval", COADS, "--expr", "SST", "--out", "small.tif", "--compress")
    plain, small = gdal.Open("plain.tif"), gdal.Open("small.tif")
    assert small.GetMetadata("IMAGE_STRUCTURE")["COMPRESSION"] == "DEFLATE"
    np.testing.assert_array_equal(small.ReadAsArray(), plain.ReadAsArray())


def test_compress_is_refused_where_it_would_do_nothing():
    for words in (
        ["eval", COADS, "--expr", "SST", "--out", "a.csv"],
        ["stats", COADS, "--var", "SST"],
    ):
        assert "--compress needs an output in NetCDF" in refusal(*words, "--compress")
