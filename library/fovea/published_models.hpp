#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace saccade {

/// A model's file on the Hugging Face Hub.
struct PublishedModel {
  const char* name;    ///< What `saccade model fetch` calls it.
  const char* role;    ///< What messages call it.
  const char* credit;  ///< Its title, its makers and its licence.
  const char* folder;
  const char* repository;
  const char* revision;
  const char* file;
  std::int64_t bytes;
  const char* sha256;

  /// Such as "156 MB".
  [[nodiscard]] std::string size_text() const {
    constexpr int thousand = 1000;
    const std::int64_t kilobytes = (bytes + thousand / 2) / thousand;
    if (kilobytes < thousand) return std::to_string(kilobytes) + " kB";
    return std::to_string((kilobytes + thousand / 2) / thousand) + " MB";
  }
};

inline constexpr PublishedModel fovea_model{
    .name = "fovea",
    .role = "the fovea's model",
    .credit = "SAM 2.1 Hiera-tiny, by Meta, under the Apache License 2.0",
    .folder = "sam2.1-hiera-tiny",
    .repository = "facebook/sam2.1-hiera-tiny",
    .revision = "de431c4043854a71d8101e17995dfe596bf101a5",
    .file = "model.safetensors",
    .bytes = 155'908'064,
    .sha256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
};

inline constexpr PublishedModel faces_model{
    .name = "faces",
    .role = "the model for faces",
    .credit = "YuNet, by Wu, Peng and Yu, under the MIT License",
    .folder = "yunet-2023mar",
    .repository = "opencv/face_detection_yunet",
    .revision = "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    .file = "face_detection_yunet_2023mar.onnx",
    .bytes = 232'589,
    .sha256 = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
};

inline constexpr PublishedModel objects_model{
    .name = "objects",
    .role = "the model for objects",
    .credit = "DETR with ResNet-50, by Meta, under the Apache License 2.0",
    .folder = "detr-resnet-50",
    .repository = "facebook/detr-resnet-50",
    .revision = "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    .file = "model.safetensors",
    .bytes = 166'587'896,
    .sha256 = "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
};

inline constexpr std::array published_models{&fovea_model, &faces_model, &objects_model};

}  // namespace saccade
