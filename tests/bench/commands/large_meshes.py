"""A map of ten million cells, from the file to a PNG, beside the same on a grid."""

import numpy as np
from harness import case
from PIL import Image
from program import EAST, NORTH, write


def check_map(bench, label, *words):
    """The values are the latitudes, so each row of the map has one colour."""
    bench.sounder(
        "render", *words, "--var", "f", "--size", "1600x900", "--out", "map.png", label=label
    )
    pixels = np.asarray(Image.open("map.png").convert("RGB"), float)[300:600:50, 400:1100]
    rows = np.median(pixels, axis=1)
    assert (abs(pixels - rows[:, None]).max(2) < 12).mean() > 0.7 and len(
        np.unique(rows, axis=0)
    ) == 6


@case
def map_of_a_mesh(bench):
    rows = bench.scaled(1582, axes=2)
    north, east = np.linspace(-90, 90, rows + 1), np.arange(2 * rows) * 180 / rows - 180
    lon, lat = (own.ravel() for own in np.meshgrid(east, north))
    j, i = (own.ravel() for own in np.mgrid[:rows, : 2 * rows])
    left, right = j * east.size + i, j * east.size + (i + 1) % east.size
    above = east.size
    faces = np.stack([left, right, right + above, left, right + above, left + above], 1)
    faces = faces.reshape(-1, 3).astype("i4")
    values = lat[faces].mean(1).astype("f4")

    def ugrid(path):
        topology = {"cf_role": "mesh_topology", "topology_dimension": 2}
        topology |= {"node_coordinates": "lon lat", "face_node_connectivity": "faces"}
        write(
            path,
            mesh=("", np.int32(0), topology),
            lon=("node", lon, EAST),
            lat=("node", lat, NORTH),
            faces=("face corner", faces),
            f=("face", values, {"mesh": "mesh", "location": "face"}),
        )

    def listed(path):
        corners = {name: own[faces].astype("f4") for name, own in [("lon", lon), ("lat", lat)]}
        write(
            path,
            lon=("cell", corners["lon"][:, 0], EAST | {"bounds": "lon_bnds"}),
            lat=("cell", values, NORTH | {"bounds": "lat_bnds"}),
            lon_bnds=("cell corner", corners["lon"]),
            lat_bnds=("cell corner", corners["lat"]),
            f=("cell", values, {"coordinates": "lon lat"}),
        )

    def grid(path):
        fine = np.linspace(-89.99, 89.99, 2 * rows)
        plane = np.repeat(fine[:, None], east.size, 1).astype("f4")
        write(path, lon=("lon", east, EAST), lat=("lat", fine, NORTH), f=("lat lon", plane))

    check_map(bench, "UGRID", bench.file("ugrid.nc", ugrid))
    check_map(bench, "cell bounds", bench.file("listed.nc", listed))
    check_map(bench, "a grid", bench.file("grid.nc", grid))
