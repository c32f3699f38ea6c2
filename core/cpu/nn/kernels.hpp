#pragma once

#include <span>
#include <vector>

#include "core/cpu/thread_pool.hpp"
#include "core/nn/operations.hpp"

// The operations that the CPU has its own way for. Results are the same for any number of threads.
// No thread may take a signal while it runs one.
namespace saccade::cpu {

using FloatScratch = std::vector<float>;

/// How much each worker needs.
[[nodiscard]] std::size_t scratch_floats(const nn::Operation& operation);

void run_operation(const nn::Gemm& gemm, ThreadPool& pool, std::span<FloatScratch> scratch);
void run_operation(const nn::Convolution& convolution, ThreadPool& pool, std::span<FloatScratch> scratch);
void run_operation(const nn::Norm& norm, ThreadPool& pool, std::span<FloatScratch> scratch);
void run_operation(const nn::Attention& attention, ThreadPool& pool, std::span<FloatScratch> scratch);

}  // namespace saccade::cpu
