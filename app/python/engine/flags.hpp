#pragma once

#include <nanobind/nanobind.h>

#include "core/message.hpp"
#include "options/command.hpp"

namespace saccade::python {

/// The options that keyword arguments stand for. Each flag is "--name=value", or "--name" for True.
template <class Options>
[[nodiscard]] Options parse_flags(const std::vector<nanobind::bytes>& flags,
                                  const std::function<void(const cli::Command&, Options&)>& declare) {
  const auto parse = [&](const std::vector<std::string>& arguments) {
    Options options;
    const cli::Request request = cli::parse_command_line(arguments, [&](const cli::Command& command) {
      declare(command, options);
      command.on_run([] { return 0; });
    });
    if (std::holds_alternative<std::string>(request)) throw InputError("help and version are for the program");
    return options;
  };
  std::vector<std::string> arguments;
  for (const nanobind::bytes& flag : flags) {
    const std::string& argument = arguments.emplace_back(flag.c_str(), flag.size());
    // Among the others, one that lacks its value would take the next flag for it.
    if (argument.find('=') != std::string::npos) continue;
    try {
      static_cast<void>(parse({argument}));
    } catch (const OptionError& error) {
      if (!std::holds_alternative<Option>(error.message.parts().front())) throw;
      throw OptionError(Option{argument}, " takes a value, such as a path or a name, not True");
    }
  }
  return parse(arguments);
}

}  // namespace saccade::python
