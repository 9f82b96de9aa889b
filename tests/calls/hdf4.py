"""Writes HDF4 files with the C library, which Python's packages don't wrap on Debian."""

import ctypes
import sys
from ctypes.util import find_library

import numpy as np

TYPES = {"uint8": 21, "int16": 22, "uint16": 23, "float32": 5, "float64": 6}
NAMES = {"uint8": "UINT8", "int16": "INT16", "float32": "FLOAT32", "float64": "FLOAT64"}
CHARACTERS, READ_WRITE, CREATE, ARRAY_TAG = 4, 3, 4, 720
# By Debian's names, or else by conda's.
base = ctypes.CDLL(find_library("dfalt") or f"{sys.prefix}/lib/libdf.so", ctypes.RTLD_GLOBAL)
arrays_api = ctypes.CDLL(find_library("mfhdfalt") or f"{sys.prefix}/lib/libmfhdf.so")


def set_attributes(owner, attributes):
    for name, value in attributes.items():
        if isinstance(value, str):
            kind, count, data = CHARACTERS, len(value), value.encode()
        else:
            value = np.atleast_1d(value)
            kind, count, data = TYPES[value.dtype.name], value.size, value.tobytes()
        assert arrays_api.SDsetattr(owner, name.encode(), kind, count, data) == 0


def add_array(file, name, values, attributes, dimensions=()):
    """Gives its reference number."""
    shape = np.int32(values.shape).tobytes()
    array = arrays_api.SDcreate(file, name.encode(), TYPES[values.dtype.name], values.ndim, shape)
    for number, dimension in enumerate(dimensions):
        arrays_api.SDsetdimname(arrays_api.SDgetdimid(array, number), dimension.encode())
    assert arrays_api.SDwritedata(array, bytes(len(shape)), None, shape, values.tobytes()) == 0
    set_attributes(array, attributes)
    reference = arrays_api.SDidtoref(array)
    arrays_api.SDendaccess(array)
    return reference


def add_group(file, name, kind, parent=None):
    group = base.Vattach(file, -1, b"w")
    base.Vsetname(group, name.encode())
    base.Vsetclass(group, kind.encode())
    if parent is not None:
        base.Vinsert(parent, group)
    return group


def listing(kind, objects):
    """A group of HDF-EOS's structural metadata."""
    text = f"\t\tGROUP={kind}\n"
    for number, items in enumerate(objects, 1):
        lines = "".join(f"\t\t\t\t{key}={value}\n" for key, value in items.items())
        text += f"\t\t\tOBJECT={kind}_{number}\n{lines}\t\t\tEND_OBJECT={kind}_{number}\n"
    return text + f"\t\tEND_GROUP={kind}\n"


def add_swath(file, data, arrays, geolocation):
    """As in MODIS, the geolocation is of every fifth pixel of the larger arrays, from the third."""
    coarse = next(iter(geolocation.values())).shape
    sizes = {
        "Along5": coarse[0],
        "Across5": coarse[1],
        "Along": 5 * coarse[0],
        "Across": 5 * coarse[1],
    }
    text = listing("Dimension", [{"DimensionName": f'"{k}"', "Size": n} for k, n in sizes.items()])
    maps = [
        {"GeoDimension": f'"{side}5"', "DataDimension": f'"{side}"', "Offset": 2, "Increment": 5}
        for side in ("Across", "Along")
    ]
    text += listing("DimensionMap", maps) + listing("IndexDimensionMap", [])
    swath = add_group(file, "S", "SWATH")
    for title, kind, fields in (("Geolocation", "Geo", geolocation), ("Data", "Data", arrays)):
        group = add_group(file, f"{title} Fields", "SWATH Vgroup", swath)
        objects = []
        for name, values in fields.items():
            sides = ("Along5", "Across5") if values.shape == coarse else ("Along", "Across")
            reference = add_array(data, name, values, {}, [f"{side}:S" for side in sides])
            base.Vaddtagref(group, ARRAY_TAG, reference)
            objects.append(
                {
                    f"{kind}FieldName": f'"{name}"',
                    "DataType": "DFNT_" + NAMES[values.dtype.name],
                    "DimList": '("{}","{}")'.format(*sides),
                }
            )
        text += listing(f"{kind}Field", objects)
        base.Vdetach(group)
    base.Vdetach(add_group(file, "Swath Attributes", "SWATH Vgroup", swath))
    base.Vdetach(swath)
    text = f'\tGROUP=SWATH_1\n\t\tSwathName="S"\n{text}{listing("MergedFields", [])}'
    parts = {"Swath": text + "\tEND_GROUP=SWATH_1\n", "Grid": "", "Point": ""}
    whole = "".join(f"GROUP={k}Structure\n{v}END_GROUP={k}Structure\n" for k, v in parts.items())
    set_attributes(data, {"HDFEOSVersion": "HDFEOS_V2.19", "StructMetadata.0": whole + "END\n"})


def write_hdf4(path, arrays, attributes=None, of_file=None, swath=None):
    """Every array gets `attributes`. `swath` holds the geolocation fields of an HDF-EOS swath."""
    file = base.Hopen(path.encode(), CREATE, 0)
    data = arrays_api.SDstart(path.encode(), READ_WRITE)
    base.Vinitialize(file)
    if swath:
        add_swath(file, data, arrays, swath)
    else:
        for name, values in arrays.items():
            add_array(data, name, values, attributes or {})
    set_attributes(data, of_file or {})
    arrays_api.SDend(data)
    base.Vfinish(file)
    base.Hclose(file)
    return path
