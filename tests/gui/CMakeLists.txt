if(TARGET saccade_gui)
  saccade_tests(gui saccade_gui)
endif()
