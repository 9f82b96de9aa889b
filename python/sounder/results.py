"""What calls give back."""

import itertools
import json
import math
import struct
import tempfile
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from . import scratch

LARGEST_IN_MEMORY = 1 << 26


class Result(dict[str, Any]):
    """The keys of the subcommand's JSON. `data` has the fields, unless they went to a file."""

    data: xr.Dataset | None = None

    def __missing__(self, name: str) -> xr.DataArray:
        if self.data is None or name not in self.data.variables:
            raise KeyError(name)
        return self.data[name]


class Figure(Result):
    """It shows by itself in a notebook."""

    def __init__(self, png: bytes, draw: Callable[[str | Path], object]) -> None:
        super().__init__()
        self.png = png
        self._draw = draw

    def save(self, path: str | Path) -> None:
        """Draws it again, in the format of that name's extension."""
        self._draw(path)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return "<sounder.Figure of {} × {} pixels>".format(*struct.unpack_from(">II", self.png, 16))


def empty_array(shape: list[int], dtype: "np.dtype[Any]") -> NDArray[Any]:
    """A large one is a mapped file that has no name, so it can exceed memory."""
    if math.prod(shape) * dtype.itemsize <= LARGEST_IN_MEMORY:
        return np.empty(shape, dtype)
    with tempfile.TemporaryFile(dir=scratch.folder()) as file:
        return np.memmap(file, dtype, "w+", shape=tuple(shape))


def within(values: NDArray[Any], ranges: Iterable[slice]) -> NDArray[Any]:
    """A view, even of an array with no dimensions."""
    key: Any = (*ranges, ...)
    return np.asarray(values[key])


def take_texts(chunk: Path) -> NDArray[Any]:
    """Their number, and then each after its length."""
    stored, at, texts = chunk.read_bytes(), 4, []
    while at < len(stored):
        (length,) = struct.unpack_from("<I", stored, at)
        texts.append(stored[at + 4 : at + 4 + length].decode(errors="replace"))
        at += 4 + length
    return np.array(texts)


def take_array(folder: Path, layout: dict[str, Any], as_truth: bool) -> NDArray[Any]:
    """Each chunk is removed once it has been copied."""
    if layout["dtype"] == "|O":
        return take_texts(folder / "0")
    shape, lengths = layout["shape"], layout["chunks"]
    values = empty_array(shape, np.dtype(bool if as_truth else layout["dtype"]))
    for starts in itertools.product(*map(range, [0] * len(shape), shape, lengths)):
        chunk = folder / (".".join(str(at // n) for at, n in zip(starts, lengths)) or "0")
        part = within(values, [slice(at, at + n) for at, n in zip(starts, lengths)])
        stored = within(
            np.fromfile(chunk, layout["dtype"]).reshape(lengths), map(slice, part.shape)
        )
        part[...] = stored == 1 if as_truth else stored
        chunk.unlink()
    return values


def take_store(path: Path, mask: str | None = None) -> xr.Dataset:
    """A Zarr store as Sounder writes them, uncompressed. The variable `mask` becomes boolean."""
    entries = json.loads((path / ".zmetadata").read_text())["metadata"]
    variables = {}
    for name in (key.removesuffix("/.zarray") for key in entries if key.endswith("/.zarray")):
        attributes = entries[name + "/.zattrs"]
        values = take_array(path / name, entries[name + "/.zarray"], name == mask)
        variables[name] = xr.Variable(attributes.pop("_ARRAY_DIMENSIONS"), values, attributes)
    stored = xr.Dataset(variables, attrs=entries[".zattrs"])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return xr.decode_cf(stored, decode_coords="all", decode_timedelta=False).load()
        except (ValueError, OverflowError):
            # xarray knows no dates such as those of year 0, or "months since".
            return xr.decode_cf(stored, decode_coords="all", decode_times=False).load()
