#pragma once

/// Marks a function that both backends compile. It is always inlined, so that on the CPU it takes the
/// instruction set of its caller.
#ifdef __CUDACC__
#define SACCADE_HD __host__ __device__ __forceinline__
#else
#define SACCADE_HD [[gnu::always_inline]] inline
#endif
