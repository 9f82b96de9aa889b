#pragma once

#include <string>

namespace sounder {

/// Where the running program lies; "" if that can't be told.
std::string program_folder();

/// A folder that comes with the program, such as "manual": beside it in a build, and in
/// ../share/sounder once installed. Links are followed. It need not exist.
std::string shared_folder(const char* name);

/// The folder in the environment variable SOUNDER_SAMPLES, or else that of the bundled samples.
std::string sample_folder();
/// The folder in the environment variable SOUNDER_COASTLINES, or else that of the bundled GSHHG
/// shoreline files.
std::string coastline_folder();

}  // namespace sounder
