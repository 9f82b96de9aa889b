"""Shows the top of the Levitus sample: paraview --script=paraview_levitus.py"""

from paraview import simple

reader = simple.NetCDFReader(
    FileName=["/usr/share/ferret-vis/data/levitus_climatology.cdf"],
    SphericalCoordinates=0,
    ReplaceFillValueWithNan=1,
)
reader.Dimensions = "(ZAXLEVITR, YAXLEVITR, XAXLEVITR)"
top = simple.ExtractSubset(Input=reader, VOI=[0, 359, 0, 179, 0, 0])
shown = simple.Show(top)
shown.SetRepresentationType("Surface")
simple.ColorBy(shown, ("POINTS", "TEMP"))
shown.RescaleTransferFunctionToDataRange()
simple.ResetCamera()
simple.Render()
