#pragma once

#include <set>

#include "app/cli/subcommand.h"
#include "core/state/options/options.h"

namespace sounder::cli {

/// A view as `--view` knows it, for the help.
struct NamedView {
  std::string name;
  ViewState state;
};

/// The flags that these views declare, each with the names of those that take it.
std::vector<Option> view_flags(std::vector<NamedView> views);
/// The same with their controls and defaults, as Markdown.
std::string view_reference(std::vector<NamedView> views);

/// Sets views' options from a call, and notes which it has used, so that one which every view would
/// ignore can be refused. Its methods throw UsageError.
class ViewFlags {
 public:
  explicit ViewFlags(const Arguments& arguments) : arguments_(arguments) {}

  /// All that the view declares, but for the flags in `ignored`.
  void set(ViewState& state, const std::set<std::string>& ignored = {});
  /// One that isn't a view's own.
  std::optional<std::string> take(const std::string& name);
  bool has_any(std::initializer_list<const char*> names) const;
  void refuse_others(const std::vector<Option>& options, const std::string& view) const;

 private:
  /// One for each time that its first flag is given.
  void add_layers(SliceState& slice);

  const Arguments& arguments_;
  std::set<std::string> taken_;
};

}  // namespace sounder::cli
