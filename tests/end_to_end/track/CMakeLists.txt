add_library(fake_camera MODULE fake_camera/fake_camera.cpp)
target_link_libraries(fake_camera PRIVATE ${CMAKE_DL_LIBS})
saccade_compile_options(fake_camera)
# It stands in for parts of the C library, which a sanitizer calls before it is ready to check anything.
target_compile_options(fake_camera PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)

saccade_program_tests(track saccade_run)
target_compile_definitions(track_tests PRIVATE SACCADE_FAKE_CAMERA="$<TARGET_FILE:fake_camera>")
add_dependencies(track_tests fake_camera)
