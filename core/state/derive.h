#pragma once

#include "core/state/document.h"

namespace sounder {

/// Makes `document.data` anew: what was opened, and the fields that the document's analyses and
/// its program publish. It reads no data, since those fields are computed only when asked for.
/// Every command that changes one of them ends with it. Throws UsageError.
void derive(Document& document);

/// What becomes of the views, selections and weight whose fields a command takes away.
enum class Orphans {
  /// A slice starts afresh, and the others go.
  dropped,
  /// They wait for the fields to come back, as those of a program that is being edited do.
  kept
};

/// `derive` for a command that may take fields away. A search for change ends with the field that
/// it was made in, unless the program uses its results. Throws UsageError.
void derive_and_prune(Document& document, Orphans orphans);

}  // namespace sounder
