#include "core/lang/filter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "core/base/error.h"

namespace sounder {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::max();

struct Limit {
  const char* name;
  double least;
  double most;
  bool whole = false;
};

Limit limit_of(const Filter& filter, std::size_t position) {
  using Kind = Filter::Kind;
  const bool volume = filter.on_volume();
  switch (filter.kind) {
    case Kind::stretch: return {"the percentage", 0, 49};
    case Kind::gaussian: return {"sigma", 0, 64};
    case Kind::median: return {"the radius", 0, volume ? 4.0 : 15.0, true};
    case Kind::bilateral:
      return position == 0 ? Limit{"sigma", 0, volume ? 2.0 : 8.0}
                           : Limit{"sigma_value", 0, kNoLimit};
    case Kind::diffuse:
      return position == 0 ? Limit{"kappa", 0, kNoLimit}
                           : Limit{"the number of steps", 0, 10000, true};
    case Kind::kuwahara: return {"the width", 0, 16, true};
    case Kind::dwt:
    case Kind::idwt:
    case Kind::denoise:
      return position == 0 ? Limit{"the number of levels", 0, 30, true}
                           : Limit{"the threshold", 0, kNoLimit};
    case Kind::equalize:
    case Kind::convolve: break;
  }
  throw std::logic_error("this filter takes no numbers");
}

}  // namespace

bool Filter::averages() const {
  if (kind != Kind::convolve)
    return kind > Kind::equalize && kind != Kind::dwt && kind != Kind::idwt;
  constexpr double kTypedDigits = 0.02;
  return std::ranges::min(weights) >= 0 &&
         std::abs(std::reduce(weights.begin(), weights.end()) - 1) < kTypedDigits;
}

void check_filter_number(const Filter& filter, std::size_t position, double value) {
  const auto [name, least, most, whole] = limit_of(filter, position);
  if (value >= least && value <= most && (!whole || value == std::floor(value))) return;
  const std::string given = std::isnan(value) ? "missing" : fmt::format("{}", value);
  if (most == kNoLimit) throw UsageError(fmt::format("{} must be 0 or more, not {}", name, given));
  throw UsageError(fmt::format("{} must be {}from {} to the limit of {}, not {}", name,
                               whole ? "a whole number " : "", least, most, given));
}

}  // namespace sounder
