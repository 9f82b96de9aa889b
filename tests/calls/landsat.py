"""A small scene of Landsat's Collection 2."""

from pathlib import Path

import numpy as np
from rasters import UTM, geotiff, ramp

SCENE = "LC09_L2SP_040036_20220301_20220303_02_T1"
# Clear land, cloud, cloud shadow and fill, in the bits of Collection 2.
QUALITY = np.tile(np.array([21824, 22280, 23888, 1, 21824, 21824], "u2"), (1, 4, 1))


def numbers(band, rows=4, columns=6):
    own = 8000 + 1000 * band + ramp(1, rows, columns, "u2")
    own[0, 0, 0] = 0
    return own


def landsat(folder="scene", scene=SCENE, transform=UTM["transform"], xml=False):
    """Its scale for band 5 is an unusual one, and level 1's items have the same names."""
    Path(folder).mkdir(exist_ok=True)
    layers = {f"SR_B{band}": numbers(band) for band in (2, 4, 5)}
    for name, values in (layers | {"ST_B10": numbers(30), "QA_PIXEL": QUALITY}).items():
        geotiff(f"{folder}/{scene}_{name}.TIF", values, transform, UTM["crs"], ["COMPRESS=DEFLATE"])

    def factors(scale, offset):
        own = {f"REFLECTANCE_MULT_BAND_{n}": scale * (2 if n == 5 else 1) for n in range(1, 8)}
        return own | {f"REFLECTANCE_ADD_BAND_{n}": offset for n in range(1, 8)}

    day = scene.split("_")[3]
    groups = {
        "PRODUCT_CONTENTS": {"LANDSAT_PRODUCT_ID": scene},
        "IMAGE_ATTRIBUTES": {
            "DATE_ACQUIRED": f"{day[:4]}-{day[4:6]}-{day[6:]}",
            "SCENE_CENTER_TIME": "18:20:01.5Z",
            "SUN_ELEVATION": 30,
        },
        "LEVEL2_SURFACE_REFLECTANCE_PARAMETERS": factors(2.75e-5, -0.2),
        "LEVEL2_SURFACE_TEMPERATURE_PARAMETERS": {
            "TEMPERATURE_MULT_BAND_ST_B10": 0.00341802,
            "TEMPERATURE_ADD_BAND_ST_B10": 149.0,
        },
        "LEVEL1_RADIOMETRIC_RESCALING": factors(2e-5, -0.1),
    }

    def text(name, value):
        if not isinstance(value, dict):
            quoted = f'"{value}"' if isinstance(value, str) else value
            return f"<{name}>{value}</{name}>\n" if xml else f"  {name} = {quoted}\r\n"
        inner = "".join(text(*item) for item in value.items())
        return (
            f"<{name}>\n{inner}</{name}>\n"
            if xml
            else f"GROUP = {name}\n{inner}END_GROUP = {name}\n"
        )

    path = Path(folder, f"{scene}_MTL.{'xml' if xml else 'txt'}")
    path.write_text(text("LANDSAT_METADATA_FILE", groups))
    return str(path)
