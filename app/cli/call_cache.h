#pragma once

#include <list>

#include "app/backends.h"
#include "core/state/input.h"

namespace sounder::cli {

/// What one process keeps from call to call: open data sets, and engines with the values that they
/// have read.
class CallCache {
 public:
  /// Forgets everything if any of these files has changed since a call last read it.
  void notice(const std::vector<std::string>& paths);
  /// The inputs as an earlier call has opened them, or else as `open` does.
  std::vector<Input> inputs(const std::vector<Input>& wanted,
                            const std::function<std::vector<Input>()>& open);
  /// The kept engine for that hardware, which is made anew if the hardware has changed. One engine
  /// is kept for the CPU, and one for every other choice.
  Engine& engine(const Hardware& hardware, FileLocation files);

  /// Qt's application, from the first figure on.
  std::shared_ptr<void> fonts;

 private:
  struct KeptEngine {
    Hardware hardware;
    FileLocation files = FileLocation::here;
    std::unique_ptr<Engine> engine;
  };

  std::map<std::string, std::string> stamps_;
  /// Pairs of the inputs as they were asked for and as they opened, the latest first.
  std::list<std::pair<std::vector<Input>, std::vector<Input>>> opened_;
  std::array<KeptEngine, 2> engines_;
};

}  // namespace sounder::cli
