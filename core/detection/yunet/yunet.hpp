#pragma once

#include <memory>

#include "core/detection/network.hpp"

// YuNet (Wu, Peng and Yu, 2023), which finds faces.
namespace saccade::yunet {

inline constexpr std::string_view face = "face";

extern const nn::PublishedFile published_file;

[[nodiscard]] std::unique_ptr<detection::Network> make_network();

}  // namespace saccade::yunet
