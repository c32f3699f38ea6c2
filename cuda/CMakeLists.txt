saccade_module(cuda)
target_link_libraries(saccade_cuda PUBLIC saccade_core CUDA::cudart_static)
