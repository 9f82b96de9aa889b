#pragma once

#include "core/io/metadata.h"

namespace sounder::envi {

/// The header of a data file: a.img.hdr, else a.hdr, in any case. "" if there is none.
std::string find_header(const std::string& data_path);

/// The data file of a header. Of several, one of `size` bytes wins. Throws DataError.
std::string find_data(const std::string& header_path, std::uint64_t size, io::Notices& notices);

}  // namespace sounder::envi
