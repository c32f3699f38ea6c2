#include "cli/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <saccade/errors.hpp>
#include <sstream>

#include "cli/terminal.hpp"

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
      throw InputError(name + ": " + error.what());
    }
    return true;
  };
}

int parse_and_run(int argc, const char* const* argv, const std::function<void(const Command&)>& declare) {
  CLI::App app("Saccade, a real-time visual tracker", "saccade");
  app.set_version_flag("--version", "saccade " SACCADE_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  Command::Action chosen;
  declare(Command(app, chosen));
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print_output(text.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + " (see --help)");
  }
  if (!chosen) throw InputError("this build has no window; use 'saccade track' (see --help)");
  return chosen();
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

void Command::examples(const std::string& text) const { app_->footer("Examples:\n" + text); }

void Command::on_run(Action action) const {
  // A subcommand's callback runs before the program's.
  app_->callback([chosen = chosen_, action = std::move(action)] {
    if (!*chosen) *chosen = action;
  });
}

void Command::flag(const std::string& names, bool& target, const std::string& help) const {
  app_->add_flag_callback(names, [&target] { target = true; }, help)->group(heading_);
}

template <class T>
void Command::option(const std::string& names, const std::string& value, T& target, const std::string& help) const {
  const auto assign = [&target](const std::string& text) {
    if constexpr (std::is_arithmetic_v<T>) {
      target = parse_number<T>(text);
    } else {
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

void Command::parsed(const std::string& names, const std::string& value, Parser parse, const std::string& help) const {
  app_->add_option(names, callback(names, std::move(parse)), help)->type_name(value)->group(heading_);
}

void Command::repeated(const std::string& names, const std::string& value, Parser parse,
                       const std::string& help) const {
  CLI::Option* option = app_->add_option(names, callback(names, std::move(parse)), help);
  option->type_name(value)->group(heading_)->take_all();
  if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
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

int run_command_line(int argc, const char* const* argv, const std::function<void(const Command&)>& declare) {
  // A closed pipe and a limit on file size become failed writes, so that the other outputs are still completed.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return parse_and_run(argc, argv, declare);
  } catch (const InputError& error) {
    print_message(error.what());
    return bad_input;
  } catch (const std::bad_alloc&) {
    print_message("out of memory");
  } catch (const std::exception& error) {
    print_message(error.what());
  }
  return failure;
}

}  // namespace saccade::cli
