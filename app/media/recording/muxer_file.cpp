#include "media/recording/muxer_file.hpp"

namespace saccade::av {

template <class Work>
std::int64_t MuxerFile::guarded(void* self, const Work& work) {
  auto& file = *static_cast<MuxerFile*>(self);
  try {
    return work(file.file_);
  } catch (...) {
    if (!file.failure_) file.failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

MuxerFile::MuxerFile(const std::filesystem::path& path, const MayReplace& may_replace) : file_(path, {may_replace}) {
  // The bytes are const from FFmpeg 7 on.
  const auto write = [](void* self, auto* bytes, int count) {
    return static_cast<int>(guarded(self, [&](OutputFile& file) {
      file.write({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)});
      return count;
    }));
  };
  const auto seek = [](void* self, std::int64_t offset, int whence) -> std::int64_t {
    if ((whence & AVSEEK_SIZE) != 0) return AVERROR(ENOSYS);
    return guarded(self, [&](OutputFile& file) { return file.seek(offset, whence & ~AVSEEK_FORCE); });
  };
  constexpr int buffer_bytes = 1 << 18;
  Owned<void, av_free> buffer(allocated(av_malloc(buffer_bytes)));
  io_ = allocated(avio_alloc_context(static_cast<unsigned char*>(buffer.get()), buffer_bytes, 1, this, nullptr, write,
                                     file_.is_file() ? +seek : nullptr));
  std::ignore = buffer.release();
}

MuxerFile::~MuxerFile() {
  av_free(io_->buffer);
  avio_context_free(&io_);
}

void MuxerFile::check() const {
  if (failure_) std::rethrow_exception(failure_);
}

void MuxerFile::close() {
  avio_flush(io_);
  check();
  file_.close();
}

}  // namespace saccade::av
