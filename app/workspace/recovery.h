#pragma once

#include <QLockFile>

#include <memory>
#include <vector>

namespace sounder {

/// The place of one window's copy of its unsaved work. A lock tells whether that window still runs.
class RecoveryFile {
 public:
  /// A new file, for this window.
  RecoveryFile();
  /// The files of windows that ended without closing, the latest first. No other window can take
  /// them while the returned objects live.
  static std::vector<std::shared_ptr<RecoveryFile>> abandoned();

  const QString& path() const { return path_; }

 private:
  explicit RecoveryFile(const QString& path);

  QString path_;
  QLockFile lock_;
};

}  // namespace sounder
