// A workspace lists every text of a document, whatever view or analysis holds it. So names are
// changed there, and no kind of view needs code for it.

#include "core/workspace/rename.h"

#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/io/encoding.h"
#include "core/lang/lexer.h"
#include "core/state/commands.h"
#include "core/state/derive.h"
#include "core/state/namespace.h"
#include "core/workspace/schema.h"

namespace sounder {
namespace {

using SavedTree = workspace::Entry::Json;

void rename_below(SavedTree& tree, const Renaming& renamed) {
  if (tree.is_string()) tree = with_names(tree.get<std::string>(), renamed);
  if (!tree.is_structured()) return;
  for (const auto& member : tree.items()) {
    const std::string key = tree.is_object() ? member.key() : "";
    if (io::is_one_of(key, "cuts indices chosen")) {
      SavedTree by_axis = SavedTree::object();
      for (const auto& own : member.value().items())
        by_axis[renamed(own.key(), false)] = own.value();
      member.value() = std::move(by_axis);
    } else if (!key.ends_with("label") &&
               !io::is_one_of(
                   key,
                   "name title source inputs library figure plotted units kind file choices choice "
                   "text ink colored_by")) {
      rename_below(member.value(), renamed);
    }
  }
}

/// A renaming that replaces the prefix "`old`." with `start`.
Renaming with_start(const std::string& old, const std::string& start) {
  return [prefix = old + ".", start](const std::string& name, bool /*quoted*/) {
    return name.starts_with(prefix) ? start + name.substr(prefix.size()) : name;
  };
}

void rename_in_brushes(Document& document, const std::string& old, const std::string& name) {
  for (Selection& selection : document.selections) {
    for (Step& step : selection.steps) {
      auto* brush = std::get_if<Brush>(&step.test);
      if (brush != nullptr && brush->input == old) brush->input = name;
    }
  }
}

}  // namespace

std::string with_names(const std::string& text, const Renaming& renamed) {
  std::vector<Token> tokens;
  try {
    tokens = tokenize(text);
  } catch (const UsageError&) {
    return renamed(text, false);
  }
  std::string result = text;
  // From the end, so that the offsets of the others hold.
  std::ranges::reverse(tokens);
  for (const Token& token : tokens) {
    const std::string old(token.text);
    const std::size_t quotes = token.kind == Token::Kind::quoted_name ? 2 : 0;
    const std::string name = token.is_name() ? renamed(old, quotes > 0) : old;
    if (name != old)
      result.replace(token.offset, old.size() + quotes,
                     quotes > 0 ? '`' + name + '`' : quote_name(name));
  }
  return result;
}

void rename_in_texts(Document& document, const Renaming& renamed) {
  Workspace saved = workspace_of(document);
  SavedTree tree = SavedTree::object();
  workspace::Entry written(tree, workspace::Entry::Way::write);
  transfer(written, saved);
  rename_below(tree, renamed);
  workspace::Entry read(tree, workspace::Entry::Way::read);
  Workspace changed;
  transfer(read, changed);
  changed.document.inputs = document.inputs;
  changed.document.data = document.data;
  changed.document.script = document.script;
  std::vector<std::string> notices;
  for (Definition* own : changed.document.definitions.all()) own->unpack(changed.document, notices);
  document = std::move(changed.document);
}

namespace commands {

Command rename_input(std::vector<Input> inputs) {
  return {"Rename Data Set", [inputs = std::move(inputs)](Document& document) {
            for (std::size_t n = 0; n < std::min(inputs.size(), document.inputs.size()); ++n) {
              const std::string old = document.inputs[n].name;
              if (old == inputs[n].name) continue;
              rename_in_texts(document, with_start(old, inputs[n].name + "."));
              rename_in_brushes(document, old, inputs[n].name);
            }
            document.inputs = inputs;
            derive(document);
          }};
}

Command remove_input(std::vector<Input> inputs) {
  return {"Remove Data Set", [inputs = std::move(inputs)](Document& document) {
            const std::string next = inputs.at(0).name;
            if (next == document.inputs.at(0).name) return set_inputs("", inputs).apply(document);
            // First drop whatever shows the first input, since the next input's variables may take
            // the same names.
            std::vector<Input> without = document.inputs;
            without[0].source.bad_bands.clear();
            without[0].data = std::make_shared<Dataset>(Dataset{.axes = without[0].data->axes});
            document.inputs = without;
            derive_and_prune(document, Orphans::dropped);
            rename_in_texts(document, with_start(next, ""));
            document.inputs = inputs;
            std::erase_if(document.cuts, [&](const auto& cut) {
              return !scope_error({cut}, Namespace(inputs).data()).empty();
            });
            derive_and_prune(document, Orphans::dropped);
            for (View& view : document.views) {
              auto* slice = std::get_if<SliceState>(&view.state);
              if (slice != nullptr && fields_of(*slice).empty() && slice->block == 0)
                *slice = SliceState::initial(*document.data);
            }
          }};
}

Command rename_selection(int id, std::string name) {
  return {"Rename Selection", [id, name = std::move(name)](Document& document) {
            const Selection* found = document.find_selection(id);
            if (found == nullptr || found->name == name) return;
            const std::string old = found->name;
            if (!document.data->find(old) && !document.data->find(name) &&
                name.find('`') == std::string::npos) {
              // Without backquotes the word may be a function's name, or a colour map's.
              rename_in_texts(document, [&](const std::string& own, bool quoted) {
                return quoted && own == old ? name : own;
              });
            }
            Selection selection = *document.find_selection(id);
            selection.name = name;
            change_selection("", selection).apply(document);
          }};
}

}  // namespace commands
}  // namespace sounder
