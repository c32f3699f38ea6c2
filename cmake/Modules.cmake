# Gives a target the project's warnings, and SACCADE_HAS_CUDA as 0 or 1.
function(saccade_compile_options target)
  set(warnings -Wall -Wextra -Wshadow $<$<BOOL:${SACCADE_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    list(APPEND warnings -Wno-restrict -Wno-maybe-uninitialized)  # they misfire inside std::string and std::function
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_UNITY_BUILD)
    # It takes the sources for headers, and each file's private names for globals of the next.
    list(TRANSFORM warnings REPLACE "^-Wshadow$" -Wshadow=local)
    list(APPEND warnings -Wno-subobject-linkage)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
    $<$<CONFIG:>:-O2>  # a project that fetches this one may set no build type
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=-Wall>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${SACCADE_WERROR}>>:--Werror=all-warnings>")
  target_compile_definitions(${target} PRIVATE SACCADE_HAS_CUDA=$<BOOL:${SACCADE_HAS_CUDA}>)
endfunction()

# saccade_module(NAME [EXCLUDE regex]) makes the static library saccade_NAME of the sources under the current
# folder. Its headers are included as "NAME/file.hpp", and only by targets that link it: the include path holds a
# link to this folder alone, so that a dependency in the wrong direction fails to compile.
function(saccade_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCLUDE "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  add_library(saccade_${name} STATIC ${sources})
  set(root ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  target_include_directories(saccade_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  saccade_compile_options(saccade_${name})
endfunction()

# For a module whose loops do the arithmetic of a frame.
function(saccade_numeric_options target)
  # No errno and no floating-point traps, so that loops with sqrt and with selects vectorise.
  set(options -fno-math-errno -fno-trapping-math)
  if(SACCADE_SANITIZE)
    # The rest may stay unoptimised, which compiles faster. These checks would triple the time of every tracked frame,
    # and AddressSanitizer still sees each access through a bad pointer.
    list(APPEND options -O2 -fno-sanitize=pointer-overflow,null,alignment,object-size
      $<$<CXX_COMPILER_ID:Clang>:-fsanitize-address-use-after-return=never>)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${options}>")
endfunction()

# saccade_shared_library(TARGET NAME FILE MODULE) makes what applications link as saccade::NAME: libFILE.so, with what
# the current folder's exports.map names. It holds the CUDA runtime, so that they need no CUDA toolkit. The program and
# the tests link the static modules instead, since they also use what it hides.
function(saccade_shared_library target name file module)
  add_library(${target} SHARED $<TARGET_OBJECTS:${module}>)
  add_library(saccade::${name} ALIAS ${target})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file} EXPORT_NAME ${name} LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PRIVATE ${module})
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endfunction()
