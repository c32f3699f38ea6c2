saccade_tests(parser saccade_formats)

if(SACCADE_SANITIZE MATCHES fuzzer)
  add_executable(fuzz_parsers libfuzzer/entry.cpp parser_checks.cpp)
  target_link_libraries(fuzz_parsers PRIVATE saccade_formats -fsanitize=fuzzer)
  saccade_compile_options(fuzz_parsers)
endif()
