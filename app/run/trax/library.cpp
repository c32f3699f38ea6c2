#include "run/trax/library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <saccade/errors.hpp>

#include "io/text.hpp"

namespace saccade::trax {
namespace {

constexpr const char* library_name = "libtrax.so";

/// The system's, and then those that pip has put beside the PATH.
std::vector<std::string> library_candidates() {
  std::vector<std::string> files{library_name};
  const char* path = std::getenv("PATH");
  for (const std::filesystem::path programs : split(path != nullptr ? path : "", ":")) {
    if (programs.is_relative()) continue;
    std::error_code unknown;
    for (const std::filesystem::path& python : std::filesystem::directory_iterator(programs / "../lib", unknown)) {
      if (!python.filename().string().starts_with("python3")) continue;
      for (const char* packages : {"site-packages", "dist-packages"})
        files.push_back(python / packages / "trax" / library_name);
    }
  }
  return files;
}

void* open_library() {
  const auto load = [](const char* file) { return dlopen(file, RTLD_NOW | RTLD_LOCAL); };
  if (const char* chosen = std::getenv("SACCADE_TRAX_LIBRARY"); chosen != nullptr && *chosen != 0) {
    if (void* handle = load(chosen)) return handle;
    throw InputError(fmt::format("cannot load SACCADE_TRAX_LIBRARY: {}", dlerror()));
  }
  for (const std::string& file : library_candidates()) {
    if (void* handle = load(file.c_str())) return handle;
  }
  throw InputError("cannot find libtrax.so; 'pip install vot-trax' brings it, and SACCADE_TRAX_LIBRARY may name it");
}

}  // namespace

Library::Library() : handle_(open_library()) {}

Library::Symbol Library::find(const char* name) const {
  if (void* address = dlsym(handle_, fmt::format("trax_{}", name).c_str())) return {address};
  throw InputError(
      fmt::format("the TraX library must be of version 4, which 'pip install vot-trax' brings: {}", dlerror()));
}

}  // namespace saccade::trax
