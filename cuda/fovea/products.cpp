#include "cuda/fovea/products.hpp"

#include <cublasLt.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <saccade/errors.hpp>
#include <string>
#include <vector>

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

/// cuBLAS wants a tensor to add even where its factor is 0.
fovea::Tensor added_to(const fovea::Product& product) {
  return product.residual.data != nullptr ? product.residual : product.out;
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
/// about once in a hundred looks. None with up to four has.
bool has_small_clusters(const Kernel& kernel) {
  constexpr std::array small{CUBLASLT_CLUSTER_SHAPE_AUTO,  CUBLASLT_CLUSTER_SHAPE_1x1x1, CUBLASLT_CLUSTER_SHAPE_2x1x1,
                             CUBLASLT_CLUSTER_SHAPE_1x2x1, CUBLASLT_CLUSTER_SHAPE_2x2x1, CUBLASLT_CLUSTER_SHAPE_4x1x1,
                             CUBLASLT_CLUSTER_SHAPE_1x4x1};
  const auto shape = setting_of<std::uint16_t>(kernel, CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID);
  return std::ranges::count(small, static_cast<cublasLtClusterShape_t>(shape)) > 0;
}

/// The best first, by cuBLASLt's estimate for so many rows.
std::vector<Kernel> kernels_for(const fovea::Product& product, int rows, cublasLtHandle_t handle) {
  const auto layout = [&](fovea::Tensor tensor) {
    tensor.rows = rows;
    return layout_of(tensor);
  };
  std::vector<Kernel> ranked(16);
  int found = 0;
  check_cublas(CUBLAS(cublasLtMatmulAlgoGetHeuristic)(
      handle, description_of(product).get(), layout_of(product.weight).get(), layout(product.in).get(),
      layout(added_to(product)).get(), layout(product.out).get(), make_preference().get(),
      static_cast<int>(ranked.size()), ranked.data(), &found));
  if (found == 0) check_cublas(CUBLAS_STATUS_NOT_SUPPORTED);
  ranked.resize(found);
  return ranked;
}

/// By a rule and not by timing, so that every run rounds alike.
Kernel choose_kernel(const fovea::Product& product, cublasLtHandle_t handle, const Queue& queue) {
  const auto tile_of = [](const Kernel& kernel) {
    return setting_of<std::uint32_t>(kernel, CUBLASLT_ALGO_CONFIG_TILE_ID);
  };
  // For a few sizes all that are offered have large clusters. One for more rows serves as well.
  for (const int factor : {1, 2, 4, 8}) {
    std::vector<Kernel> ranked = kernels_for(product, factor * product.in.rows, handle);
    std::erase_if(ranked, std::not_fn(has_small_clusters));
    if (ranked.empty()) continue;
    // Our sums are short, so on Hopper a tile of half the size is about a tenth quicker than the largest.
    const bool too_large = queue.is_hopper && tile_of(ranked.front()) == CUBLASLT_MATMUL_TILE_128x256;
    const auto halved = std::ranges::find(ranked, CUBLASLT_MATMUL_TILE_128x128, tile_of);
    return too_large && halved != ranked.end() ? *halved : ranked.front();
  }
  return kernels_for(product, product.in.rows, handle).front();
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
  const fovea::Tensor added = added_to(product);
  auto* handle = static_cast<cublasLtHandle_t>(handle_.get());
  const std::shared_ptr description = description_of(product);
  const std::shared_ptr weight = layout_of(product.weight);
  const std::shared_ptr in = layout_of(product.in);
  const std::shared_ptr residual = layout_of(added);
  const std::shared_ptr out = layout_of(product.out);
  const Kernel best = choose_kernel(product, handle, queue);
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
