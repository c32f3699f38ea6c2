saccade_tests(workbench saccade_workbench)
target_compile_definitions(workbench_tests PRIVATE SACCADE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
