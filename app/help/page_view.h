#pragma once

#include <QTextBrowser>

namespace sounder {

/// Shows one page of Markdown, set for reading.
class PageView final : public QTextBrowser {
 public:
  PageView();

  /// Its pictures are found from `folder`.
  void present(const QString& markdown, const QString& folder);
  /// Scrolls to a heading by its name in a link, such as "the-time-frequency-view".
  void go_to_heading(const QString& anchor);
  /// Searches from the cursor on, and then from the top.
  void find_next(const QString& words);

 private:
  void resizeEvent(QResizeEvent* event) override;
  /// Scales the pictures to the page, since Qt would show them at full size or scale them coarsely.
  void fit_pictures();

  QString folder_;
};

}  // namespace sounder
