#include <opencv2/tracking.hpp>

#include "io/plugin.hpp"

SACCADE_PLUGIN_EXPORT void saccade_create_csrt(cv::Ptr<cv::Tracker>& tracker) { tracker = cv::TrackerCSRT::create(); }
