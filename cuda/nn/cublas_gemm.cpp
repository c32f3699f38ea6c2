#include "cuda/nn/cublas_gemm.hpp"

#include <cublasLt.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <saccade/errors.hpp>
#include <string>
#include <vector>

#include "cuda/nn/cuda_device.hpp"
#include "cuda/resources.hpp"

namespace saccade::cuda {
namespace {

void* cublas_symbol(const char* name) {
  static void* const library = [] {
    const std::string file = "libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR);
    void* opened = dlopen(file.c_str(), RTLD_NOW);
    if (opened == nullptr) opened = dlopen((SACCADE_CUDA_LIBRARY_DIR "/" + file).c_str(), RTLD_NOW);
    if (opened == nullptr)
      throw DeviceError("the models need " + file + " of the CUDA toolkit, which is not installed");
    return opened;
  }();
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) throw DeviceError(std::string("cuBLASLt has no ") + name);
  return symbol;
}

#define CUBLAS(name) reinterpret_cast<decltype(&(name))>(cublas_symbol(#name))

void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw DeviceMemoryError("the GPU is out of memory (cuBLASLt)");
  if (status != CUBLAS_STATUS_SUCCESS)
    throw DeviceError(std::string("cuBLASLt failed: ") + CUBLAS(cublasLtGetStatusString)(status));
}

template <class Handle>
using CublasOwned = std::unique_ptr<std::remove_pointer_t<Handle>, cublasStatus_t (*)(Handle)>;

/// cuBLAS counts by columns, so it sees each tensor transposed.
CublasOwned<cublasLtMatrixLayout_t> layout_of(const nn::Tensor& tensor) {
  cublasLtMatrixLayout_t layout = nullptr;
  check_cublas(CUBLAS(cublasLtMatrixLayoutCreate)(&layout, CUDA_R_16F, tensor.columns, tensor.rows, tensor.stride));
  return {layout, CUBLAS(cublasLtMatrixLayoutDestroy)};
}

/// cuBLAS wants a tensor to add even where its factor is 0.
nn::Tensor added_to(const nn::Gemm& gemm) { return gemm.residual.data != nullptr ? gemm.residual : gemm.out; }

CublasOwned<cublasLtMatmulDesc_t> description_of(const nn::Gemm& gemm) {
  cublasLtMatmulDesc_t description = nullptr;
  check_cublas(CUBLAS(cublasLtMatmulDescCreate)(&description, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CublasOwned<cublasLtMatmulDesc_t> owned(description, CUBLAS(cublasLtMatmulDescDestroy));
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, const auto& value) {
    check_cublas(CUBLAS(cublasLtMatmulDescSetAttribute)(description, attribute, static_cast<const void*>(&value),
                                                        sizeof(value)));
  };
  constexpr cublasLtEpilogue_t epilogues[] = {CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS,
                                              CUBLASLT_EPILOGUE_GELU_BIAS};
  set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogues[static_cast<int>(gemm.activation)]);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, gemm.bias.data);
  return owned;
}

CublasOwned<cublasLtMatmulPreference_t> make_preference() {
  cublasLtMatmulPreference_t preference = nullptr;
  check_cublas(CUBLAS(cublasLtMatmulPreferenceCreate)(&preference));
  CublasOwned<cublasLtMatmulPreference_t> owned(preference, CUBLAS(cublasLtMatmulPreferenceDestroy));
  const auto set = [&](cublasLtMatmulPreferenceAttributes_t attribute, const auto& value) {
    check_cublas(CUBLAS(cublasLtMatmulPreferenceSetAttribute)(preference, attribute, &value, sizeof(value)));
  };
  // Kernels that use a workspace are no quicker here, and clear it first, which breaks the chain of kernels.
  set(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{0});
  // A slice of a tensor's columns is aligned only to a pack.
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, std::uint32_t{16});
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, std::uint32_t{16});
  return owned;
}

using Kernel = cublasLtMatmulHeuristicResult_t;

template <class Value>
Value setting_of(const Kernel& kernel, cublasLtMatmulAlgoConfigAttributes_t attribute) {
  Value value = 0;
  check_cublas(CUBLAS(cublasLtMatmulAlgoConfigGetAttribute)(&kernel.algo, attribute, &value, sizeof(value), nullptr));
  return value;
}

/// While other processes share an H200, a kernel of cuBLAS 13 with clusters of eight blocks gives wrong sums or faults
/// about once in a hundred passes. None with up to four has.
bool has_small_clusters(const Kernel& kernel) {
  constexpr std::array small{CUBLASLT_CLUSTER_SHAPE_AUTO,  CUBLASLT_CLUSTER_SHAPE_1x1x1, CUBLASLT_CLUSTER_SHAPE_2x1x1,
                             CUBLASLT_CLUSTER_SHAPE_1x2x1, CUBLASLT_CLUSTER_SHAPE_2x2x1, CUBLASLT_CLUSTER_SHAPE_4x1x1,
                             CUBLASLT_CLUSTER_SHAPE_1x4x1};
  const auto shape = setting_of<std::uint16_t>(kernel, CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID);
  return std::ranges::count(small, static_cast<cublasLtClusterShape_t>(shape)) > 0;
}

/// The best first, by cuBLASLt's estimate for so many rows.
std::vector<Kernel> kernels_for(const nn::Gemm& gemm, int rows, cublasLtHandle_t handle) {
  const auto layout = [&](nn::Tensor tensor) {
    tensor.rows = rows;
    return layout_of(tensor);
  };
  std::vector<Kernel> ranked(16);
  int found = 0;
  check_cublas(CUBLAS(cublasLtMatmulAlgoGetHeuristic)(handle, description_of(gemm).get(), layout_of(gemm.weight).get(),
                                                      layout(gemm.in).get(), layout(added_to(gemm)).get(),
                                                      layout(gemm.out).get(), make_preference().get(),
                                                      static_cast<int>(ranked.size()), ranked.data(), &found));
  if (found == 0) check_cublas(CUBLAS_STATUS_NOT_SUPPORTED);
  ranked.resize(found);
  return ranked;
}

/// By a rule and not by timing, so that every run rounds alike.
Kernel choose_kernel(const nn::Gemm& gemm, cublasLtHandle_t handle, const Queue& queue) {
  const auto tile_of = [](const Kernel& kernel) {
    return setting_of<std::uint32_t>(kernel, CUBLASLT_ALGO_CONFIG_TILE_ID);
  };
  // For a few sizes all that are offered have large clusters. One for more rows serves as well.
  for (const int factor : {1, 2, 4, 8}) {
    std::vector<Kernel> ranked = kernels_for(gemm, factor * gemm.in.rows, handle);
    std::erase_if(ranked, std::not_fn(has_small_clusters));
    if (ranked.empty()) continue;
    // Our sums are short, so on Hopper a tile of half the size is about a tenth quicker than the largest.
    const bool too_large = queue.is_hopper && tile_of(ranked.front()) == CUBLASLT_MATMUL_TILE_128x256;
    const auto halved = std::ranges::find(ranked, CUBLASLT_MATMUL_TILE_128x128, tile_of);
    return too_large && halved != ranked.end() ? *halved : ranked.front();
  }
  return kernels_for(gemm, gemm.in.rows, handle).front();
}

}  // namespace

void require_cublas() { static_cast<void>(CUBLAS(cublasLtCreate)); }

CublasGemm::CublasGemm() {
  const CaptureLock lock;
  cublasLtHandle_t handle = nullptr;
  check_cublas(CUBLAS(cublasLtCreate)(&handle));
  handle_ = {handle, [destroy = CUBLAS(cublasLtDestroy)](cublasLtHandle_t made) {
               const CaptureLock no_capture;
               destroy(made);
             }};
}

std::function<void()> CublasGemm::prepare(const nn::Gemm& gemm, const Queue& queue) {
  const bool has_residual = gemm.residual.data != nullptr;
  const nn::Tensor added = added_to(gemm);
  auto* handle = static_cast<cublasLtHandle_t>(handle_.get());
  const std::shared_ptr description = description_of(gemm);
  const std::shared_ptr weight = layout_of(gemm.weight);
  const std::shared_ptr in = layout_of(gemm.in);
  const std::shared_ptr residual = layout_of(added);
  const std::shared_ptr out = layout_of(gemm.out);
  const Kernel best = choose_kernel(gemm, handle, queue);
  return [=, multiply = CUBLAS(cublasLtMatmul)] {
    const float one = 1;
    const float beta = has_residual ? 1 : 0;
    check_cublas(multiply(handle, description.get(), &one, gemm.weight.data, weight.get(), gemm.in.data, in.get(),
                          &beta, added.data, residual.get(), gemm.out.data, out.get(), &best.algo, nullptr, 0,
                          queue.stream));
  };
}

#undef CUBLAS

}  // namespace saccade::cuda
