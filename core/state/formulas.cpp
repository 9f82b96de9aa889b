#include "core/state/formulas.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/lang/parser.h"
#include "core/state/derive.h"

namespace sounder {

void publish_formulas(const Document& document, Dataset& data) {
  for (const auto& [name, text, units] : document.formulas) {
    if (data.find(name)) continue;
    try {
      data.variables.push_back(published_field({.name = name, .long_name = text, .units = units},
                                               parse_expression(text, data)));
    } catch (const UsageError&) {
      continue;  // what it needs may come later, or come back
    }
  }
}

namespace commands {

Command add_formulas(std::vector<Formula> formulas) {
  return {"Add Field", [formulas = std::move(formulas)](Document& document) {
            for (const Formula& formula : formulas) {
              if (trim(formula.name).empty() || formula.name.find('`') != std::string::npos) {
                throw UsageError("a field needs a name, without backquotes");
              }
              if (document.data->find(formula.name)) {
                throw UsageError(fmt::format("there is a field {} already", formula.name));
              }
              parse_expression(formula.text, *document.data);
              std::erase_if(document.formulas,
                            [&](const Formula& own) { return own.name == formula.name; });
              document.formulas.push_back(formula);
            }
            derive(document);
          }};
}

Command remove_formula(std::string name) {
  return {"Remove Field", [name = std::move(name)](Document& document) {
            std::erase_if(document.formulas, [&](const Formula& own) { return own.name == name; });
            derive_and_prune(document, Orphans::dropped);
          }};
}

}  // namespace commands
}  // namespace sounder
