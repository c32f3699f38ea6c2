find_package(GTest REQUIRED)
include(GoogleTest)

# saccade_tests(NAME LIBRARY...) makes the program NAME_tests of the sources in the current folder.
function(saccade_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} saccade_support GTest::gmock GTest::gtest_main)
  saccade_compile_options(${name}_tests)
  target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O1>)  # It halves the time that they take to compile.
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${name})
endfunction()

# The same, for tests that start the program. They find it at SACCADE_PROGRAM.
function(saccade_program_tests name)
  saccade_tests(${name} ${ARGN})
  target_compile_definitions(${name}_tests PRIVATE SACCADE_PROGRAM="$<TARGET_FILE:saccade>")
  add_dependencies(${name}_tests saccade)
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
