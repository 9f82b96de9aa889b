"""Writes classic NetCDF (CDF-5) with NumPy alone, for hosts that have no other library."""

import math
import struct

import numpy as np

TYPES = {"i1": 1, "i2": 3, "i4": 4, "f4": 5, "f8": 6}
TEXT, DIMENSIONS, VARIABLES, ATTRIBUTES = 2, 10, 11, 12


def padded(data):
    return data + bytes(-len(data) % 4)


def counted(text):
    return struct.pack(">q", len(text.encode())) + padded(text.encode())


def listed(tag, items):
    return struct.pack(">iq", tag if items else 0, len(items)) + b"".join(items)


def attribute(name, value):
    if isinstance(value, str):
        return counted(name) + struct.pack(">i", TEXT) + counted(value)
    values = np.atleast_1d(value)
    head = struct.pack(">iq", TYPES[values.dtype.str[1:]], values.size)
    return counted(name) + head + padded(values.astype(values.dtype.newbyteorder(">")).tobytes())


def write(path, sizes, **variables):
    """`sizes` are by dimension. A variable is ("its dimensions", "f4", attributes, values).

    The values are an array, or a generator of its parts in stored order.
    """

    def header(offset):
        entries = []
        for name, (dimensions, kind, attributes, _) in variables.items():
            numbers = [list(sizes).index(own) for own in dimensions.split()]
            length = math.prod(sizes[own] for own in dimensions.split()) * int(kind[1])
            length += -length % 4
            entries.append(
                counted(name)
                + struct.pack(f">{len(numbers) + 1}q", len(numbers), *numbers)
                + listed(ATTRIBUTES, [attribute(*own) for own in attributes.items()])
                + struct.pack(">iqq", TYPES[kind], length, offset)
            )
            offset += length
        axes = [counted(name) + struct.pack(">q", size) for name, size in sizes.items()]
        lists = listed(DIMENSIONS, axes) + listed(ATTRIBUTES, []) + listed(VARIABLES, entries)
        return b"CDF\5" + bytes(8) + lists

    with open(path, "wb") as file:
        file.write(header(len(header(0))))
        for _, kind, _, values in variables.values():
            for part in [values] if isinstance(values, np.ndarray) else values:
                file.write(np.ascontiguousarray(part, ">" + kind).data)
            file.write(bytes(-file.tell() % 4))
