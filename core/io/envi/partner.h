#pragma once

#include "core/io/metadata.h"

namespace sounder::envi {

/// The header of a data file: a.img.hdr, else a.hdr, in any case. "" if there is none.
std::string find_header(const std::string& data_path);

/// The header beside a TIFF that says that it describes one; or "".
std::string find_tiff_header(const std::string& tiff_path);
/// The TIFF that a header describes; "" if it is no such header, or none lies beside it.
std::string find_tiff(const std::string& header_path);

/// The data file of a header. Of several, one of `size` bytes wins. Throws DataError.
std::string find_data(const std::string& header_path, std::uint64_t size, io::Notices& notices);

}  // namespace sounder::envi
