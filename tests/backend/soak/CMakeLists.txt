saccade_tests(soak saccade_workbench)
