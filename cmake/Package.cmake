# What `cmake --install` and `cpack -G DEB` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/saccade)
install(TARGETS saccade_shared EXPORT saccade-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET saccade_fovea_shared)
  install(TARGETS saccade_fovea_shared EXPORT saccade-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY library/fovea/include/ TYPE INCLUDE)
endif()
install(DIRECTORY core/include/ library/include/ library/opencv/include/ TYPE INCLUDE)
install(EXPORT saccade-targets NAMESPACE saccade:: DESTINATION ${config_dir})
configure_package_config_file(cmake/saccade-config.cmake.in package/saccade-config.cmake
  INSTALL_DESTINATION ${config_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(package/saccade-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/OpenCVAdapter.cmake ${PROJECT_BINARY_DIR}/package/saccade-config.cmake
  ${PROJECT_BINARY_DIR}/package/saccade-config-version.cmake DESTINATION ${config_dir})
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)

if(SACCADE_APP)
  get_property(plugins GLOBAL PROPERTY SACCADE_PLUGINS)
  install(TARGETS saccade ${plugins} LIBRARY DESTINATION lib/saccade)
  # For scripts/bundle, since a build folder may hold plugins that are no longer built.
  list(TRANSFORM plugins REPLACE "^saccade_(.*)_plugin$" "saccade-\\1.so")
  set(SACCADE_PLUGIN_FILES "${plugins}" CACHE INTERNAL "")
  install(FILES assets/saccade.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES assets/saccade.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
  install(FILES assets/saccade.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME saccade)
  set(man_page ${PROJECT_BINARY_DIR}/package/saccade.1)
  install(CODE "set(program \"$<TARGET_FILE:saccade>\")\nset(man_page \"${man_page}\")")
  install(SCRIPT cmake/ManPage.cmake)
  install(FILES ${man_page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Saccade authors")
set(CPACK_PACKAGE_DESCRIPTION "Draw a box on a video or a camera's picture, and Saccade follows it: on an NVIDIA GPU
where there is one, and else on the CPU. This package has the program and the C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# CPack can write this file too, but then warns of each plugin.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/package/shlibs)
file(GENERATE OUTPUT ${CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA}
  CONTENT "libsaccade $<TARGET_PROPERTY:saccade_shared,SOVERSION> saccade (>= ${PROJECT_VERSION})
libsaccade-fovea $<TARGET_PROPERTY:saccade_shared,SOVERSION> saccade (>= ${PROJECT_VERSION})\n")
if(TARGET saccade_gui)
  # OpenGL is loaded at run time, where dpkg-shlibdeps cannot see it.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libgl1)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-inter)
endif()
include(CPack)
