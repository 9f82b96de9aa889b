#pragma once

#include "core/cluster/pipes.h"

namespace sounder::cluster {

/// The user's command with as much of "sounder --serve" as it lacks at its end.
std::string serving_command(std::string_view launcher);

/// A running shell command, with a link over its standard input and output. When the command ends,
/// the link ends too, with the command's last lines of output as the reason. When the link ends,
/// the command is made to end.
class Launcher {
 public:
  /// Throws DataError.
  explicit Launcher(const std::string& command);
  /// Doesn't wait.
  ~Launcher();
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;

  const LinkPtr& link() const;
  const Pipes& pipes() const;
  /// Stops a command that hasn't answered yet, and so may never read its input: one that waits in a
  /// queue, say.
  void terminate();

 private:
  struct Process;

  std::shared_ptr<Process> process_;
};

/// The last lines of a launcher's remarks as one, without the rules that mpirun draws.
std::string last_output_lines(std::string_view remarks, std::size_t lines);

}  // namespace sounder::cluster
