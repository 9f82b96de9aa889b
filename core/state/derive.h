#pragma once

#include "core/state/document.h"

namespace sounder {

/// Makes `document.data` anew: the inputs' fields, and those that the definitions and selections
/// publish, each after what it uses. It reads no data, since those fields are computed only when
/// asked for. Every command that changes an input or a definition ends with it. Throws UsageError.
void derive(Document& document);
/// Like `derive`, after a change of selections alone. It is quick enough for each frame of a drag,
/// and keeps the data set's `edition` unless a definition uses a selection.
void derive_selections(Document& document);

/// What becomes of the views, selections and weight whose fields a command takes away.
enum class Orphans {
  /// A slice starts afresh, and the others go.
  dropped,
  /// They wait for the fields to come back, as those of a program that is being edited do.
  kept
};

/// `derive` for a command that may take fields away. A definition that is `ends_with_its_fields` is
/// dropped with them, unless that would break another definition. Throws UsageError.
void derive_and_prune(Document& document, Orphans orphans);

}  // namespace sounder
