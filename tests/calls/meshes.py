"""Meshes of the whole globe and of a bay, in the files that models write."""

import numpy as np
from program import EAST, NORTH, write
from scipy.spatial import ConvexHull, SphericalVoronoi


def degrees(vectors):
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y)))


def vectors(lon, lat):
    lon, lat = np.radians(lon), np.radians(lat)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], -1)


def unit(points):
    return points / np.linalg.norm(points, axis=-1, keepdims=True)


def smooth(points):
    """Linear in space, so that its slopes and its means are known."""
    return points @ [1.0, 2.0, 3.0]


def scattered(count=2000):
    """Nearly even points in no order, with one on each pole."""
    random = np.random.default_rng(count)
    n = np.arange(count)
    points = vectors(n * 137.50776405, np.degrees(np.arcsin((2 * n + 1) / count - 1)))
    points = unit(points + random.normal(0, 0.3 / np.sqrt(count), points.shape))
    points[[0, -1]] = [[0, 0, -1], [0, 0, 1]]
    return random.permutation(points)


NODES = scattered()
TRIANGLES = ConvexHull(NODES).simplices  # some run clockwise
CENTRES = unit(NODES[TRIANGLES].sum(1))


def ugrid(path="m.nc", nodes=NODES, faces=TRIANGLES, start=0, data=True, **more):
    lon, lat = degrees(nodes)
    topology = {
        "cf_role": "mesh_topology",
        "topology_dimension": 2,
        "node_coordinates": "nx ny",
        "face_node_connectivity": "faces",
    }
    if data:
        more["f"] = ("face", smooth(unit(np.where(faces[..., None] < 0, 0, nodes[faces]).sum(1))))
        more["n"] = ("node", smooth(nodes))
    listed = np.where(faces < 0, -9, faces + start).astype("i4")
    return write(
        path,
        mesh=("", np.int32(0), topology),
        nx=("node", lon, EAST),
        ny=("node", lat, NORTH),
        faces=("face corner", listed, {"start_index": start, "_FillValue": -9}),
        **more,
    )


def icon(path="m.nc", **more):
    radians = {"units": "radian"}
    lon, lat = np.radians(degrees(CENTRES))
    east, north = np.radians(degrees(NODES[TRIANGLES]))
    return write(
        path,
        clon=("cell", lon, radians | {"standard_name": "longitude", "bounds": "clon_vertices"}),
        clat=("cell", lat, radians | {"standard_name": "latitude", "bounds": "clat_vertices"}),
        clon_vertices=("cell nv", east.astype("f4")),
        clat_vertices=("cell nv", north.astype("f4")),
        **(more or {"f": ("cell", smooth(CENTRES), {"coordinates": "clon clat"})}),
    )


def mpas(path="m.nc", **more):
    cells = SphericalVoronoi(NODES)
    cells.sort_vertices_of_regions()
    counts = np.array([len(region) for region in cells.regions], "i4")
    # MPAS leaves anything in the places that a cell doesn't use.
    listed = np.array([region + [5] * (counts.max() - len(region)) for region in cells.regions])
    positions = {}
    for kind, axis, points in [("Cell", "nCells", NODES), ("Vertex", "nVertices", cells.vertices)]:
        lon, lat = np.radians(degrees(points))
        positions |= {"lon" + kind: (axis, lon % (2 * np.pi)), "lat" + kind: (axis, lat)}
    return write(
        path,
        {"on_a_sphere": "YES"},
        verticesOnCell=("nCells maxEdges", (listed + 1).astype("i4")),
        nEdgesOnCell=("nCells", counts),
        f=("nCells", smooth(NODES)),
        **positions,
        **more,
    )


def cubed_sphere(path="m.nc", side=20, corners=True):
    def lattice(angles):
        a, b = np.tan(np.meshgrid(angles, angles))
        one = np.ones_like(a)
        faces = [
            (one, a, b),
            (-a, one, b),
            (-b, -a, one),
            (-one, -b, -a),
            (b, -one, -a),
            (b, a, -one),
        ]
        return unit(np.moveaxis(np.array(faces), 1, -1))

    edges = np.linspace(-np.pi / 4, np.pi / 4, side + 1)
    centres = lattice((edges[1:] + edges[:-1]) / 2)
    variables = {"f": ("nf Ydim Xdim", smooth(centres), {"coordinates": "lons lats"})}
    placed = [("", "nf Ydim Xdim", centres), ("corner_", "nf YCdim XCdim", lattice(edges))]
    for start, axes, points in placed[: 2 if corners else 1]:
        lon, lat = degrees(points)
        variables |= {start + "lons": (axes, lon, EAST), start + "lats": (axes, lat, NORTH)}
    return write(path, **variables)


def bay(step=0.001, count=21):
    """A square of triangles across the date line, with an island: longitudes, latitudes, faces."""
    lon, lat = np.meshgrid(*[(np.arange(count) - count // 2) * step] * 2)
    first = np.arange(count * count).reshape(count, count)[:-1, :-1].copy()
    first[3:6, 3:6] = -1
    first = first[first >= 0]
    squares = first[:, None] + [0, 1, count + 1, count]
    faces = np.concatenate([squares[:, :3], squares[:, [0, 2, 3]]])
    return 180 + lon.ravel(), 50 + lat.ravel(), faces
