saccade_tests(batch saccade_engine)
