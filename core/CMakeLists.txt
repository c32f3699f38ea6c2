saccade_module(core)
target_include_directories(saccade_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(saccade_core PUBLIC Threads::Threads)
# No errno and no floating-point traps, so that loops with sqrt and with selects vectorise.
target_compile_options(saccade_core PRIVATE -fno-math-errno -fno-trapping-math -fopenmp-simd)
if(SACCADE_SANITIZE)
  target_compile_options(saccade_core PRIVATE -O2)  # the rest may stay unoptimised, which compiles faster
endif()
