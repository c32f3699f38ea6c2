#include "cuda/fovea/products.hpp"

#include <cublasLt.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <saccade/errors.hpp>
#include <span>
#include <string>

#include "cuda/resources.hpp"

namespace saccade::cuda {
namespace {

void* cublas_symbol(const char* name) {
  static void* const library = [] {
    const std::string file = "libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR);
    void* opened = dlopen(file.c_str(), RTLD_NOW);
    if (opened == nullptr) opened = dlopen((SACCADE_CUDA_LIBRARY_DIR "/" + file).c_str(), RTLD_NOW);
    if (opened == nullptr)
      throw DeviceError("the fovea needs " + file + " of the CUDA toolkit, which is not installed");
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
CublasOwned<cublasLtMatrixLayout_t> layout_of(const fovea::Tensor& tensor) {
  cublasLtMatrixLayout_t layout = nullptr;
  check_cublas(CUBLAS(cublasLtMatrixLayoutCreate)(&layout, CUDA_R_16F, tensor.columns, tensor.rows, tensor.stride));
  return {layout, CUBLAS(cublasLtMatrixLayoutDestroy)};
}

CublasOwned<cublasLtMatmulDesc_t> description_of(const fovea::Product& product) {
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
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogues[static_cast<int>(product.activation)]);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, product.bias.data);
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
  set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, std::uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
  // A slice of a tensor's columns is aligned only to a pack.
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, std::uint32_t{16});
  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, std::uint32_t{16});
  return owned;
}

/// While other processes share an H200, a kernel of cuBLAS 13 with clusters of eight blocks gives wrong sums or faults
/// about once in a hundred looks. None with up to four has.
bool has_small_clusters(const cublasLtMatmulHeuristicResult_t& result) {
  constexpr std::array small{CUBLASLT_CLUSTER_SHAPE_AUTO,  CUBLASLT_CLUSTER_SHAPE_1x1x1, CUBLASLT_CLUSTER_SHAPE_2x1x1,
                             CUBLASLT_CLUSTER_SHAPE_1x2x1, CUBLASLT_CLUSTER_SHAPE_2x2x1, CUBLASLT_CLUSTER_SHAPE_4x1x1,
                             CUBLASLT_CLUSTER_SHAPE_1x4x1};
  std::uint16_t shape = 0;
  check_cublas(CUBLAS(cublasLtMatmulAlgoConfigGetAttribute)(&result.algo, CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, &shape,
                                                            sizeof(shape), nullptr));
  return std::ranges::count(small, static_cast<cublasLtClusterShape_t>(shape)) > 0;
}

}  // namespace

Products::Products() {
  const CaptureLock lock;
  cublasLtHandle_t handle = nullptr;
  check_cublas(CUBLAS(cublasLtCreate)(&handle));
  handle_ = {handle, [destroy = CUBLAS(cublasLtDestroy)](cublasLtHandle_t made) {
               const CaptureLock no_capture;
               destroy(made);
             }};
}

std::function<void()> Products::prepare(const fovea::Product& product, const Queue& queue) {
  const bool has_residual = product.residual.data != nullptr;
  const fovea::Tensor& added = has_residual ? product.residual : product.out;
  auto* handle = static_cast<cublasLtHandle_t>(handle_.get());
  const std::shared_ptr description = description_of(product);
  const std::shared_ptr weight = layout_of(product.weight);
  const std::shared_ptr in = layout_of(product.in);
  const std::shared_ptr residual = layout_of(added);
  const std::shared_ptr out = layout_of(product.out);
  std::array<cublasLtMatmulHeuristicResult_t, 16> ranked{};
  int found = 0;
  check_cublas(CUBLAS(cublasLtMatmulAlgoGetHeuristic)(handle, description.get(), weight.get(), in.get(), residual.get(),
                                                      out.get(), make_preference().get(), ranked.size(), ranked.data(),
                                                      &found));
  if (found == 0) check_cublas(CUBLAS_STATUS_NOT_SUPPORTED);
  const std::span offered = std::span(ranked).first(found);
  const auto safe = std::ranges::find_if(offered, has_small_clusters);
  const cublasLtMatmulHeuristicResult_t best = safe != offered.end() ? *safe : offered.front();
  return [=, multiply = CUBLAS(cublasLtMatmul)] {
    const float one = 1;
    const float beta = has_residual ? 1 : 0;
    check_cublas(multiply(handle, description.get(), &one, product.weight.data, weight.get(), product.in.data, in.get(),
                          &beta, added.data, residual.get(), product.out.data, out.get(), &best.algo, nullptr, 0,
                          queue.stream));
  };
}

#undef CUBLAS

}  // namespace saccade::cuda
