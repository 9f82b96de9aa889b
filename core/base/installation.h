#pragma once

#include <string>

namespace sounder {

/// Where the running program lies; "" if that can't be told.
std::string program_folder();

/// A folder that comes with the program, such as "manual": beside it in a build, and in
/// ../share/sounder once installed. Links are followed. It need not exist.
std::string shared_folder(const char* name);

/// What SOUNDER_SAMPLES names, or else the samples that come with the program.
std::string sample_folder();
/// What SOUNDER_COASTLINES names, or else GSHHG's files that come with the program.
std::string coastline_folder();

}  // namespace sounder
