#include "core/state/namespace.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "core/base/error.h"
#include "core/io/corrections.h"
#include "core/lang/expr.h"

namespace sounder {
namespace {

/// The window opens files without the user's bad bands, so that a click can mend one.
Dataset with_bad_bands(const Input& input) {
  Dataset data = *input.data;
  const std::vector<Index>& marked = input.source.bad_bands;
  const auto has_them = [&](const AxisPtr& axis) {
    return std::ranges::includes(axis->bad, marked);
  };
  if (std::ranges::none_of(data.axes, has_them)) io::add_bad_bands(data, marked);
  return data;
}

FieldPtr under_name(const FieldPtr& field, std::string name) {
  FieldInfo info = field->info();
  info.name = std::move(name);
  return published_field(std::move(info), load(field));
}

template <class Item>
void append(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

Namespace::Namespace(const std::vector<Input>& inputs) : data_(with_bad_bands(inputs.at(0))) {
  static std::atomic<std::uint64_t> last_edition{0};
  data_.edition = ++last_edition;
  data_.inputs = {inputs[0].name};
  for (std::size_t n = 1; n < inputs.size(); ++n) add_input(inputs[n]);
  input_axes_ = data_.axes.size();
}

void Namespace::add_input(const Input& input) {
  const Dataset own = with_bad_bands(input);
  data_.inputs.push_back(input.name);
  for (const AxisPtr& axis : own.axes) {
    if (!data_.find_axis(axis->name)) data_.axes.push_back(axis);
  }
  append(data_.variables, own.variables);
  append(data_.auxiliary, own.auxiliary);
  const auto add_band = [&](const std::string& band) {
    data_.auxiliary.push_back(under_name(own.find(band), input.name + "." + band));
  };
  for (Index b = 0; own.cube && b < own.cube->grid().axes[0]->size; ++b) add_band(band_name(b));
  if (own.cube) std::ranges::for_each(own_band_names(*own.cube->grid().axes[0]), add_band);
  append(data_.notices, own.notices);
  append(data_.notice_subjects, own.notice_subjects);
  data_.aliases.insert(own.aliases.begin(), own.aliases.end());
}

void Namespace::add(std::vector<FieldPtr>& list, const FieldPtr& field) {
  for (const AxisPtr& axis : field->grid().axes) {
    const auto known = std::ranges::find(data_.axes, axis->name, &Axis::name);
    if (known == data_.axes.end()) {
      data_.axes.push_back(axis);
    } else if (std::cmp_less(known - data_.axes.begin(), input_axes_) && !is_same(**known, *axis)) {
      throw UsageError(fmt::format("{} needs an axis named {}, which the file already has",
                                   field->name(), axis->name));
    }
  }
  for (std::vector<FieldPtr>* known : {&data_.variables, &data_.auxiliary}) {
    const auto hidden = std::ranges::find(*known, field->name(), &Field::name);
    if (hidden == known->end()) continue;
    const FieldPtr old = std::move(*hidden);
    known->erase(hidden);
    if (!old->is_computed() && !data_.inputs.empty() && data_.input_of(old->name()).empty())
      data_.auxiliary.push_back(under_name(old, data_.inputs[0] + "." + old->name()));
  }
  list.push_back(field);
}

std::string Namespace::unused(std::string wanted, std::string_view mark) const {
  while (data_.find(wanted)) wanted += mark;
  return wanted;
}

}  // namespace sounder
