#include "app/cli/reference.h"

#include <fmt/ranges.h>

#include <QByteArray>

#include <algorithm>

#include "app/cli/call.h"
#include "app/cli/render.h"
#include "app/cli/values.h"
#include "core/base/embedded.h"
#include "core/base/text.h"

namespace sounder {

const std::vector<EmbeddedFile>& reference_files();

namespace cli {
namespace {

using Subcommands = std::vector<Subcommand>;

std::vector<Option> joined(std::vector<Option> options, const std::vector<Option>& more) {
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

std::vector<Option> common_options() { return joined(data_flags(), engine_flags()); }

std::string replaced(const std::string& text, QByteArrayView mark, QByteArrayView with) {
  return QByteArray::fromStdString(text).replace(mark, with).toStdString();
}

/// The plain words among the alternatives of an option's value, such as "xy|xz|yz".
std::string choices_of(const Option& option) {
  std::vector<std::string_view> words = split(option.value, '|');
  std::erase_if(words, [](std::string_view word) {
    return word.empty() || word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") !=
                               std::string_view::npos;
  });
  return fmt::format("{}", fmt::join(words, " "));
}

std::string roff(const std::string& text) {
  return "\\&" + replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string roff(const std::vector<Option>& options) {
  std::string text;
  for (const Option& option : options) {
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}{}\n", roff(option.name),
                        replaced(roff(option.value), "|", "|\\:"), roff(option.help),
                        option.use == Option::Use::required ? " (required)" : "");
  }
  return text;
}

/// What follows the subcommand's name, before its options.
std::string operands_of(const Subcommand& own) {
  return fmt::format("{}{}{}", own.takes_program ? " PROGRAM" : "",
                     own.takes_data ? " FILE..." : "", own.takes_workspace ? " | WORKSPACE" : "");
}

std::string markdown(const std::vector<Option>& options) {
  std::string text = "| Option | Meaning |\n|---|---|\n";
  for (const Option& option : options) {
    const bool repeats =
        option.use == Option::Use::repeatable || option.use == Option::Use::one_or_more;
    const bool required =
        option.use == Option::Use::required || option.use == Option::Use::one_or_more;
    std::string help = option.help;
    for (const char* mark : {"\\", "|", "*", "_", "<", "`"})
      help = replaced(help, mark, std::string("\\") + mark);
    text += fmt::format("| `{}{}{}` | {}{}{} |\n", option.name, option.value.empty() ? "" : " ",
                        replaced(option.value, "|", "\\|"), help, required ? ". Required" : "",
                        repeats ? ". May be repeated" : "");
  }
  return text;
}

std::string options_page(const Subcommands& subcommands) {
  std::string text =
      "# The options of subcommands\n\n"
      "`sounder --generate options` prints this page. [Command line](cli.md) explains calls and "
      "their output.\n\n| Subcommand | Does |\n|---|---|\n";
  for (const Subcommand& own : subcommands)
    text += fmt::format("| [`{0}`](#{0}) | {1} |\n", own.name, own.help);
  text += "\n## With any data\n\n" + markdown(data_flags()) + "\n## With any call\n\n" +
          markdown(engine_flags()) + "\n## Without a subcommand\n\n" + markdown(program_flags());
  for (const Subcommand& own : subcommands) {
    text += fmt::format("\n## {0}\n\n`sounder {0}{1}`\n", own.name, operands_of(own));
    if (!own.options.empty()) text += "\n" + markdown(own.options);
  }
  return text;
}

std::string man_page(const Subcommands& subcommands) {
  std::string text = ".SH OPTIONS\n" + roff(program_flags()) + ".SH COMMON OPTIONS\n" +
                     roff(common_options()) + ".SH SUBCOMMANDS\n";
  for (const Subcommand& own : subcommands) {
    text += fmt::format(".SS {}{}\n{}.\n{}", own.name, operands_of(own), roff(own.help),
                        roff(own.options));
  }
  return text;
}

/// A line for each subcommand, whose option is empty, and for each option. The program's own
/// options have an empty subcommand. All three shells read it.
std::string option_table(Subcommands subcommands) {
  const auto plain = [](const std::string& text) {
    return replaced(replaced(text, "'", ""), "\\", "");
  };
  for (Subcommand& own : subcommands)
    own.options = joined(own.options, own.takes_data ? common_options() : engine_flags());
  subcommands.push_back(
      {.options = joined(joined(joined(engine_flags(), reading_flags()), program_flags()),
                         {{"--version", "", "Print the version"}})});
  std::string text;
  for (const Subcommand& own : subcommands) {
    if (!own.name.empty()) text += fmt::format("{}|||{}\n", own.name, plain(own.help));
    for (const Option& option : joined(own.options, {{"--help", "", "List the options"}})) {
      text += fmt::format("{}|{}|{}|{}\n", own.name, option.name, choices_of(option),
                          plain(option.help));
    }
  }
  return text;
}

}  // namespace

std::vector<Option> program_flags() {
  return {{"--samples", "", "Print the folder of the sample data"},
          {"--generate", "man|bash|zsh|fish|options|views",
           "Print the man page, a shell's completions, or a page of the manual's reference"},
          {"--serve", "", "Work for the window whose launcher ran this"},
          {"--python", "SOCKETS", "Work for the Python package, which ran this"}};
}

std::string generate_reference(const std::string& kind, Subcommands subcommands) {
  parse_choice("--generate", kind, {"man", "bash", "zsh", "fish", "options", "views"});
  if (kind == "options") return options_page(subcommands);
  if (kind == "views") return view_options_page();
  const std::string frame = text_of(reference_files(), "packaging/reference/sounder." + kind);
  const std::string body =
      kind == "man" ? man_page(subcommands) : option_table(std::move(subcommands));
  return replaced(replaced(frame, "@VERSION@", SOUNDER_VERSION), "@OPTIONS@\n", body);
}

}  // namespace cli
}  // namespace sounder
