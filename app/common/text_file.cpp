#include "common/text_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <memory>
#include <saccade/errors.hpp>

namespace saccade {
namespace {

/// The name that iconv has for the text's kind of UTF-16, or null. Without a mark, an ASCII first letter tells.
const char* utf16_encoding(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return nullptr;
}

std::string to_utf8(std::string bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) throw Error("this system cannot decode UTF-16");
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text(2 * bytes.size(), '\0');
  char *from = bytes.data(), *to = text.data();
  std::size_t unread = bytes.size(), room = text.size();
  iconv(converter.get(), &from, &unread, &to, &room);
  if (unread != 0) throw InputError("it is neither UTF-8 nor UTF-16 text");
  text.resize(text.size() - room);
  return text;
}

/// Otherwise a power cut could leave the new name on an empty file.
bool reach_disk(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool synced = ::fsync(descriptor) == 0 || errno == EINVAL;
  return ::close(descriptor) == 0 && synced;
}

}  // namespace

std::string normalised_text(std::string_view bytes) {
  const char* encoding = utf16_encoding(bytes);
  const std::string decoded = encoding != nullptr ? to_utf8(std::string(bytes), encoding) : "";
  if (encoding != nullptr) bytes = decoded;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  std::string text;
  text.reserve(bytes.size());
  char previous = 0;
  for (const char letter : bytes) {
    if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return text;
}

std::string read_text_file(const std::filesystem::path& path, int max_mebibytes) {
  try {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw InputError(error.message());
    if (size > std::uintmax_t{1024} * 1024 * max_mebibytes) {
      throw InputError(fmt::format("it is over the limit of {} MiB", max_mebibytes));
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
      throw InputError(std::strerror(errno));
    }
    return normalised_text(bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

void replace_file(const std::filesystem::path& path, std::string_view contents) {
  const std::filesystem::path draft = fmt::format("{}.{}.part", path.string(), gettid());
  std::ofstream file(draft, std::ios::binary);
  file.write(contents.data(), std::ssize(contents));
  file.close();
  if (file && reach_disk(draft) && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  std::remove(draft.c_str());
  throw Error(fmt::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace saccade
