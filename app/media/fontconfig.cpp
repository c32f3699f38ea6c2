#include "media/fontconfig.hpp"

#include <fontconfig/fontconfig.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <mutex>
#include <system_error>

#include "io/plugin.hpp"

namespace saccade {

void start_fontconfig() {
  static std::once_flag started;
  std::call_once(started, [] {
    // Not by setting the variable, which would reach Python's other packages and the programs that it starts.
    const std::filesystem::path own = own_part("fonts.conf");
    if (std::error_code unknown; std::getenv("FONTCONFIG_FILE") == nullptr && std::filesystem::exists(own, unknown)) {
      const std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> config(FcConfigCreate(), FcConfigDestroy);
      if (FcConfigParseAndLoad(config.get(), reinterpret_cast<const FcChar8*>(own.c_str()), FcTrue) == FcTrue) {
        FcConfigSetCurrent(config.get());
      }
    }
    FcInit();  // newer versions print a warning if they have to start by themselves
  });
}

}  // namespace saccade
