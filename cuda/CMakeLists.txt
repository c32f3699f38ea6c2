saccade_module(cuda EXCLUDE "^interop/")
target_link_libraries(saccade_cuda PUBLIC saccade_core CUDA::cudart_static)
