"""Volumes on levels whose thickness differs from column to column, in boxes of any shape."""

import numpy as np
import pytest
from program import evaluate, stats, write

METRES = {"units": "m"}
NZ, NY, NX = 7, 190, 181
SIDES = -(np.linspace(0, 1, NZ + 1) ** 1.5)
LEVELS = (SIDES[1:] + SIDES[:-1]) / 2
RANDOM = np.random.default_rng(5)
H, ZETA, HC = RANDOM.uniform(50, 900, (NY, NX)), RANDOM.uniform(-1, 1, (2, 1, NY, NX)), 20.0
PLANE = {"y": ("y", 10.0 * np.arange(NY), METRES), "x": ("x", 10.0 * np.arange(NX), METRES)}


def heights(form, s):
    """By the formulas of CF's appendix D."""
    s = s[:, None, None]
    c = -(s**2)
    if form == "ocean_sigma_coordinate":
        return ZETA + s * (H + ZETA)
    if form == "ocean_s_coordinate":
        c = 0.6 * np.sinh(3 * s) / np.sinh(3) + 0.4 * (np.tanh(3 * s + 1.5) / np.tanh(1.5) - 1) / 2
        return ZETA * (1 + s) + HC * s + (H - HC) * c
    if form == "ocean_s_coordinate_g1":
        at_rest = HC * s + (H - HC) * c
        return at_rest + ZETA * (1 + at_rest / H)
    return ZETA + (ZETA + H) * (HC * s + H * c) / (HC + H)


def write_run(form, bounded, order):
    def pairs(edges):
        return np.stack([edges[:-1], edges[1:]], axis=1)

    terms = "sigma: {0} s: {0} C: {1} eta: zeta depth: h depth_c: hc a: a b: b"
    axis = {"standard_name": form, "formula_terms": terms.format("lev", "C")}
    bounds = {
        "lev_bnds": ("lev two", pairs(SIDES), {"formula_terms": terms.format("lev_bnds", "Cb")}),
        "Cb": ("lev two", pairs(-(SIDES**2))),
    }
    sizes = {"time": 2, "lev": NZ, "y": NY, "x": NX}
    return write(
        "run.nc",
        **PLANE,
        **(bounds if bounded else {}),
        time=("time", [0.0, 1], {"units": "days since 2000-01-01"}),
        lev=("lev", LEVELS, axis | ({"bounds": "lev_bnds"} if bounded else {})),
        C=("lev", -(LEVELS**2)),
        **{name: ("", value) for name, value in {"a": 3.0, "b": 0.4, "hc": HC}.items()},
        h=("y x", H, METRES),
        zeta=("time y x", ZETA[:, 0], METRES),
        v=(order, np.ones([sizes[name] for name in order.split()], "f4")),
    )


@pytest.mark.parametrize(
    "ending", ["sigma_coordinate", "s_coordinate", "s_coordinate_g1", "s_coordinate_g2"]
)
def test_layers_lie_between_their_interfaces(ending):
    form = "ocean_" + ending
    run = write_run(form, True, "time lev y x")
    right = -100 * np.diff(heights(form, SIDES), axis=1)
    np.testing.assert_allclose(evaluate(run, "volume(v)"), right, 1e-10)
    np.testing.assert_allclose(evaluate(run, "z + 0 * v"), -heights(form, LEVELS), 1e-6, 1e-9)


@pytest.mark.parametrize("order", ["time lev y x", "time y x lev"])
def test_layers_without_interfaces_reach_half_way_to_their_neighbours(order):
    form = "ocean_s_coordinate_g2"
    run = write_run(form, False, order)
    thickness = -np.gradient(heights(form, LEVELS), axis=1)
    found = stats(run, "v", "--weight", "volume", "--at", "lev=1:6", "--at", "x=3:170")
    assert found["weight"] == pytest.approx(100 * thickness[:, 1:, :, 3:171].sum() / 2, 1e-12)


def test_stated_volumes_in_floats_are_averaged_over_time_in_doubles():
    volumes = RANDOM.uniform(1, 2, (3, 2, NY, NX)).astype("f4")
    run = write(
        "run.nc",
        **PLANE,
        time=("time", [0.0, 1, 2], {"units": "days since 2000-01-01"}),
        vol=("time z y x", volumes, {"units": "m3"}),
        v=("time z y x", volumes, {"cell_measures": "volume: vol"}),
    )
    right = volumes.sum(dtype=float) / 3
    assert stats(run, "v", "--weight", "volume")["weight"] == pytest.approx(right, 1e-13)
