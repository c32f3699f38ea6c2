#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/nn/matrix.hpp"

namespace saccade::nn {

/// Where one tensor lies in a safetensors file.
struct StoredTensor {
  bool half = false;  ///< Otherwise it is float32.
  std::vector<int> shape;
  std::uint64_t offset = 0;  ///< From the end of the header.
  std::uint64_t bytes = 0;
};

#if defined(__aarch64__)
using StoredHalf = __fp16;  // GCC has no _Float16 in C++ for ARM before version 13.
#else
using StoredHalf = _Float16;
#endif

using TensorIndex = std::map<std::string, StoredTensor>;

/// Reads the JSON header of a safetensors file in which `data_bytes` follow it. Throws InputError, naming the fault.
[[nodiscard]] TensorIndex parse_tensor_index(std::string_view header, std::uint64_t data_bytes);

/// What tells a network's published file from any other.
struct PublishedFile {
  const char* title;      ///< The network's name in messages.
  std::uint64_t layout;   ///< The digest of the tensors' names and shapes, which a file in half precision has too.
  std::uint64_t bytes;    ///< A file of this size is taken for the published one,
  std::uint64_t content;  ///< and so must have this digest.
  /// For a file that is not in the safetensors format: finds the tensors in its bytes. Only the published file is then
  /// taken, and it is checked first.
  TensorIndex (*find_tensors)(std::string_view bytes) = nullptr;
};

/// A network's weights in a file. Tensors are read as they are asked for, by any thread.
class Weights {
 public:
  /// Throws InputError, naming the file, if it is unreadable, cut short, malformed or of another model.
  Weights(const std::filesystem::path& file, const PublishedFile& published);

  /// A checksum of the whole file.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }

  /// The tensor's first dimension gives the rows. Throws InputError if a number is not finite.
  [[nodiscard]] Matrix matrix(const std::string& name);

  /// NAME.weight and NAME.bias.
  [[nodiscard]] Affine affine(const std::string& name);

 private:
  void read_header(std::uint64_t size, const PublishedFile& published);
  [[noreturn]] void refuse(const std::string& cause) const;

  std::filesystem::path path_;
  std::mutex reading_;
  std::ifstream file_;
  std::uint64_t data_start_ = 0;
  std::uint64_t digest_ = 0;
  TensorIndex index_;
};

}  // namespace saccade::nn
