// The usual loop round an OpenCV tracker, with Saccade in the place of CSRT.
#include <iostream>
#include <opencv2/videoio.hpp>
#include <saccade/opencv.hpp>

int main(int argc, char** argv) try {
  if (argc != 6) throw std::invalid_argument("usage: follow_in_video VIDEO X Y WIDTH HEIGHT");
  cv::VideoCapture video(argv[1]);
  cv::Rect box(std::stoi(argv[2]), std::stoi(argv[3]), std::stoi(argv[4]), std::stoi(argv[5]));
  cv::Mat frame;
  video >> frame;

  const cv::Ptr<cv::Tracker> tracker = saccade::opencv::Tracker::create();  // Instead of cv::TrackerCSRT::create().
  tracker->init(frame, box);
  while (video.read(frame)) {
    const bool found = tracker->update(frame, box);
    std::cout << (found ? "at " : "lost, last seen at ") << box.x << ',' << box.y << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
