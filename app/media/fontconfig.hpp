#pragma once

namespace saccade {

/// Makes Fontconfig's current configuration, once. The bundle and the wheel have their own, with their font in it,
/// unless FONTCONFIG_FILE names another. Elsewhere it is the system's.
void start_fontconfig();

}  // namespace saccade
