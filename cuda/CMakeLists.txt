saccade_module(cuda EXCLUDE "^(detection|interop|nn|segmentation)/")
target_link_libraries(saccade_cuda PUBLIC saccade_core CUDA::cudart_static ${CMAKE_DL_LIBS})
# The tracker's sines, roots and quotients feed estimates, which need nowhere near their last bits.
set_source_files_properties(tracking/stage_kernels.cu tracking/surface_kernels.cu
  PROPERTIES COMPILE_OPTIONS --use_fast_math)
