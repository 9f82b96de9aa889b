#pragma once

#include <atomic>
#include <string>

namespace sounder {

/// An unfinished file or folder. It is removed with this object, and if a signal ends the program.
class PartFile {
 public:
  /// Creates nothing. The name is a new and hidden one, in the folder of `target`.
  explicit PartFile(const std::string& target);
  ~PartFile();
  PartFile(const PartFile&) = delete;
  PartFile& operator=(const PartFile&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::atomic<const char*>* listed_;
};

/// While a SignalDelay exists, a signal that would end the program is put off until it is
/// destroyed.
class SignalDelay {
 public:
  SignalDelay();
  ~SignalDelay();
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
};

/// A signal handler: removes every part file, and ends the program as the signal would have.
void end_by_signal(int signal);

}  // namespace sounder
