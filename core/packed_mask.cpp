#include "core/packed_mask.hpp"

#include <algorithm>
#include <saccade/errors.hpp>
#include <saccade/image.hpp>
#include <utility>

namespace saccade {
namespace {

/// A digit holds five bits, the low ones first. Those of the second half say that more follow.
constexpr std::string_view mask_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// How a run's row follows the one before. A jump comes with the number of rows that it leaves out.
enum RowStep : std::uint8_t { same_row, next_row, jump, row_steps };

int folded(int value) { return value >= 0 ? 2 * value : -2 * value - 1; }
int unfolded(int value) { return value % 2 == 0 ? value / 2 : -(value + 1) / 2; }

void append_digits(std::string& text, int value) {
  for (; value >= 32; value /= 32) text += mask_digits[32 + value % 32];
  text += mask_digits[value];
}

int take_digits(std::string_view& text) {
  int value = 0;
  for (int shift = 0; shift < 20 && !text.empty(); shift += 5) {
    const std::size_t digit = mask_digits.find(text.front());
    text.remove_prefix(1);
    if (digit == std::string_view::npos) break;
    value |= static_cast<int>(digit % 32) << shift;
    if (digit < 32) return value;
  }
  throw InputError("its mask is malformed");
}

/// A run is coded by how it differs from the one that is as far along the last row, or else from the one before it.
class RunPredictor {
 public:
  Mask::Run predict(const Mask& mask, std::size_t index, bool new_row) {
    if (new_row) above_ = std::exchange(row_, index);
    const std::size_t twin = above_ + index - row_;
    return index == 0 ? Mask::Run{} : mask.runs[twin < row_ ? twin : index - 1];
  }

 private:
  std::size_t above_ = 0;  ///< The first runs of the last two rows.
  std::size_t row_ = 0;
};

Mask unpack(std::string_view text, int width, int height) {
  Mask mask;
  RunPredictor predictor;
  for (int y = -1; !text.empty();) {
    const int first = take_digits(text);
    const int step = first % row_steps;
    y += step == jump ? take_digits(text) + 1 : step;
    const Mask::Run like = predictor.predict(mask, mask.runs.size(), step != same_row);
    const int left = like.left + unfolded(first / row_steps);
    const int right = like.right + unfolded(take_digits(text));
    if (y < 0 || y >= height || left < 0 || right > width) throw InputError("its mask leaves the picture");
    if (left >= right || (step == same_row && left <= mask.runs.back().right))
      throw InputError("its mask is malformed");
    mask.runs.push_back(
        {static_cast<std::int16_t>(y), static_cast<std::int16_t>(left), static_cast<std::int16_t>(right)});
  }
  return mask;
}

}  // namespace

PackedMask::PackedMask(const Mask& mask) {
  if (mask.runs.empty()) return;
  std::string text;
  RunPredictor predictor;
  for (std::size_t index = 0; index < mask.runs.size(); ++index) {
    const Mask::Run& run = mask.runs[index];
    const int rows = run.y - (index == 0 ? -1 : mask.runs[index - 1].y);
    const Mask::Run like = predictor.predict(mask, index, rows > 0);
    append_digits(text, folded(run.left - like.left) * row_steps + std::min<int>(rows, jump));
    if (rows >= jump) append_digits(text, rows - 1);
    append_digits(text, folded(run.right - like.right));
  }
  text.shrink_to_fit();
  text_ = std::make_shared<const std::string>(std::move(text));
}

PackedMask PackedMask::parse(std::string text, int width, int height) {
  static_cast<void>(unpack(text, width, height));
  PackedMask mask;
  mask.text_ = std::make_shared<const std::string>(std::move(text));
  return mask;
}

Mask PackedMask::unpacked() const { return unpack(text(), max_image_side, max_image_side); }

}  // namespace saccade
