#pragma once

#include <string>

namespace sounder::cli {

/// The manual's page of every view's options, as Markdown.
std::string view_options_page();

}  // namespace sounder::cli
