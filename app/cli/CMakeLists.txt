find_package(CLI11 2 REQUIRED)

saccade_module(cli EXCLUDE "^main.cpp")
target_link_libraries(saccade_cli PUBLIC saccade_engine saccade_eval PRIVATE CLI11::CLI11 saccade_bench)
target_compile_definitions(saccade_cli PRIVATE SACCADE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

add_executable(saccade main.cpp)
target_link_libraries(saccade PRIVATE saccade_cli)
saccade_compile_options(saccade)
get_property(plugins GLOBAL PROPERTY SACCADE_PLUGINS)
if(plugins)
  add_dependencies(saccade ${plugins})
endif()
