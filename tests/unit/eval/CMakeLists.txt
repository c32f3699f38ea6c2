saccade_tests(eval saccade_eval)
