saccade_tests(media saccade_media PkgConfig::LIBTIFF opencv_imgproc)
