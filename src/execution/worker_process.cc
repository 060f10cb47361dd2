#include "execution/worker_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <new>
#include <vector>

#include "execution/serialization.h"

namespace metamorph::internal {
namespace {

constexpr std::size_t kResultBufferSize = 64 * std::size_t{1024};
constexpr Seconds kMaxPollInterval{0.05};
constexpr int kPollsPerTimeout = 20;

// waitpid gives none if the program ignores SIGCHLD or reaps all its children.
constexpr int kUnknownWaitStatus = -1;

using LengthPrefix = std::size_t;

// Before a fork, so that buffered text is not written twice; in a worker, so that it is not lost.
void FlushOutputStreams() {
  std::cout.flush();
  std::clog.flush();
  std::fflush(nullptr);
}

// The exit handlers and static objects of the test program belong to the parent.
[[noreturn]] void ExitWorker(int status) {
  FlushOutputStreams();
  _exit(status);
}

void DiscardOutput(int descriptor) {
  const FileDescriptor null_device(open("/dev/null", O_WRONLY));
  dup2(null_device.get(), descriptor);
}

bool ReceiveAll(const FileDescriptor& socket, void* data, std::size_t size) {
  for (char* position = static_cast<char*>(data); size > 0;) {
    const ssize_t received_count = recv(socket.get(), position, size, 0);
    if (received_count < 0 && errno == EINTR) continue;
    if (received_count <= 0) return false;
    position += received_count;
    size -= static_cast<std::size_t>(received_count);
  }
  return true;
}

CheckError MakeWaitStatusError(int wait_status) {
  if (wait_status == kUnknownWaitStatus) return {ErrorCode::kProcessExited, {""}};
  if (WIFSIGNALED(wait_status))
    return {ErrorCode::kKilledBySignal, {GetSignalName(WTERMSIG(wait_status))}};
  return {ErrorCode::kProcessExited, {std::int64_t{WEXITSTATUS(wait_status)}}};
}

}  // namespace

// Memory that both processes map, so it outlives a worker that crashes.
struct WorkerProcess::SharedState {
  // Passes an event from the worker's watchdog to the parent.
  struct SlowRunSlot {
    void Store(const RunEvent& event) {
      if (is_full) return;
      duration = event.duration;
      stage = event.stage;
      request = event.request;
      input_size = event.input.copy(input, sizeof(input));
      is_full = true;
    }
    RunEvent Take() {
      RunEvent event{RunEvent::Kind::kSlowRun, 0, duration, stage, request, {input, input_size}};
      is_full = false;
      return event;
    }

    std::atomic<bool> is_full = false;
    Seconds duration;
    Stage stage;
    RunRequest request;
    std::size_t input_size;
    char input[4096];
  };

  RunTracker tracker;
  std::atomic<double> request_seconds = 0;
  SlowRunSlot slow_run;
  // Results that are not sent yet.
  std::atomic<std::size_t> buffered_size = 0;
  char buffer[kResultBufferSize];
};

void WorkerProcess::SharedStateDeleter::operator()(SharedState* state) const {
  munmap(state, sizeof(SharedState));
}

WorkerProcess::WorkerProcess(const Job& job, WorkerOptions options) : options_(std::move(options)) {
  void* const memory =
      mmap(nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) ThrowSystemError("mmap");
  shared_.reset(new (memory) SharedState);
  auto [parent_socket, child_socket] = CreateSocketPair();
  FlushOutputStreams();
  const pid_t parent_id = getpid();
  const pid_t process_id = fork();
  if (process_id < 0) ThrowSystemError("fork");
  if (process_id == 0) {
    parent_socket = FileDescriptor();
    RunInChild(job, child_socket, parent_id);
  }
  process_id_ = process_id;
  socket_ = std::move(parent_socket);
  if (options_.tracker_registry != nullptr) options_.tracker_registry->push_back(&shared_->tracker);
}

WorkerProcess::~WorkerProcess() {
  if (options_.tracker_registry != nullptr)
    std::erase(*options_.tracker_registry, &shared_->tracker);
  if (process_id_ != 0) KillAndReap();
}

void WorkerProcess::RunInChild(const Job& job, const FileDescriptor& socket, pid_t parent_id) {
  try {
    TerminateWithParent(parent_id);
    RegisterExitHandler(ExitWorker);
    // Shrinking crashes many workers. The replay command gives a core dump.
    const rlimit no_core_dump{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_dump);
    if (options_.discards_stdout) DiscardOutput(STDOUT_FILENO);
    if (options_.discards_stderr) DiscardOutput(STDERR_FILENO);

    RunTracker& tracker = shared_->tracker;
    current_run_tracker = &tracker;
    if (const std::optional<WorkerFailure>& failure = options_.injected_failure) {
      tracker.injected_error = &failure->error;
      tracker.injected_step = tracker.step + 1 + failure->step_offset;
    }
    std::optional<Watchdog> watchdog;
    if (options_.watchdog) {
      options_.watchdog->handle_event = [this](const RunEvent& event) {
        shared_->slow_run.Store(event);
      };
      watchdog.emplace(std::span(&tracker, 1), *options_.watchdog);
    }
    const std::unique_ptr<AssertionCapture> capture = options_.make_capture();
    ServeRequests(job, socket);
    ExitWorker(EXIT_SUCCESS);
  } catch (...) {
    ExitWorker(EXIT_FAILURE);
  }
}

void WorkerProcess::ServeRequests(const Job& job, const FileDescriptor& socket) {
  SharedState& shared = *shared_;
  const auto send_buffer = [&] {
    FlushOutputStreams();
    SendAll(socket, {shared.buffer, shared.buffered_size.exchange(0)});
  };
  std::vector<RunRequest> requests;
  RunResult result;
  std::string bytes;
  for (LengthPrefix count = 0; ReceiveAll(socket, &count, sizeof(count));) {
    requests.resize(count);
    if (!ReceiveAll(socket, requests.data(), count * sizeof(RunRequest))) return;
    const Seconds start_time = GetSteadyTime();
    for (const RunRequest& request : requests) {
      ExecuteRequest(job, request, result);
      bytes.assign(sizeof(LengthPrefix), '\0');
      EncodeRunResult(result, bytes);
      const LengthPrefix length = bytes.size() - sizeof(LengthPrefix);
      std::memcpy(bytes.data(), &length, sizeof(length));
      if (shared.buffered_size + bytes.size() > kResultBufferSize) send_buffer();
      if (bytes.size() > kResultBufferSize) {
        SendAll(socket, bytes);
      } else {
        const std::size_t offset = shared.buffered_size;
        shared.buffered_size.store(offset + bytes.copy(shared.buffer + offset, bytes.size()),
                                   std::memory_order_release);
      }
      // An error ends the job, so it must not wait for later requests, which may hang.
      if (FindError(result)) send_buffer();
    }
    shared.request_seconds = (GetSteadyTime() - start_time).count() / static_cast<double>(count);
    send_buffer();
  }
}

void WorkerProcess::Submit(std::span<const RunRequest> requests) {
  const LengthPrefix count = requests.size();
  std::string message(reinterpret_cast<const char*>(&count), sizeof(count));
  message.append(reinterpret_cast<const char*>(requests.data()), requests.size_bytes());
  pending_count_ += std::ssize(requests);
  // If the worker has ended, WaitForAny records that.
  SendAll(socket_, message);
}

bool WorkerProcess::TakeResult(RunResult& result) {
  if (taken_size_ == complete_size_) return false;
  std::string_view bytes = std::string_view(received_).substr(taken_size_ + sizeof(LengthPrefix));
  DecodeRunResult(bytes, result);
  taken_size_ = received_.size() - bytes.size();
  if (2 * taken_size_ >= received_.size()) {
    received_.erase(0, taken_size_);
    complete_size_ -= std::exchange(taken_size_, 0);
  }
  return true;
}

Seconds WorkerProcess::GetRequestDuration() const { return Seconds(shared_->request_seconds); }

void WorkerProcess::WaitForAny(std::span<const std::unique_ptr<WorkerProcess>> workers) {
  std::vector<pollfd> entries;
  Seconds timeout = kMaxPollInterval;
  for (const std::unique_ptr<WorkerProcess>& worker : workers) {
    entries.push_back({worker->failure_ ? -1 : worker->socket_.get(), POLLIN, 0});
    if (worker->options_.run_timeout)
      timeout = std::min(timeout, *worker->options_.run_timeout / kPollsPerTimeout);
  }
  if (poll(entries.data(), entries.size(), ConvertToMilliseconds(timeout)) < 0 && errno != EINTR)
    ThrowSystemError("poll");
  for (std::size_t i = 0; i < workers.size(); ++i) {
    WorkerProcess& worker = *workers[i];
    if (worker.failure_) continue;
    if (entries[i].revents == 0) {
      worker.UpdateState();
    } else if (!worker.ReceiveResults()) {
      worker.RecordFailure(MakeWaitStatusError(worker.KillAndReap()));
    }
  }
}

void WorkerProcess::UpdateState() {
  if (shared_->slow_run.is_full) options_.watchdog->handle_event(shared_->slow_run.Take());
  // The stream does not end with the worker if a child of the subject has inherited the socket.
  int wait_status = kUnknownWaitStatus;
  if (waitpid(process_id_, &wait_status, WNOHANG) != 0) {
    process_id_ = 0;
    return RecordFailure(MakeWaitStatusError(wait_status));
  }
  if (options_.run_timeout && timer_.Update(shared_->tracker) >= *options_.run_timeout) {
    KillAndReap();
    RecordFailure({ErrorCode::kRunTimeout, {options_.run_timeout->count()}});
  }
}

bool WorkerProcess::ReceiveResults() {
  char buffer[kResultBufferSize];
  const ssize_t size = recv(socket_.get(), buffer, sizeof(buffer), MSG_DONTWAIT);
  if (size <= 0) return size < 0 && (errno == EAGAIN || errno == EINTR);
  received_.append(buffer, static_cast<std::size_t>(size));
  CountReceivedResults();
  return true;
}

void WorkerProcess::CountReceivedResults() {
  for (LengthPrefix length = 0; received_.size() - complete_size_ >= sizeof(length);) {
    std::memcpy(&length, received_.data() + complete_size_, sizeof(length));
    if (received_.size() - complete_size_ - sizeof(length) < length) return;
    complete_size_ += sizeof(length) + length;
    --pending_count_;
  }
}

void WorkerProcess::RecordFailure(CheckError error) {
  for (std::size_t size = received_.size(); ReceiveResults() && received_.size() > size;)
    size = received_.size();
  received_.append(shared_->buffer,
                   std::min<std::size_t>(shared_->buffered_size, kResultBufferSize));
  CountReceivedResults();
  const RunTracker& tracker = shared_->tracker;
  error.stage = tracker.stage;
  failure_ = {std::move(error),
              tracker.stage == Stage::kCheck ? 0 : tracker.step - tracker.first_step};
}

int WorkerProcess::KillAndReap() {
  // A process that is already terminating keeps its status.
  kill(process_id_, SIGKILL);
  int wait_status = kUnknownWaitStatus;
  while (waitpid(process_id_, &wait_status, 0) < 0 && errno == EINTR) {
  }
  process_id_ = 0;
  return wait_status;
}

}  // namespace metamorph::internal
