# Stands in for the top project while the tests or scripts/wheel make a wheel, so that nothing is compiled twice.
# It installs what the build in SACCADE_BUILD has made, by that build's own rules.
cmake_minimum_required(VERSION 3.25)
project(prebuilt LANGUAGES NONE)
add_custom_target(saccade_python)
install(SCRIPT ${SACCADE_BUILD}/app/python/cmake_install.cmake COMPONENT python)
