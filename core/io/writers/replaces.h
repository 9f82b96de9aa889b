#pragma once

#include <functional>
#include <string>
#include <vector>

namespace sounder::io {

/// Whether writing to `path` would replace or remove a file that is read for one of `inputs`.
/// An ENVI image is two files, of which either may be named.
bool would_replace(const std::string& path, const std::vector<std::string>& inputs);

/// Tells whether a file is read for one of `inputs`, under any name. The inputs are examined once,
/// on the first call.
std::function<bool(const std::string&)> input_test(std::vector<std::string> inputs);

}  // namespace sounder::io
