#pragma once

namespace sounder::io {

/// Whether the NetCDF files and GeoTIFFs that are opened for writing from now on are deflated. It
/// holds for the whole process, and is off at first. Any thread.
void set_compression(bool on);
bool compresses();

}  // namespace sounder::io
