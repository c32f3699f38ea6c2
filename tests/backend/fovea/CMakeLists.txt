saccade_tests(fovea saccade_fovea)
