if(NOT SACCADE_PYTHON)
  return()
endif()

function(saccade_python_test name)
  add_test(NAME Python.${name} COMMAND ${SACCADE_PYTHON} -m ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Python.${name} PROPERTIES LABELS python
    ENVIRONMENT_MODIFICATION PYTHONDONTWRITEBYTECODE=unset:)  # or else each of Ray's processes compiles it anew
endfunction()

saccade_python_test(Format ruff format --check)
saccade_python_test(Lint ruff check)
saccade_python_test(Types mypy)

# The tests import only what a wheel has installed.
set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
saccade_python_test(Wheel pip install --quiet --no-index --no-deps --no-build-isolation --upgrade --target ${site} .
  --config-settings cmake.source-dir=cmake/prebuilt
  --config-settings cmake.define.SACCADE_BUILD=${PROJECT_BINARY_DIR})
set_tests_properties(Python.Wheel PROPERTIES FIXTURES_SETUP wheel)

# A test for each file, so that one whose every case lacks a GPU or the model is reported as skipped.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_|\\.py$" "" name ${file})
  saccade_python_test(${name} pytest tests/python/${file})
  set_tests_properties(Python.${name} PROPERTIES FIXTURES_REQUIRED wheel SKIP_REGULAR_EXPRESSION "= [0-9]+ skipped in "
    ENVIRONMENT "PYTHONPATH=${site};SACCADE_PROGRAM=$<TARGET_FILE:saccade>;OPENBLAS_NUM_THREADS=1")
endforeach()
