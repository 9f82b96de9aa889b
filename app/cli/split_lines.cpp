#include "app/cli/split_lines.h"

#include <fmt/compile.h>

#include <charconv>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder::cli {
namespace {

/// Takes a number from the front of `text`, and then `end`; which may be missing at the very end.
template <class T, class... Base>
bool take(std::string_view& text, T& number, char end, Base... base) {
  const auto [next, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  const std::size_t length = next - text.data();
  if (error != std::errc() || (length < text.size() && *next != end)) return false;
  text.remove_prefix(std::min(length + 1, text.size()));
  return true;
}

std::optional<TaskLine> parse_line(std::string_view text) {
  Index offset = 0;
  take(text, offset, '\t');
  TaskLine line;
  if (!take(text, line.job, '-', 16)) return std::nullopt;
  if (!take(text, line.task, '\t') &&
      !(take(text, line.task, '-') && take(text, line.part.emplace(), '\t'))) {
    return std::nullopt;
  }
  std::uint64_t checksum = 0;
  if (!take(text, checksum, ' ', 16)) return std::nullopt;
  line.contents = text;
  if (line.checksum() != checksum) return std::nullopt;
  return line;
}

}  // namespace

std::uint64_t TaskLine::checksum() const {
  Digest digest = Digest::of(job, task, part.value_or(-1), contents.size());
  for (std::size_t at = 0; at < contents.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &contents[at], std::min(sizeof word, contents.size() - at));
    digest.add(word);
  }
  return digest.word();
}

void print_line(const TaskLine& line) {
  const std::string text = fmt::format("{:016x}-{:06}{}\t{:016x} {}\n", line.job, line.task,
                                       line.part ? fmt::format("-{:06}", *line.part) : "",
                                       line.checksum(), line.contents);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
    throw DataError("standard output can't be written");
}

void read_lines(const std::function<void(Index, std::optional<TaskLine>)>& take) {
  // Otherwise std::cin would read a character at a time.
  std::ios::sync_with_stdio(false);
  Index number = 0;
  for (std::string text; std::getline(std::cin, text);) {
    ++number;
    const std::string_view own = trim(text);
    // A lone number is skipped too: it is a blank line with Hadoop's offset before it.
    if (!own.empty() && !parse_integer(own)) take(number, parse_line(own));
  }
  if (std::cin.bad()) throw DataError("standard input can't be read");
}

std::string to_text(std::span<const change::Finding> findings) {
  std::string text;
  for (const change::Finding& own : findings) {
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},{},{},{};"), own.first,
                   own.last - own.first, own.score, own.change);
  }
  return text;
}

std::vector<change::Finding> parse_findings(std::string_view text) {
  std::vector<change::Finding> findings;
  while (!text.empty()) {
    change::Finding& own = findings.emplace_back();
    if (!take(text, own.first, ',') || !take(text, own.last, ',') || !take(text, own.score, ',') ||
        !take(text, own.change, ';')) {
      throw DataError("standard input: a line of results holds something else than findings");
    }
    own.last += own.first;
  }
  return findings;
}

std::jthread keep_task_alive(std::string status) {
  if (std::getenv("mapreduce_task_id") == nullptr) return {};
  return std::jthread([status = std::move(status)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    do {
      fmt::print(stderr, "reporter:status:{}\n", status);
    } while (!sleep.wait_for(lock, stop, std::chrono::seconds(30),
                             [&] { return stop.stop_requested(); }));
  });
}

}  // namespace sounder::cli
