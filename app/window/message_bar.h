#pragma once

#include "app/window/banner.h"
#include "core/state/document.h"

namespace sounder {

/// Tells of errors and notices without stopping the user.
class MessageBar final : public Banner {
 public:
  MessageBar();

  void show_error(const std::string& text);
  /// `details`, if given, is offered as a button. `about` is an input as it was opened, or null.
  void show_notice(const std::string& text, std::function<void()> details = {},
                   const DatasetPtr& about = nullptr);
  /// Hides a notice about an input that the document no longer has.
  void drop_stale_notice(const Document& document);
  /// Hides an error, which the user has since got past. A notice stays.
  void clear_error();

 private:
  std::function<void()> details_;
  std::optional<std::weak_ptr<const Dataset>> about_;
};

}  // namespace sounder
