#include "io/scratch_folder.hpp"

#include <cstdlib>
#include <saccade/errors.hpp>

namespace saccade {

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "saccade-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot create " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace saccade
