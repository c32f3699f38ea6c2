#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <saccade/primitives.hpp>
#include <vector>

#include "core/primitives/grid.hpp"
#include "support/backends.hpp"
#include "support/storage.hpp"

namespace saccade::test {

/// Packed rows on the host: the form of every input, result and oracle.
template <class T>
struct Table {
  int width = 0;
  int height = 0;
  std::vector<T> values;

  Table(int columns, int rows, T value = {})
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows, value) {}

  [[nodiscard]] T& at(int x, int y) { return values[y * width + x]; }
  [[nodiscard]] const T& at(int x, int y) const { return values[y * width + x]; }
};

template <class T>
[[nodiscard]] testing::AssertionResult same(const Table<T>& actual, const Table<T>& expected) {
  const auto [found, wanted] = std::ranges::mismatch(actual.values, expected.values);
  if (found == actual.values.end() && wanted == expected.values.end()) return testing::AssertionSuccess();
  const auto index = found - actual.values.begin();
  return testing::AssertionFailure() << "at " << index % actual.width << "," << index / actual.width << " there is "
                                     << testing::PrintToString(*found) << ", not " << testing::PrintToString(*wanted);
}

using Picture = Table<std::uint8_t>;

/// Random samples from 0 to `most`.
[[nodiscard]] Picture noise(int width, int height, unsigned seed, int most = 255);
[[nodiscard]] Picture cut(const Picture& picture, const Rectangle& part);
void paste(const Picture& part, int left, int top, Picture& picture);
/// A sample of the nearest pixel.
[[nodiscard]] int nearest(const Picture& picture, int channels, int x, int y, int channel);

/// `tight` has no spare byte, so that a sanitizer sees any stray read. The others have guards round every row.
enum class Layout { tight, aligned, odd };
inline constexpr std::array layouts{Layout::tight, Layout::aligned, Layout::odd};

/// A table in the memory of one backend.
template <class T>
class Placed {
 public:
  Placed(const Table<T>& table, Layout layout, Memory memory)
      : margin_(margin_of(layout)),
        grid_{nullptr, table.width, table.height, pitch_of(table.width, layout), memory},
        storage_(lay_out(table), memory) {
    grid_.data = reinterpret_cast<T*>(storage_.data() + margin_);
  }

  [[nodiscard]] const Grid<T>& grid() const { return grid_; }
  [[nodiscard]] std::span<T> first_row() const { return {grid_.data, static_cast<std::size_t>(grid_.width)}; }

  [[nodiscard]] Image image(int channels = 1) const {
    return {.width = grid_.width / channels,
            .height = grid_.height,
            .format = channels == 1 ? PixelFormat::grey : PixelFormat::bgr,
            .planes = {{{grid_.data, grid_.pitch}}},
            .memory = grid_.memory};
  }

  /// Also fails the test if a guard has changed.
  [[nodiscard]] Table<T> read() const {
    const std::vector<std::uint8_t> bytes = storage_.read();
    Table<T> table(grid_.width, grid_.height);
    for (int y = 0; y < table.height; ++y) {
      std::memcpy(&table.at(0, y), &bytes[margin_ + y * grid_.pitch], table.width * sizeof(T));
    }
    EXPECT_TRUE(bytes == lay_out(table)) << "a byte outside the grid was written";
    return table;
  }

 private:
  static constexpr std::uint8_t guard = 0xA5;

  static std::size_t margin_of(Layout layout) {
    return layout == Layout::tight ? 0 : 4096 + (layout == Layout::odd ? sizeof(T) : 0);
  }

  static std::ptrdiff_t pitch_of(int width, Layout layout) {
    if (layout == Layout::aligned) width = (width / 64 + 1) * 64;
    if (layout == Layout::odd) width = (width + 2) | 1;
    return static_cast<std::ptrdiff_t>(width * sizeof(T));
  }

  [[nodiscard]] std::vector<std::uint8_t> lay_out(const Table<T>& table) const {
    std::vector<std::uint8_t> bytes(2 * margin_ + table.height * grid_.pitch, guard);
    for (int y = 0; y < table.height; ++y) {
      std::memcpy(&bytes[margin_ + y * grid_.pitch], &table.at(0, y), table.width * sizeof(T));
    }
    return bytes;
  }

  std::size_t margin_;
  Grid<T> grid_;
  Storage storage_;
};

class PrimitivesTest : public BackendTest {
 protected:
  void SetUp() override;

  template <class T>
  [[nodiscard]] Placed<T> place(const Table<T>& table, Layout layout = Layout::odd) const {
    return {table, layout, GetParam() == Backend::cuda ? Memory::device : Memory::host};
  }

  /// Room for a result, filled with a value that shows where nothing was written.
  template <class T>
  [[nodiscard]] Placed<T> room(int width, int height, Layout layout = Layout::odd) const {
    std::array<std::uint8_t, sizeof(T)> poison{};
    poison.fill(0xCD);
    return place(Table<T>(width, height, std::bit_cast<T>(poison)), layout);
  }

  /// On the GPU, a stream that does not wait for the default one.
  [[nodiscard]] Stream stream() const { return {stream_.get()}; }

  Primitives primitives{3};

 private:
  std::shared_ptr<void> stream_;
};

}  // namespace saccade::test
