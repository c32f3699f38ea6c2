if(TARGET saccade::opencv)
  saccade_tests(opencv saccade::opencv)
endif()
