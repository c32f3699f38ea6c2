saccade_tests(soak saccade_engine)
