add_library(fake_loopback MODULE fake_loopback/fake_loopback.cpp)
target_link_libraries(fake_loopback PRIVATE ${CMAKE_DL_LIBS})
saccade_compile_options(fake_loopback)
# It stands in for parts of the C library, which a sanitizer calls before it is ready to check anything.
target_compile_options(fake_loopback PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)

saccade_program_tests(live saccade_workbench PkgConfig::LIBLO)
target_compile_definitions(live_tests PRIVATE SACCADE_FAKE_LOOPBACK="$<TARGET_FILE:fake_loopback>")
add_dependencies(live_tests fake_loopback)
# GCC 14 takes the unused alternatives of a workbench::Request for uninitialised.
target_compile_options(live_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
