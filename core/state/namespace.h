#pragma once

#include "core/state/input.h"

namespace sounder {

/// Owns the names of all fields and axes while a document's data set is put together.
///
/// There is one rule for clashes: a field hides an earlier one of its name. A variable of the first
/// input stays in reach as NAME.variable.
class Namespace {
 public:
  /// All the inputs' fields. Throws UsageError for bad bands that an input lacks.
  explicit Namespace(const std::vector<Input>& inputs);
  /// Goes on from a finished data set.
  explicit Namespace(Dataset data) : data_(std::move(data)), input_axes_(data_.axes.size()) {}

  const Dataset& data() const { return data_; }

  // These add the field's axes too, and throw UsageError if one is unlike an input's of its name.
  void add_variable(const FieldPtr& field) { add(data_.variables, field); }
  /// Known by name, but not listed.
  void add_auxiliary(const FieldPtr& field) { add(data_.auxiliary, field); }
  void add_selection(FieldPtr field, Dataset::OnGrid elsewhere) {
    data_.selections_elsewhere[field->name()] = std::move(elsewhere);
    data_.selections.push_back(std::move(field));
  }
  void tell(const std::string& notice) { data_.notices.push_back(notice); }

  /// `wanted`, with as many of `mark` after it as make it free.
  std::string unused(std::string wanted, std::string_view mark) const;

  DatasetPtr finish() && { return std::make_shared<const Dataset>(std::move(data_)); }

 private:
  void add_input(const Input& input);
  void add(std::vector<FieldPtr>& list, const FieldPtr& field);

  Dataset data_;
  /// How many of its axes are those of inputs.
  std::size_t input_axes_ = 0;
};

}  // namespace sounder
