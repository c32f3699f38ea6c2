#include "io/plugin.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <filesystem>
#include <saccade/errors.hpp>

namespace saccade {
namespace {

/// The file that holds this code: the program, which the loader leaves nameless, or Python's module.
std::filesystem::path own_file() {
  Dl_info unused;
  link_map* holder = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &unused, reinterpret_cast<void**>(&holder), RTLD_DL_LINKMAP);
  if (holder != nullptr && *holder->l_name != 0) return holder->l_name;
  return std::filesystem::read_symlink("/proc/self/exe");
}

}  // namespace

std::filesystem::path own_part(const std::string& file) {
  const std::filesystem::path folder = own_file().parent_path();
  return std::filesystem::exists(folder / file) ? folder / file : folder.parent_path() / "lib/saccade" / file;
}

void* plugin_symbol(const std::string& name, const char* symbol) {
  const std::string file = "saccade-" + name + ".so";
  void* library = dlopen(own_part(file).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) throw Error(fmt::format("cannot load {}, a part of Saccade: {}", file, dlerror()));
  return address;
}

}  // namespace saccade
