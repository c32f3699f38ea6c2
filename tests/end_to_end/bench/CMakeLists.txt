find_package(nlohmann_json 3 REQUIRED)
saccade_tests(bench_command nlohmann_json::nlohmann_json)
add_dependencies(bench_command_tests saccade)
target_compile_definitions(bench_command_tests PRIVATE SACCADE_PROGRAM="$<TARGET_FILE:saccade>")
