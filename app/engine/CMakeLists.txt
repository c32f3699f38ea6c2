saccade_module(engine EXCLUDE "^workbench/")
target_link_libraries(saccade_engine PUBLIC saccade_media saccade_formats)

add_subdirectory(workbench)
