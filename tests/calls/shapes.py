"""Writes polygons with OGR."""

from osgeo import ogr, osr


def shapes(path, driver, crs, attribute="Name", **polygons):
    system = osr.SpatialReference()
    system.SetFromUserInput(crs)
    system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    data = ogr.GetDriverByName(driver).CreateDataSource(path)
    layer = data.CreateLayer("regions", system)
    layer.CreateField(ogr.FieldDefn(attribute, ogr.OFTString))
    for name, text in polygons.items():
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetField(attribute, name)
        feature.SetGeometry(ogr.CreateGeometryFromWkt(text))
        layer.CreateFeature(feature)
    return path
