saccade_tests(network saccade_fovea)
