#include "media/image_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <saccade/errors.hpp>
#include <vector>

#include "common/file_names.hpp"
#include "media/libav/normaliser.hpp"
#include "media/libav/video_decoder.hpp"
#include "media/numbered_source.hpp"

namespace saccade {
namespace {

constexpr double default_fps = 30;

std::vector<std::string> image_names(const std::string& folder) {
  std::error_code fault;
  const std::filesystem::directory_iterator entries(folder, fault);
  if (fault) throw InputError(fault.message());
  std::vector<std::string> names;
  for (const auto& entry : entries) {
    std::string name = entry.path().filename();
    if (is_image_name(name) && entry.is_regular_file(fault)) names.push_back(std::move(name));
  }
  if (names.empty()) throw InputError("the folder holds no images");
  std::ranges::sort(names, natural_less);
  return names;
}

class ImageFolder final : public NumberedSource {
 public:
  ImageFolder(const std::string& folder, const SourceOptions& options)
      : folder_(std::filesystem::absolute(folder)),
        names_(image_names(folder)),
        unreadable_(names_.size()),
        warn_(options.warn),
        normaliser_(options, folder) {
    describe(folder, "images", load(0).image, options.fps > 0 ? options.fps : default_fps, std::ssize(names_));
  }

 private:
  Frame load(std::int64_t index) {
    try {
      av::Demuxer demuxer(av::file_url(folder_ / names_[index]), av::Demuxer::Content::still);
      av::VideoDecoder decoder(demuxer.stream(), {.threads = 1});
      const av::RawFrame picture = decoder.next(demuxer);
      if (!picture) throw InputError("it is damaged, or larger than the limit");
      return normaliser_(*picture, av::orientation_of(demuxer.stream(), *picture));
    } catch (const InputError& error) {
      throw InputError(fmt::format("cannot read {}: {}", names_[index], error.what()));
    }
  }

  /// A bad image keeps its place, so that the later ones keep their numbers.
  Frame picture(std::int64_t index) override {
    for (; index > 0; --index) {
      try {
        if (!unreadable_[index]) return load(index);
      } catch (const InputError& error) {
        unreadable_[index] = true;
        warn_(fmt::format("{}; frame {} repeats the one before", error.what(), index));
      }
    }
    return load(0);
  }

  std::filesystem::path folder_;
  std::vector<std::string> names_;
  std::vector<bool> unreadable_;
  Warn warn_;
  av::Normaliser normaliser_;
};

}  // namespace

std::unique_ptr<Source> open_image_folder(const std::string& folder, const SourceOptions& options) {
  return std::make_unique<ImageFolder>(folder, options);
}

}  // namespace saccade
