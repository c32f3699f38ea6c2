saccade_module(core)
target_include_directories(saccade_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(saccade_core PUBLIC Threads::Threads)
# No errno and no floating-point traps, so that loops with sqrt and with selects vectorise.
target_compile_options(saccade_core PRIVATE -fno-math-errno -fno-trapping-math)
# The tracker's stages hold only finite numbers, and this makes each of their clamps one instruction.
set_source_files_properties(cpu/cpu_engine.cpp PROPERTIES COMPILE_OPTIONS "-ffinite-math-only;-fno-signed-zeros")
if(SACCADE_SANITIZE)
  # The rest may stay unoptimised, which compiles faster. These checks would triple the time of every tracked frame,
  # and AddressSanitizer still sees each access through a bad pointer.
  target_compile_options(saccade_core PRIVATE -O2 -fno-sanitize=pointer-overflow,null,alignment,object-size
    $<$<CXX_COMPILER_ID:Clang>:-fsanitize-address-use-after-return=never>)
endif()
