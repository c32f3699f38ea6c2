#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace saccade::cli {

/// The program or one of its subcommands, while the command line is being declared. It keeps CLI11, which is slow to
/// compile, in one file. `names` is "--out" or "-o,--out", or has no dashes for a positional argument; `value` names
/// the value in the help. Bound variables must last until parse_command_line returns.
class Command {
 public:
  using Action = std::function<int()>;
  using Parser = std::function<void(const std::string&)>;

  Command(CLI::App& app, Action& chosen) : app_(&app), chosen_(&chosen) {}

  [[nodiscard]] Command subcommand(const std::string& name, const std::string& summary) const;

  /// Options declared through the result stand under this heading in the help.
  [[nodiscard]] Command group(const std::string& heading) const;

  /// Options of these `names` are not declared through the result, so a command can borrow the rest of another's.
  [[nodiscard]] Command leaving_out(std::vector<std::string> names) const;

  /// Text for the end of the help.
  void examples(const std::string& text) const;

  /// What to do if this is the command that was typed. It returns the exit status, or throws.
  void on_run(Action action) const;

  void flag(const std::string& names, bool& target, const std::string& help) const;
  void flag(const std::string& names, std::function<void()> given, const std::string& help) const;

  /// T is std::string, std::filesystem::path, int, std::uint64_t, float or double.
  template <class T>
  void option(const std::string& names, const std::string& value, T& target, const std::string& help) const;

  /// `parse` throws InputError on a bad value.
  void parsed(const std::string& names, const std::string& value, Parser parse, const std::string& help) const;

  /// Like parsed(), for an option that may be given many times.
  void repeated(const std::string& names, const std::string& value, Parser parse, const std::string& help) const;

  template <class T>
  void choice(const std::string& names, T& target, const std::vector<std::pair<std::string, T>>& choices,
              const std::string& help) const {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& [word, meaning] : choices) words.push_back(word);
    one_of(names, words, [&target, choices](std::size_t index) { target = choices[index].second; }, help);
  }

 private:
  void one_of(const std::string& names, const std::vector<std::string>& words, std::function<void(std::size_t)> choose,
              const std::string& help) const;

  CLI::App* app_;
  Action* chosen_;
  std::string heading_ = "Options";
  std::vector<std::string> left_out_;
};

/// The action of the command that was typed, or the text that --help or --version asks for.
using Request = std::variant<Command::Action, std::string>;

/// Lets `declare` describe the program, and parses the arguments that follow its name. Throws InputError.
[[nodiscard]] Request parse_command_line(std::vector<std::string> arguments,
                                         const std::function<void(const Command&)>& declare);

}  // namespace saccade::cli
