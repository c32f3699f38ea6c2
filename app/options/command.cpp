#include "options/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <saccade/errors.hpp>
#include <sstream>

#include "core/message.hpp"
#include "media/demo_source.hpp"
#include "options/typos.hpp"

namespace saccade::cli {
namespace {

/// CLI11's own conversions follow the locale, read 010 as octal and let -1 wrap round.
template <class Number>
Number parse_number(const std::string& text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error == std::errc() && stop == end && std::isfinite(static_cast<double>(number))) return number;
  throw InputError(fmt::format("'{}' is not a {}number in range", text, std::is_integral_v<Number> ? "whole " : ""));
}

CLI::callback_t callback(const std::string& names, Command::Parser parse) {
  return [name = names.substr(names.rfind(',') + 1), parse = std::move(parse)](const CLI::results_t& texts) {
    try {
      for (const std::string& text : texts) parse(text);
    } catch (const InputError& error) {
      throw OptionError(Option{name}, ": ", error.what());
    }
    return true;
  };
}

/// The first argument may be a source, so a mistyped command parses as one. A plain word that names nothing is taken
/// for a command if it is like one, or if `crowded` says that the real source found no place after it.
void refuse_unknown_command(const CLI::App& app, const std::string& word, bool crowded) {
  std::error_code unknown;
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) { return std::isalpha(c) != 0; });
  if (!plain || word == demo_source_name || std::filesystem::exists(word, unknown)) return;
  std::vector<std::string> commands;
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
  const std::string meant = likely_meant(word, commands);
  if (meant == word) return;
  if (!meant.empty())
    throw InputError(fmt::format("'{}' is neither a command nor a file; did you mean '{}'?", word, meant));
  if (crowded)
    throw InputError(fmt::format("'{}' is neither a command ({}) nor a file", word, fmt::join(commands, ", ")));
}

/// An unknown option leaves its value over too, so it is the one to blame.
[[noreturn]] void refuse_leftovers(const CLI::App& app, const std::string& first_argument) {
  std::vector<std::string> leftovers = app.remaining(true);
  std::erase(leftovers, "--");
  const auto option =
      std::ranges::find_if(leftovers, [](const std::string& word) { return word.size() > 1 && word.starts_with('-'); });
  refuse_unknown_command(app, first_argument, option != leftovers.begin());
  if (option == leftovers.end())
    throw InputError(fmt::format("unexpected '{}' (see --help)", fmt::join(leftovers, " ")));

  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  std::vector<std::string> names;
  for (const CLI::Option* known : command.get_options()) {
    for (const std::string& name : known->get_lnames()) names.push_back("--" + name);
  }
  const std::string typed = option->substr(0, option->find('='));
  const std::string meant = likely_meant(typed, names);
  if (meant == typed) throw InputError(fmt::format("'{}' belongs after '{}'", typed, command.get_name()));
  throw OptionError("unknown option '", Option{typed}, "'",
                    meant.empty() ? Message(SeeHelp{}) : Message("; did you mean '", Option{meant}, "'?"));
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& summary) const {
  return {*app_->add_subcommand(name, summary)->footer(""), *chosen_};
}

Command Command::group(const std::string& heading) const {
  Command grouped = *this;
  grouped.heading_ = heading;
  return grouped;
}

Command Command::leaving_out(std::vector<std::string> names) const {
  Command fewer = *this;
  fewer.left_out_ = std::move(names);
  return fewer;
}

void Command::examples(const std::string& text) const { app_->footer("Examples:\n" + text); }

void Command::on_run(Action action) const {
  // A subcommand's callback runs before the program's.
  app_->callback([chosen = chosen_, action = std::move(action)] {
    if (!*chosen) *chosen = action;
  });
}

void Command::flag(const std::string& names, bool& target, const std::string& help) const {
  flag(names, [&target] { target = true; }, help);
}

template <class T>
void Command::option(const std::string& names, const std::string& value, T& target, const std::string& help) const {
  const auto assign = [&target](const std::string& text) {
    if constexpr (std::is_arithmetic_v<T>) {
      target = parse_number<T>(text);
    } else {
      // Most likely an unset variable in a script, whose author would wait for the output in vain.
      if (std::is_same_v<T, std::filesystem::path> && text.empty()) throw InputError("the name is empty");
      target = text;
    }
  };
  parsed(names, value, assign, help);
}

using Text = const std::string&;
template void Command::option(Text, Text, std::string&, Text) const;
template void Command::option(Text, Text, std::filesystem::path&, Text) const;
template void Command::option(Text, Text, int&, Text) const;
template void Command::option(Text, Text, std::uint64_t&, Text) const;
template void Command::option(Text, Text, float&, Text) const;
template void Command::option(Text, Text, double&, Text) const;

void Command::flag(const std::string& names, std::function<void()> given, const std::string& help) const {
  if (std::ranges::count(left_out_, names) > 0) return;
  app_->add_flag_callback(names, std::move(given), help)->group(heading_);
}

void Command::parsed(const std::string& names, const std::string& value, Parser parse, const std::string& help) const {
  if (std::ranges::count(left_out_, names) > 0) return;
  app_->add_option(names, callback(names, std::move(parse)), help)->type_name(value)->group(heading_);
}

void Command::repeated(const std::string& names, const std::string& value, Parser parse,
                       const std::string& help) const {
  if (std::ranges::count(left_out_, names) > 0) return;
  CLI::Option* option = app_->add_option(names, callback(names, std::move(parse)), help);
  option->type_name(value)->group(heading_)->take_all();
  if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
  if (!option->get_positional()) option->trigger_on_parse();  // So that --box and --point keep their order.
}

void Command::one_of(const std::string& names, const std::vector<std::string>& words,
                     std::function<void(std::size_t)> choose, const std::string& help) const {
  const auto look_up = [words, choose = std::move(choose)](const std::string& text) {
    const auto found = std::ranges::find(words, text);
    if (found == words.end()) throw InputError(fmt::format("'{}' is not one of {}", text, fmt::join(words, ", ")));
    choose(found - words.begin());
  };
  parsed(names, fmt::format("{}", fmt::join(words, "|")), look_up, help);
}

Request parse_command_line(std::vector<std::string> arguments, const std::function<void(const Command&)>& declare) {
  CLI::App app("Saccade, a real-time visual tracker", "saccade");
  app.set_version_flag("--version", "saccade " SACCADE_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  Command::Action chosen;
  declare(Command(app, chosen));
  const std::string first_argument = arguments.empty() ? "" : arguments.front();
  refuse_unknown_command(app, first_argument, false);
  try {
    std::ranges::reverse(arguments);  // As CLI11 takes them.
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    return text.str();
  } catch (const CLI::ExtrasError&) {
    refuse_leftovers(app, first_argument);
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string text = error.what();  // CLI11 starts it with the option's name.
    const std::size_t name_end = std::min(text.find_first_of(": "), text.size());
    throw OptionError(Option{text.substr(0, name_end)}, text.substr(name_end), SeeHelp{});
  } catch (const CLI::ParseError& error) {
    throw OptionError(error.what(), SeeHelp{});
  }
  if (!chosen) throw InputError("this build has no window; use 'saccade track' (see --help)");
  return chosen;
}

}  // namespace saccade::cli
