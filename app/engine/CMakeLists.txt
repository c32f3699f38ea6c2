find_package(CURL 7.85 REQUIRED GLOBAL)

saccade_module(engine EXCLUDE "^(workbench|model/curl)/")
target_link_libraries(saccade_engine PUBLIC saccade_measure saccade_fovea PRIVATE PkgConfig::LIBAV)

saccade_plugin(download model/curl/download_plugin.cpp)
target_link_libraries(saccade_download_plugin PRIVATE CURL::libcurl)
target_include_directories(saccade_download_plugin PRIVATE $<TARGET_PROPERTY:saccade_engine,INCLUDE_DIRECTORIES>)
add_dependencies(saccade_engine saccade_download_plugin)

add_subdirectory(workbench)
