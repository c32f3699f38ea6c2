# Short clips with rigid, deforming, tiny, fast and returning targets. The floor lies below the score by what a change
# of seed can move it; raise it when the tracker improves.
set(clips bolt coke crossing deer dragonbaby jogging1 motorrolling skiing tld_pedestrian2 uav_person9 vot_bag vot_ball1)
set(least_auc 0.64)
add_test(NAME Accuracy.OnAnnotatedClips COMMAND sh -c [[
    [ -n "$SACCADE_SEQUENCES" ] || { echo "SACCADE_SEQUENCES is not set"; exit 77; }
    cd "$SACCADE_SEQUENCES" && exec "$0" eval --backend cpu "$@"
  ]] $<TARGET_FILE:saccade> --min-auc ${least_auc} ${clips})

add_test(NAME Accuracy.OnTheDemo COMMAND saccade eval demo --backend cpu --min-auc 0.9)

set_tests_properties(Accuracy.OnAnnotatedClips Accuracy.OnTheDemo PROPERTIES
  LABELS accuracy PROCESSORS 2 SKIP_RETURN_CODE 77)
