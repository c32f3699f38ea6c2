#pragma once

/// Marks a function that both backends compile. On the CPU, SACCADE_VECTORISED inlines it; always_inline would hide
/// its own callees from that.
#ifdef __CUDACC__
#define SACCADE_HD __host__ __device__ __forceinline__
#else
#define SACCADE_HD inline
#endif
