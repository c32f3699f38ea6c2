#include "run/download/download.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <memory>
#include <saccade/errors.hpp>
#include <utility>
#include <vector>

extern "C" {
#include <libavutil/hash.h>
}

#include "fovea/network_detector.hpp"
#include "io/text.hpp"
#include "run/download/requester.hpp"

namespace saccade {
namespace {

namespace fs = std::filesystem;

bool is_complete(const PublishedFile& pinned, const fs::path& path) {
  if (std::error_code missing; std::cmp_not_equal(fs::file_size(path, missing), pinned.bytes)) return false;
  AVHashContext* made = nullptr;
  if (av_hash_alloc(&made, "SHA256") < 0) throw std::bad_alloc();
  const std::unique_ptr<AVHashContext, void (*)(AVHashContext*)> hash(made,
                                                                      [](AVHashContext* one) { av_hash_freep(&one); });
  av_hash_init(made);
  std::ifstream file(path, std::ios::binary);
  for (std::vector<char> block(1 << 20); file.read(block.data(), std::ssize(block)).gcount() > 0;) {
    av_hash_update(made, reinterpret_cast<const std::uint8_t*>(block.data()), file.gcount());
  }
  std::array<char, 2 * AV_HASH_MAX_SIZE + 1> digest{};
  av_hash_final_hex(made, reinterpret_cast<std::uint8_t*>(digest.data()), digest.size());
  return digest.data() == pinned.sha256;
}

/// A download's bytes so far. It is locked, so that two programs do not mix theirs.
class PartFile {
 public:
  explicit PartFile(fs::path path) : path_(std::move(path)), file_(std::fopen(path_.c_str(), "abe"), std::fclose) {
    if (!file_) throw InputError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
    if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw Error(fmt::format("another program is downloading to {}", path_.string()));
    }
    std::setvbuf(file_.get(), nullptr, _IONBF, 0);
  }

  [[nodiscard]] const fs::path& path() const { return path_; }
  [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(fs::file_size(path_)); }
  [[nodiscard]] std::FILE* stream() const { return file_.get(); }
  void cut_to(std::int64_t bytes) const { fs::resize_file(path_, bytes); }
  [[noreturn]] void refuse_writing() const {
    throw Error(fmt::format("cannot write {}: the disk may be full", path_.string()));
  }

 private:
  fs::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Appends what the part lacks. False, with nothing done, if the server cannot resume.
bool transfer(const PublishedFile& pinned, Requester& server, const PartFile& part, const DownloadProgress& progress) {
  const std::int64_t start = part.size();
  bool too_long = false;
  const std::function<bool(std::int64_t)> goes_on = [&](std::int64_t received) {
    too_long = start + received > pinned.bytes;
    return !too_long && progress(start + received, pinned.bytes);
  };
  const TransferResult result = server.get(start, part.stream(), goes_on);
  using enum TransferResult::Status;
  if (result.status == done || too_long) return true;
  if (result.status == cannot_resume) return false;
  if (result.status == cannot_write) part.refuse_writing();
  const char* resumes = part.size() > 0 ? "; fetching again goes on from there" : "";
  if (result.status == stopped) throw Error(fmt::format("the download was stopped{}", resumes));
  if (part.size() == 0) fs::remove(part.path());
  throw Error(fmt::format("cannot download {}: {}{}", pinned.url, result.cause, resumes));
}

void keep_as(const PartFile& part, const fs::path& path) {
  if (fsync(fileno(part.stream())) != 0 || std::rename(part.path().c_str(), path.c_str()) != 0) {
    throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  }
}

/// Fills the part from a sound copy on this machine, if there is one. A link would break when its owner clears it out.
bool take_copy(const PublishedFile& file, const PartFile& part) {
  const auto copy = std::ranges::find_if(file.copies, [&](const fs::path& path) { return is_complete(file, path); });
  if (copy == file.copies.end()) return false;
  std::ofstream(part.path(), std::ios::binary) << std::ifstream(*copy, std::ios::binary).rdbuf();
  if (!is_complete(file, part.path())) part.refuse_writing();
  return true;
}

/// Into an empty part.
void download_whole(const PublishedFile& file, Requester& server, const PartFile& part,
                    const DownloadProgress& progress) {
  if (transfer(file, server, part, progress) && is_complete(file, part.path())) return;
  fs::remove(part.path());
  throw Error(fmt::format("{} is not the published file: its SHA-256 differs", file.url));
}

/// True if that makes the part whole. Otherwise it keeps the earlier bytes, unless they have proved to be damaged.
bool resume(const PublishedFile& file, Requester& server, const PartFile& part, const DownloadProgress& progress) {
  const std::int64_t earlier = part.size();
  if ((earlier >= file.bytes || transfer(file, server, part, progress)) && is_complete(file, part.path())) return true;
  // A reply of any other length than the missing one is to blame itself: it may be a page that asks to log in.
  part.cut_to(part.size() == file.bytes || earlier > file.bytes ? 0 : earlier);
  return false;
}

}  // namespace

bool download(const PublishedFile& file, const fs::path& path, const DownloadProgress& progress, const Warn& inform) {
  if (is_complete(file, path)) return false;
  const PartFile part(path.string() + ".part");
  Requester server(file, inform);
  if (take_copy(file, part) || (part.size() > 0 && resume(file, server, part, progress))) {
    keep_as(part, path);
  } else if (part.size() == 0) {
    download_whole(file, server, part, progress);
    keep_as(part, path);
  } else {
    // The server does not resume. What is there stays until a second part has proved to be the file.
    const PartFile second(path.string() + ".part2");
    second.cut_to(0);
    try {
      download_whole(file, server, second, progress);
    } catch (const Error&) {
      fs::remove(second.path());
      throw;
    }
    keep_as(second, path);
    fs::remove(part.path());
  }
  return true;
}

bool fetch_model(const PublishedModel& model, const ModelLocation& location, const DownloadProgress& progress,
                 const Warn& inform) {
  const fs::path folder = location.folder(model);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  return download(on_the_hub({model.repository, model.revision, model.file, model.bytes, model.sha256}),
                  location.file(model), progress, inform);
}

bool fetch_models_for(std::span<const std::string> classes, const ModelLocation& location,
                      const DownloadProgress& progress, const Warn& inform) {
  bool fetched = false;
  for (const PublishedModel* model : models_for(classes)) fetched |= fetch_model(*model, location, progress, inform);
  return fetched;
}

const PublishedModel& model_called(std::string_view name) {
  std::vector<std::string_view> names;
  for (const PublishedModel* model : published_models) {
    if (name == names.emplace_back(model->name)) return *model;
  }
  throw InputError(fmt::format("there is no model '{}'; the models are {}", printable(name), fmt::join(names, ", ")));
}

}  // namespace saccade
