#include "io/output_claim.hpp"

#include <fcntl.h>

#include <random>

#include "io/outputs.hpp"
#include "io/text.hpp"

// A lock on the file itself would be left behind each time that the file is replaced. So the lock is on its folder: the
// name stands for a range of bytes there, and each run that claims it locks a byte of its own in that range.
namespace saccade {
namespace {

constexpr off_t bytes_per_name = off_t{1} << 22;
constexpr std::uint64_t name_ranges = std::uint64_t{1} << 40;

/// Not the process id, which runs in different containers may share.
off_t byte_of_this_run() {
  static const off_t byte = 1 + std::random_device()() % (bytes_per_name - 2);
  return byte;
}

bool is_locked(const Descriptor& folder, off_t first, off_t end) {
  struct flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = end - first, .l_pid = 0};
  return fcntl(folder.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

}  // namespace

OutputClaim::OutputClaim(std::span<const std::filesystem::path> outputs) {
  for (const std::filesystem::path& output : outputs) {
    if (!share(output)) refuse_output(output, "another run is writing it");
  }
}

bool OutputClaim::share(const std::filesystem::path& output) {
  if (std::error_code unknown; output.empty() || std::filesystem::is_other(output, unknown)) return true;
  const std::filesystem::path place = destination(output);
  const Descriptor& folder = locks_.emplace_back(open(place.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const off_t first = static_cast<off_t>(fnv_hash(place.filename().native()) % name_ranges) * bytes_per_name;
  const off_t own = first + byte_of_this_run();
  struct flock lock{.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = own, .l_len = 1, .l_pid = 0};
  // Where there are no locks, writing must still work.
  if (fcntl(folder.get(), F_OFD_SETLK, &lock) != 0) return true;
  return !is_locked(folder, first, own) && !is_locked(folder, own + 1, first + bytes_per_name);
}

}  // namespace saccade
