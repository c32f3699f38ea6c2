#pragma once

#include <gmock/gmock.h>

#include <span>

#include "support/clips.hpp"

namespace saccade::test {

struct CsvRow {
  std::int64_t frame = 0;
  double time_s = 0;
  int id = 0;
  Box box;
  float confidence = 0;
  std::string state;
};

/// The complete rows of a CSV track file, whose header it checks.
[[nodiscard]] std::vector<CsvRow> rows_of(const std::string& csv);

/// Within two pixels of the SlidingClip's target, and sure of it.
void expect_on_track(std::span<const CsvRow> rows);

/// That the program refused, with status 2 and one line that holds all of `parts`.
void expect_refusal(const Outcome& outcome, const Words& parts);

/// Runs `saccade track` in a folder of its own.
class TrackTest : public testing::Test {
 protected:
  [[nodiscard]] static Words command(const Words& arguments) { return Words{SACCADE_PROGRAM, "track"} + arguments; }

  Outcome track(const Words& arguments) const { return run(command(arguments), environment, folder.path()); }
  Outcome track(const std::string& arguments) const { return track(words(arguments)); }

  /// Through a shell, for its redirections and limits. "$@" in the script is the command.
  Outcome track_in_shell(const std::string& script, const std::string& arguments) const {
    return run(Words{"bash", "-c", script, "bash"} + command(words(arguments)), environment, folder.path());
  }

  [[nodiscard]] Process start(const std::string& arguments) const {
    return Process(command(words(arguments)), environment, folder.path());
  }

  /// The times of the frames that ffprobe can decode, however the file ends.
  [[nodiscard]] std::vector<double> frame_times(const std::string& name) const;

  ScratchFolder folder;
  Words environment;
};

/// Waits until `process` has written `count` more rows to standard output.
[[nodiscard]] bool more_rows_come(const Process& process, std::size_t count);
[[nodiscard]] bool comes_to_say(const Process& process, const std::string& text);

}  // namespace saccade::test
