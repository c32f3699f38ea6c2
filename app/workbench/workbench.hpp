#pragma once

#include <thread>

#include "io/channel.hpp"
#include "run/loading.hpp"
#include "workbench/model_download.hpp"
#include "workbench/requests.hpp"
#include "workbench/snapshot.hpp"

namespace saccade::workbench {

class OpenProject;

/// What the workbench is doing at this moment. Until that is done, it takes no request and makes no snapshot.
struct Activity {
  std::string task;  ///< Such as "Saving". Empty for work that is usually quick, or has its own progress.
  Clock::time_point since;
};

/// The track thread: requests go in, and snapshots and notices come out. No call waits for its work, and any thread
/// may make them. An error in a request or in the work becomes a notice, and the workbench goes on.
class Workbench {
 public:
  using Opener = std::function<project::LoadedProject(const RunSpec&)>;

  /// Opens `first` before it returns, unless that has no source, and throws if it cannot.
  explicit Workbench(const Open& first, Opener opener = project::load_work);

  ~Workbench();

  /// Handles the requests already sent, closes what is open without waiting for background work, and ends the thread.
  void finish();

  /// Returns the request's number, which Snapshot::requests_handled reaches once it has been handled.
  std::uint64_t send(Request request);

  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  /// Empty while it rests.
  [[nodiscard]] std::optional<Activity> activity() const;
  [[nodiscard]] std::optional<Notice> next_notice() { return notices_.try_pop(); }

  /// `wake` is called, on another thread, after each new snapshot or notice. It may be empty.
  void on_change(std::function<void()> wake);

  /// Whether an output that was to be written on closing, or a recording, has failed.
  [[nodiscard]] bool lost_output() const;

 private:
  void run();
  void take_requests();
  void handle(const Request& request);
  void find(const FindTargets& request);
  [[nodiscard]] Open completed(Open request);
  [[nodiscard]] project::LoadedProject reach(const Open& request);
  void prepare(const Open& request);
  void open(const Open& request);
  void close(bool discard);
  void begin(std::string task = {});
  void rest_for(Clock::duration time);
  void publish();
  void replace_snapshot(std::shared_ptr<const Snapshot> snapshot);
  void report_pass(float done);
  void finish_download();
  void notify(Notice notice);
  void guarded(const std::function<void()>& action, bool halts);

  Channel<Request> requests_{1024, WhenFull::wait};
  Channel<Notice> notices_{16, WhenFull::drop_oldest};

  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::function<void()> wake_;
  std::optional<Activity> activity_;
  bool lost_output_ = false;

  std::mutex send_mutex_;
  std::uint64_t sent_ = 0;
  std::stop_source finishing_;  ///< It ends the wait for a silent pipe.
  /// The number of the last request that should not wait for a preview.
  std::atomic<std::uint64_t> last_urgent_ = 0;

  // Only the workbench's thread touches the members below.
  Opener opener_;
  std::unique_ptr<OpenProject> project_;
  std::optional<Close> closing_;
  std::optional<Open> next_open_;
  std::optional<project::LoadedProject> next_loaded_;  ///< The project of `next_open_`, if it could be opened ahead.
  std::uint64_t next_stamp_ = 0;                       ///< Of its file, just before.
  ModelLocation model_;
  std::unique_ptr<ModelDownload> download_;
  std::uint64_t download_is_for_ = 0;  ///< The value of `opened_` for the source that is waiting for it.
  bool previewing_ = false;
  Clock::time_point last_published_;
  std::string opening_;
  std::uint64_t handled_ = 0;
  std::uint64_t opened_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace saccade::workbench
