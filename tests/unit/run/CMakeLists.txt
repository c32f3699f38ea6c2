saccade_tests(run saccade_run)
