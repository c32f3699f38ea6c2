find_package(CLI11 2 REQUIRED)

saccade_module(options)
target_link_libraries(saccade_options PUBLIC saccade_run PRIVATE CLI11::CLI11)
target_compile_definitions(saccade_options PRIVATE SACCADE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
