"""Regridding where the weights are most of the work."""

import numpy as np
from harness import CORES, case, run_once


@case
def tripolar(bench):
    """Conservative weights from a quarter-degree tripolar grid to one degree, judged by CDO.

    Sounder's time includes applying the weights to a field; CDO's includes writing them.
    """
    import grids
    from program import read

    def make_source(path):
        grid = grids.tripolar(2 * bench.scaled(720, axes=2), bench.scaled(1020, axes=2))
        noise = np.random.default_rng(1).normal(size=grid.lon.shape)
        grids.write_on(path, grid, grids.smooth(grid.lon, grid.lat) + noise)

    source = bench.file("tripolar.nc", make_source)
    target = bench.file("one_degree.nc", lambda path: grids.write_on(path, grids.globe(1)))
    regrid = ["--input", f"g={target}", "--expr", "regrid(f, like: g.f)"]
    bench.sounder("eval", source, *regrid, "--out", "own.nc")
    cdo = ["cdo", "-s", "-P", CORES]
    bench.peer("cdo gencon", *cdo, f"gencon,{target}", source, "weights.nc")
    expected = bench.file(
        "tripolar_by_cdo.nc",
        lambda path: run_once(*cdo, "-b", "F64", f"remapcon,{target}", source, path),
    )
    np.testing.assert_allclose(read("own.nc"), read(expected, "f"), atol=1e-6)
