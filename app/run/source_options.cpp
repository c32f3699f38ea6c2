#include "run/source_options.hpp"

#include <saccade/errors.hpp>

namespace saccade {

SourceOptions suited_to(Backend backend, int threads, SourceOptions options) {
  options.pinned = backend == Backend::cuda;
  options.threads = threads;
  if (options.decoder == Decoder::nvdec && !options.pinned)
    throw OptionError(Option{"--decoder", "nvdec"}, " needs the CUDA backend");
  return options;
}

}  // namespace saccade
