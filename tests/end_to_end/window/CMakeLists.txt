if(TARGET saccade_gui)
  saccade_program_tests(window saccade_gui)
endif()
