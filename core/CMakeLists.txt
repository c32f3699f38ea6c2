saccade_module(core EXCLUDE "(nn|sam2|detection)/")
target_include_directories(saccade_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(saccade_core PUBLIC Threads::Threads)
saccade_numeric_options(saccade_core)
# The tracker's stages hold only finite numbers, and this makes each of their clamps one instruction.
set_source_files_properties(cpu/cpu_engine.cpp PROPERTIES COMPILE_OPTIONS "-ffinite-math-only;-fno-signed-zeros")
