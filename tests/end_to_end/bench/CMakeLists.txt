find_package(nlohmann_json 3 REQUIRED)
saccade_program_tests(bench_command nlohmann_json::nlohmann_json)
