#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace sounder {

/// An output that is written beside its target and takes the target's name only when complete,
/// so that a failed run leaves an existing file as it was. Every function throws DataError.
class StagedFile {
 public:
  enum class Kind : std::uint8_t { file, folder };

  /// Creates the empty temporary file, or a folder to fill. `stale` are files to delete when the
  /// target is replaced. A write-protected target is refused. Under an `OutputBatch` it may throw
  /// UsageError too.
  explicit StagedFile(const std::string& target, std::vector<std::string> stale = {},
                      Kind kind = Kind::file);

  /// Where to write. It is absolute.
  const std::string& path() const;
  /// Makes `bytes` its contents.
  void write(std::string_view bytes) const;
  /// Flushes the file to disk and renames it.
  void commit() { commit_all({this}); }
  /// Commits all of these files or, if one fails, none of them.
  static void commit_all(const std::vector<StagedFile*>& files);

  struct Parts;

 private:
  /// The temporary file is deleted with its last owner, unless it has been renamed.
  std::shared_ptr<Parts> parts_;
};

/// Replaces the file at `path`, or leaves it as it was. Throws what StagedFile does.
void replace_file(const std::string& path, std::string_view bytes);

/// All the outputs of one run of the command line. While a batch exists, committed StagedFiles are
/// renamed only in the batch's `commit`, and a StagedFile is refused if its target is an input or
/// the target of another output.
class OutputBatch {
 public:
  /// `is_input` is asked only about files that exist.
  explicit OutputBatch(std::function<bool(const std::string&)> is_input);
  ~OutputBatch();
  OutputBatch(const OutputBatch&) = delete;
  OutputBatch& operator=(const OutputBatch&) = delete;

  /// Throws DataError, and has then replaced nothing.
  void commit();

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace sounder
