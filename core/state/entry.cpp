#include "core/state/entry.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/encoding.h"

namespace sounder::workspace {

void Entry::expect(bool holds, const std::string& what) const {
  if (reading() && !holds) throw DataError(fmt::format("{} must be {}", path_, what));
}

void Entry::flag(bool& value) {
  if (!reading()) json_ = value;
  expect(json_.is_boolean(), "true or false");
  value = json_;
}

void Entry::number(double& value) {
  if (!reading()) {
    json_ = std::isinf(value) ? Json(value > 0 ? "inf" : "-inf") : Json(value);
  } else if (json_.is_null()) {
    value = NAN;
  } else if (json_ == "inf" || json_ == "-inf") {
    value = json_ == "inf" ? INFINITY : -INFINITY;
  } else {
    expect(json_.is_number(), "a number");
    value = json_;
  }
}

void Entry::whole(Index& value, Index least, Index most) {
  if (!reading()) json_ = value;
  const bool fits = json_.is_number_integer() && json_.get<double>() < 0x1p63;
  if (fits) value = json_;
  if (fits && value >= least && value <= most) return;
  expect(false, fmt::format("a whole number from {} to {}", least, most));
}

void Entry::text(std::string& value) {
  if (reading() ? json_.is_string() : io::to_utf8(value) == value) {
    if (!reading()) json_ = value;
    value = json_;
    return;
  }
  expect(json_.is_object() && has("bytes"), "text");
  member("bytes", [&](Entry& bytes) {
    value.resize(bytes.list(value.size()));
    for (std::size_t i = 0; i < value.size(); ++i) {
      Index code = static_cast<unsigned char>(value[i]);
      bytes.item(i, [&](Entry& byte) { byte.whole(code, 0, 255); });
      value[i] = static_cast<char>(code);
    }
  });
}

void Entry::choice(int& value, const std::vector<std::string>& names) {
  if (!reading()) json_ = names.at(value);
  const auto found = std::find_if(names.begin(), names.end(),
                                  [&](const std::string& name) { return json_ == name; });
  expect(found != names.end(), fmt::format("one of {}", fmt::join(names, ", ")));
  value = static_cast<int>(found - names.begin());
}

bool Entry::null(bool absent) { return reading() ? json_.is_null() : absent; }

bool Entry::has(const std::string& key) const { return json_.contains(key); }

void Entry::member(const std::string& key, const Visit& visit) {
  expect(json_.is_object(), "an object");
  known_.insert(key);
  if (reading() && !has(key)) return;
  Entry own(json_[key], way_, path_.empty() ? key : path_ + "." + key);
  visit(own);
  own.finish();
}

std::size_t Entry::list(std::size_t own) {
  if (!reading()) json_ = Json::array_t(own);
  expect(json_.is_array(), "a list");
  return json_.size();
}

void Entry::item(std::size_t index, const Visit& visit) {
  Entry own(json_[index], way_, fmt::format("{}[{}]", path_, index));
  visit(own);
  own.finish();
}

std::vector<std::string> Entry::keys(std::vector<std::string> own) {
  if (!reading()) json_ = Json::object();
  expect(json_.is_object(), "an object");
  if (reading()) own.clear();
  for (const auto& entry : json_.items()) own.push_back(entry.key());
  return own;
}

void Entry::finish() const {
  if (!reading() || !json_.is_object()) return;
  for (const auto& entry : json_.items()) {
    if (known_.contains(entry.key())) continue;
    throw DataError(fmt::format("{} has an unknown member '{}'.{}", path_.empty() ? "it" : path_,
                                entry.key(), suggest(entry.key(), {known_.begin(), known_.end()})));
  }
}

}  // namespace sounder::workspace
