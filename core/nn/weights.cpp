#include "core/nn/weights.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <saccade/errors.hpp>

namespace saccade::nn {
namespace {

constexpr std::uint64_t most_header_bytes = 1 << 20;
constexpr std::uint64_t most_numbers = 1 << 30;

/// FNV-1a, over words.
struct Digest {
  std::uint64_t value = 0xCBF29CE484222325;

  void add(std::uint64_t word) { value = (value ^ word) * 0x100000001B3; }
};

/// A checksum of the tensors' names and shapes.
std::uint64_t layout_digest(const TensorIndex& index) {
  Digest digest;
  for (const auto& [name, tensor] : index) {
    for (const unsigned char letter : name) digest.add(letter);
    for (const int extent : tensor.shape) digest.add(extent);
  }
  return digest.value;
}

/// It finds damage in a small part of the time that a cryptographic digest would add to every start.
std::uint64_t content_digest(std::istream& file) {
  Digest digest;
  std::vector<std::uint64_t> words(1 << 14);
  file.seekg(0);
  while (file.read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 8).gcount() > 0) {
    for (std::streamsize at = 0; at < file.gcount() / 8; ++at) digest.add(words[at]);
  }
  file.clear();
  return digest.value;
}

std::uint64_t whole_number(const nlohmann::json& json) {
  if (!json.is_number_unsigned()) throw InputError("its header has a size that is not a whole number");
  return json.get<std::uint64_t>();
}

StoredTensor parse_tensor(const nlohmann::json& json, std::uint64_t data_bytes) {
  const std::string type = json.at("dtype");
  if (type != "F32" && type != "F16") throw InputError("it holds numbers that are neither float32 nor float16");
  StoredTensor tensor{type == "F16", {}, whole_number(json.at("data_offsets").at(0)), 0};
  std::uint64_t numbers = 1;
  for (const nlohmann::json& entry : json.at("shape")) {
    const std::uint64_t extent = whole_number(entry);
    numbers *= extent;
    if (extent > most_numbers || numbers > most_numbers) throw InputError("it has too large a tensor");
    tensor.shape.push_back(static_cast<int>(extent));
  }
  tensor.bytes = numbers * (tensor.half ? 2 : 4);
  const std::uint64_t end = whole_number(json.at("data_offsets").at(1));
  if (end < tensor.offset || end - tensor.offset != tensor.bytes) throw InputError("a tensor does not fit its shape");
  if (end > data_bytes) throw InputError("it is cut short");
  return tensor;
}

}  // namespace

TensorIndex parse_tensor_index(std::string_view header, std::uint64_t data_bytes) try {
  const auto json = nlohmann::json::parse(header);
  if (!json.is_object()) throw InputError("it is not a safetensors file");
  TensorIndex index;
  for (const auto& [name, entry] : json.items()) {
    // A batch norm's count of its training steps is an integer, and of no use.
    if (name != "__metadata__" && !name.ends_with(".num_batches_tracked"))
      index[name] = parse_tensor(entry, data_bytes);
  }
  return index;
} catch (const nlohmann::json::exception&) {
  throw InputError("its header is malformed");
}

Weights::Weights(const std::filesystem::path& file, const PublishedFile& published) : path_(file) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(file, error);
  if (error) refuse(error.message());
  file_.open(file, std::ios::binary);
  if (!file_) refuse(std::strerror(errno));
  if (published.find_tensors == nullptr) {
    read_header(size, published);
  } else if (size != published.bytes) {
    refuse(std::string("it is not the published file of ") + published.title);
  }
  digest_ = content_digest(file_);
  if (size == published.bytes && digest_ != published.content) refuse("it is damaged");
  if (published.find_tensors == nullptr) return;
  std::string bytes(size, ' ');
  if (!file_.seekg(0).read(bytes.data(), std::ssize(bytes))) refuse("it is cut short");
  index_ = published.find_tensors(bytes);
}

void Weights::read_header(std::uint64_t size, const PublishedFile& published) {
  std::uint64_t header_bytes = 0;
  if (!file_.read(reinterpret_cast<char*>(&header_bytes), sizeof(header_bytes))) refuse("it is cut short");
  if (header_bytes > most_header_bytes) refuse("it is not a safetensors file");
  std::string header(header_bytes, ' ');
  if (!file_.read(header.data(), std::ssize(header))) refuse("it is cut short");
  data_start_ = sizeof(header_bytes) + header_bytes;
  try {
    index_ = parse_tensor_index(header, size - data_start_);
  } catch (const InputError& fault) {
    refuse(fault.what());
  }
  if (layout_digest(index_) != published.layout)
    refuse(std::string("it holds another network than ") + published.title);
}

Matrix Weights::matrix(const std::string& name) {
  const StoredTensor& stored = index_.at(name);
  const int count = static_cast<int>(stored.bytes / (stored.half ? 2 : 4));
  const int rows = stored.shape.size() > 1 ? stored.shape[0] : 1;
  Matrix result(rows, count / rows);
  std::vector<StoredHalf> halves(stored.half ? count : 0);
  char* bytes = stored.half ? reinterpret_cast<char*>(halves.data()) : reinterpret_cast<char*>(result.values.data());
  if (const std::scoped_lock lock(reading_); !file_.seekg(static_cast<std::streamoff>(data_start_ + stored.offset))
                                                  .read(bytes, static_cast<std::streamsize>(stored.bytes)))
    refuse("it is cut short");
  std::ranges::copy(halves, result.values.begin());
  if (std::ranges::count_if(result.values, [](float value) { return !std::isfinite(value); }) > 0) {
    refuse("it is damaged: " + name + " is not finite");
  }
  return result;
}

Affine Weights::affine(const std::string& name) { return {matrix(name + ".weight"), matrix(name + ".bias")}; }

void Weights::refuse(const std::string& cause) const {
  throw InputError("cannot use the model " + path_.string() + ": " + cause);
}

}  // namespace saccade::nn
