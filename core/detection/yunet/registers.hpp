#pragma once

#include <cstring>

#include "core/nn/tensor.hpp"

// A pack as the compiler keeps it in registers through a long sum. Left to vectorise a Pack's lanes, GCC makes such a
// sum ten times as slow. Nothing is passed by value here, since how that is done depends on the instruction set.
namespace saccade::yunet {

template <class Number>
struct Register {
  nn::Pack lanes;

  SACCADE_HD void load(const Number* from) { lanes = nn::Tensor{const_cast<Number*>(from)}.load<Number>(0, 0); }
  SACCADE_HD void store(Number* to) const { nn::Tensor{to}.store<Number>(0, 0, lanes); }
  SACCADE_HD void add_product(const Register& a, const Register& b) {
    nn::unrolled<nn::pack_size>([&](int lane) { lanes[lane] += a.lanes[lane] * b.lanes[lane]; });
  }
  SACCADE_HD void add_product(const Register& a, float b) {
    nn::unrolled<nn::pack_size>([&](int lane) { lanes[lane] += a.lanes[lane] * b; });
  }
  /// Raises a pack of values to these. From zero that is a ReLU, and for several in turn also a pooling.
  SACCADE_HD void raise(float* values) const {
    nn::unrolled<nn::pack_size>([&](int lane) { values[lane] = nn::greater(values[lane], lanes[lane]); });
  }
};

#ifndef __CUDACC__
template <>
struct Register<float> {
  using Vector = float __attribute__((vector_size(sizeof(nn::Pack))));
  Vector lanes;

  void load(const float* from) { std::memcpy(&lanes, from, sizeof(lanes)); }
  void store(float* to) const { std::memcpy(to, &lanes, sizeof(lanes)); }
  void add_product(const Register& a, const Register& b) { lanes += a.lanes * b.lanes; }
  void add_product(const Register& a, float b) { lanes += a.lanes * b; }
  void raise(float* values) const {
    Register most;
    most.load(values);
    most.lanes = most.lanes > lanes ? most.lanes : lanes;
    most.store(values);
  }
};
#endif

}  // namespace saccade::yunet
