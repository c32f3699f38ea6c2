#pragma once

#include <limits>
#include <map>

#include "eval/clips.hpp"

namespace saccade::eval {

/// Ground truth that was found, before it is read.
struct Annotation {
  const Layout* layout = nullptr;
  std::filesystem::path truth;
  std::map<std::string, std::string> variables;  ///< By their names in the layout, with the braces.
  std::string clip_name;
  std::filesystem::path named_after;  ///< The file or folder that gave the name.

  /// The paths that a field of the layout stands for.
  [[nodiscard]] std::vector<std::filesystem::path> paths(std::string_view patterns) const;

  /// Its video, the folder of that or of its images, or else where that should be.
  [[nodiscard]] std::filesystem::path frames() const;
  /// For open_source. Throws InputError.
  [[nodiscard]] std::filesystem::path source() const;
};

/// Empty unless a file or a folder, given by its absolute path, is ground truth in some layout.
[[nodiscard]] std::optional<Annotation> recognise(const std::filesystem::path& path);

/// All in and below the folders, under names that differ. Throws InputError if a folder is missing or has none.
[[nodiscard]] std::vector<Annotation> find_annotations(std::span<const std::filesystem::path> folders);

/// A clip for each of its targets, or else one that names the problem. A `source` stands in for the layout's.
[[nodiscard]] std::vector<AnnotatedClip> load_clips(const Annotation& annotation, const std::string& source = {});

/// Of a file of lines, in the annotation's convention. Throws InputError, naming the file.
[[nodiscard]] GroundTruth read_truth_lines(const Annotation& annotation, const std::filesystem::path& file);

/// Throws InputError, naming the file.
[[nodiscard]] std::vector<MotRow> read_mot_rows(const std::filesystem::path& file, MotFile kind);

/// In order of name, without hidden ones.
[[nodiscard]] std::vector<std::filesystem::directory_entry> entries_of(const std::filesystem::path& folder);

/// The names of up to `most` images, in the order of frames. Empty if it is no folder.
[[nodiscard]] std::vector<std::string> images_in(const std::filesystem::path& folder,
                                                 std::size_t most = std::numeric_limits<std::size_t>::max());

}  // namespace saccade::eval
