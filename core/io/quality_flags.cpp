#include "core/io/quality_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/edit.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/metadata.h"
#include "core/io/nested_pixels.h"

namespace sounder::io {
namespace {

/// A map of land cover may have hundreds of classes, and those aren't flags.
constexpr std::size_t kMostFlags = 64;

std::uint64_t bits_of(double value) {
  return std::abs(value) < 0x1p63 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                                  : 0;
}

/// The flags that the attributes `start` + "meanings", "masks" and "values" define.
std::vector<QualityFlag> listed_flags(const FieldInfo& info, const std::string& start) {
  const auto meanings = words(attribute(info.attributes, start + "meanings"));
  const auto numbers = [&](const std::string& key) {
    std::vector<std::uint64_t> all;
    for (const std::string_view word : words(attribute(info.attributes, key)))
      all.push_back(bits_of(parse_number(word).value_or(0)));
    return all.size() == meanings.size() ? all : std::vector<std::uint64_t>();
  };
  const std::vector<std::uint64_t> masks = numbers(start + "masks");
  const std::vector<std::uint64_t> values = numbers(start + "values");
  std::vector<QualityFlag> flags;
  if (meanings.size() > kMostFlags || (masks.empty() && values.empty())) return flags;
  for (std::size_t n = 0; n < meanings.size(); ++n) {
    if (std::ranges::count(meanings, meanings[n]) > 1) continue;  // such as "spare"
    flags.push_back({info.name, std::string(meanings[n]), masks.empty() ? UINT64_MAX : masks[n],
                     values.empty() ? masks[n] : values[n]});
  }
  return flags;
}

/// A reader may add flags that stand for several classes.
std::vector<QualityFlag> flags_of(const FieldInfo& info) {
  std::vector<QualityFlag> flags = listed_flags(info, "group_flag_");
  std::ranges::move(listed_flags(info, "flag_"), std::back_inserter(flags));
  return flags;
}

/// 1 where any of some flags of `field` is set, and else 0; or the reverse.
FieldPtr flagged(const FieldPtr& field, const std::vector<QualityFlag>& flags, bool reversed) {
  std::string recipe = reversed ? "not" : "";
  for (const QualityFlag& flag : flags) recipe += fmt::format(" flag {} {}", flag.mask, flag.bits);
  FieldInfo info{.name = flags[0].name(),
                 .grid = field->grid(),
                 .long_name = flags[0].meaning,
                 .units = "1",
                 .geometry = field->info().geometry};
  return derived(recipe, std::move(info), {field}, [=](std::span<const double> at) -> double {
    if (std::isnan(at[0])) return reversed ? 1 : NAN;
    const std::uint64_t bits = bits_of(at[0]);
    const auto is_set = [&](const QualityFlag& flag) { return (bits & flag.mask) == flag.bits; };
    return std::ranges::any_of(flags, is_set) != reversed ? 1 : 0;
  });
}

void mask_by_flags(Dataset& dataset, const FieldPtr& holder,
                   const std::vector<QualityFlag>& flags) {
  const FieldPtr clear = flagged(holder, flags, true);
  const std::set<FieldPtr> data(dataset.variables.begin(), dataset.variables.end());
  replace_fields(dataset, [&](const FieldPtr& field) {
    if (!data.contains(field) || !flags_of(field->info()).empty()) return field;
    const FieldPtr mask =
        are_nested(holder->info(), field->info()) ? on_pixels_of(clear, field->info()) : clear;
    if (!lies_within(mask->grid(), field->grid())) return field;
    return redescribed(masked(field, mask), field->info());
  });
}

}  // namespace

bool QualityFlag::is_called(std::string_view word) const {
  return lower_alnum(word) == lower_alnum(meaning) || lower_alnum(word) == lower_alnum(name());
}

std::vector<QualityFlag> quality_flags(const Dataset& dataset) {
  std::vector<QualityFlag> all;
  for (const FieldPtr& field : dataset.variables)
    std::ranges::move(flags_of(field->info()), std::back_inserter(all));
  return all;
}

void apply_quality_flags(Dataset& dataset, const std::vector<std::string>& masking) {
  const std::vector<QualityFlag> all = quality_flags(dataset);
  std::map<std::string, std::vector<QualityFlag>> chosen;
  std::vector<std::string> meanings;
  for (const QualityFlag& flag : all) meanings.push_back(flag.meaning);
  for (const std::string& word : masking) {
    const auto is_meant = [&](const QualityFlag& flag) { return flag.is_called(word); };
    if (std::ranges::none_of(all, is_meant)) {
      throw UsageError(
          all.empty() ? fmt::format("There is no flag {}: the files have no quality flags.", word)
                      : fmt::format("There is no flag {}; sounder info lists them.{}", word,
                                    suggest(word, meanings)));
    }
    for (const QualityFlag& flag : all) {
      if (is_meant(flag)) chosen[flag.variable].push_back(flag);
    }
  }
  for (const QualityFlag& flag : all)
    dataset.auxiliary.push_back(flagged(dataset.find(flag.variable), {flag}, false));
  for (const auto& [variable, flags] : chosen)
    mask_by_flags(dataset, dataset.find(variable), flags);
}

}  // namespace sounder::io
