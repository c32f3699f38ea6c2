#pragma once

#include "core/cpu/thread_pool.hpp"
#include "core/tracking/frame/pyramid.hpp"

namespace saccade::cpu {

/// Fills a pyramid that has the image's size.
void build_pyramid(const Image& image, const tracking::Pyramid& pyramid, ThreadPool& pool);

}  // namespace saccade::cpu
