#include "common/plugin.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <saccade/errors.hpp>

namespace saccade {

void* plugin_symbol(const std::string& name, const char* symbol) {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::string file = "saccade-" + name + ".so";
  const auto path =
      std::filesystem::exists(folder / file) ? folder / file : folder.parent_path() / "lib/saccade" / file;
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) throw Error(fmt::format("cannot load {}, a part of Saccade: {}", file, dlerror()));
  return address;
}

}  // namespace saccade
