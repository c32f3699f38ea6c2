#pragma once

#include <cstdint>
#include <memory>
#include <saccade/image.hpp>
#include <vector>

namespace saccade::test {

/// Bytes in the memory of one backend.
class Storage {
 public:
  Storage(std::vector<std::uint8_t> bytes, Memory memory);
  [[nodiscard]] std::uint8_t* data() const { return data_.get(); }
  /// Waits for the device.
  [[nodiscard]] std::vector<std::uint8_t> read() const;

 private:
  std::shared_ptr<std::uint8_t> data_;
  std::size_t size_;
  Memory memory_;
};

}  // namespace saccade::test
