saccade_tests(bench saccade_bench)
