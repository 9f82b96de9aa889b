#pragma once

#include "core/state/store.h"

namespace sounder {

/// Gives the new name for `name`. `quoted` tells whether it stood in backquotes.
using Renaming = std::function<std::string(const std::string& name, bool quoted)>;

/// An expression or a program with `renamed` of each name in its place.
std::string with_names(const std::string& text, const Renaming& renamed);

/// Puts `renamed` of each name in its place, wherever the document names fields, axes or
/// selections: in views, brushes, definitions and sliders. Titles and labels stay. It doesn't
/// `derive`.
void rename_in_texts(Document& document, const Renaming& renamed);

// Applying these throws UsageError if the name is taken, or the result has no meaning.
namespace commands {

/// `inputs` are the document's inputs with one of them renamed, after `qualify`.
Command rename_input(std::vector<Input> inputs);
/// `inputs` are the document's inputs less one, after `qualify`. If the first was removed, the next
/// takes its place, and its variables lose their prefix.
Command remove_input(std::vector<Input> inputs);
/// Also renames it in the expressions that name it in backquotes.
Command rename_selection(int id, std::string name);

}  // namespace commands
}  // namespace sounder
