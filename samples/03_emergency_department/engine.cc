#include "engine.h"

#include <algorithm>
#include <boost/random/discrete_distribution.hpp>
#include <limits>
#include <numeric>
#include <optional>
#include <queue>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace ed {
namespace {

constexpr int kNone = -1;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A step, with its names resolved to indices.
struct Node {
  const Step* step;
  int pool = kNone;
  std::vector<int> children = {};
  int next = kNone;  // The step that follows it in a sequence.
  std::optional<boost::random::discrete_distribution<int>> choice = {};
};

// The execution of one step for one patient.
struct Task {
  int patient;
  int node;
  int parent;
  int pending_child_count = 0;
  double start_time = 0;
};

// An entry in a resource's queue, or in the queue of completion events, where `acuity` is 0.
struct QueueEntry {
  double time;
  int acuity;
  int patient;
  int node;
  int task;

  bool operator>(const QueueEntry& other) const {
    return std::tie(acuity, time, patient, node) >
           std::tie(other.acuity, other.time, other.patient, other.node);
  }
};
using Queue = std::priority_queue<QueueEntry, std::vector<QueueEntry>, std::greater<>>;

struct Pool {
  const Resource* resource;
  int free_unit_count;
  Queue queue = {};
  double busy_time = 0;
  double waiting = 0;
};

class Engine {
 public:
  Engine(const Hooks& hooks, const Model& model, metamorph::Rng& rng)
      : hooks_(hooks), step_streams_(rng.Fork(0)) {
    for (const Resource& resource : model.resources) pools_.push_back({&resource, resource.units});
    AddNode(model.process);
    metamorph::Rng arrival_stream = rng.Fork(1);
    outcome_.patients = DrawPatients(model.arrivals, arrival_stream);
    outcome_.departures.resize(outcome_.patients.size());
  }

  Outcome Run() && {
    std::vector<int> order(outcome_.patients.size());
    std::iota(order.begin(), order.end(), 0);
    const auto arrival = [&](int patient) { return outcome_.patients[patient].arrival; };
    std::ranges::sort(order, {}, [&](int patient) { return std::pair(arrival(patient), patient); });

    auto next = order.begin();
    while (next != order.end() || !completions_.empty()) {
      now_ = std::min(next != order.end() ? arrival(*next) : kInfinity,
                      completions_.empty() ? kInfinity : completions_.top().time);
      for (; next != order.end() && arrival(*next) == now_; ++next) HandleArrival(*next);
      while (!completions_.empty() && completions_.top().time == now_) HandleNextCompletion();
      while (Pool* pool = FindNextPool()) ServeRequest(*pool);
    }
    ComputeSummary(arrival(order.front()));
    return std::move(outcome_);
  }

 private:
  int AddNode(const Step& step) {
    const int index = static_cast<int>(nodes_.size());
    nodes_.push_back({&step});
    for (int pool = 0; pool < std::ssize(pools_); ++pool) {
      if (pools_[pool].resource->name == step.required_resource) nodes_[index].pool = pool;
    }
    if (step.kind == Step::Kind::kChoice) nodes_[index].choice.emplace(step.weights);
    for (const Step& child : step.children) {
      const int added = AddNode(child);
      std::vector<int>& children = nodes_[index].children;
      if (step.kind == Step::Kind::kSequence && !children.empty())
        nodes_[children.back()].next = added;
      children.push_back(added);
    }
    return index;
  }

  void HandleArrival(int patient) {
    ++outcome_.events;
    TraceEvent(patient, SimulationEvent::Kind::kArrives);
    RequestStep({patient, 0, kNone});
  }

  void RequestStep(const Task& task) {
    const int id = AllocateTask(task);
    const Node& node = nodes_[task.node];
    if (node.pool == kNone) return StartTask(id);
    TraceEvent(task.patient, SimulationEvent::Kind::kRequests, node.step);
    pools_[node.pool].queue.push(
        {now_, outcome_.patients[task.patient].acuity, task.patient, task.node, id});
  }

  // The request of highest priority is served first, because serving it may add to another queue.
  // Going pool by pool would make the result depend on the order in which resources are listed.
  Pool* FindNextPool() {
    Pool* best = nullptr;
    for (Pool& pool : pools_) {
      if (pool.free_unit_count == 0 || pool.queue.empty()) continue;
      if (best == nullptr || best->queue.top() > pool.queue.top()) best = &pool;
    }
    return best;
  }

  void ServeRequest(Pool& pool) {
    const QueueEntry entry = pool.queue.top();
    pool.queue.pop();
    --pool.free_unit_count;
    pool.waiting += now_ - entry.time;
    StartTask(entry.task);
  }

  void StartTask(int id) {
    const int patient = tasks_[id].patient;
    const int index = tasks_[id].node;
    const Node& node = nodes_[index];
    const Step::Kind kind = node.step->kind;
    tasks_[id].start_time = now_;
    tasks_[id].pending_child_count =
        kind == Step::Kind::kParallel ? static_cast<int>(node.children.size()) : 1;
    TraceEvent(patient, SimulationEvent::Kind::kStarts, node.step);

    metamorph::Rng rng = step_streams_.Fork(patient).Fork(index);
    switch (kind) {
      case Step::Kind::kWork:
        return completions_.push({now_ + hooks_.draw(node.step->time, rng), 0, patient, index, id});
      case Step::Kind::kSequence:
        return RequestStep({patient, node.children.front(), id});
      case Step::Kind::kChoice:
        return RequestStep({patient, node.children[(*node.choice)(rng)], id});
      case Step::Kind::kParallel:
        for (const int child : node.children) RequestStep({patient, child, id});
    }
  }

  void HandleNextCompletion() {
    const int id = completions_.top().task;
    completions_.pop();
    ++outcome_.events;
    FinishTask(id);
  }

  void FinishTask(int id) {
    const Task task = tasks_[id];
    const Node& node = nodes_[task.node];
    free_task_ids_.push_back(id);
    TraceEvent(task.patient, SimulationEvent::Kind::kFinishes, node.step);
    if (node.pool != kNone) {
      ++pools_[node.pool].free_unit_count;
      pools_[node.pool].busy_time += now_ - task.start_time;
    }
    if (task.parent == kNone) {
      outcome_.departures[task.patient] = now_;
      TraceEvent(task.patient, SimulationEvent::Kind::kLeaves);
    } else if (node.next != kNone) {
      RequestStep({task.patient, node.next, task.parent});
    } else if (--tasks_[task.parent].pending_child_count == 0) {
      FinishTask(task.parent);
    }
  }

  // Finished tasks are reused, so memory is proportional to the patients present at one time.
  int AllocateTask(const Task& task) {
    if (free_task_ids_.empty()) {
      free_task_ids_.push_back(static_cast<int>(tasks_.size()));
      tasks_.emplace_back();
    }
    const int id = free_task_ids_.back();
    free_task_ids_.pop_back();
    tasks_[id] = task;
    return id;
  }

  void TraceEvent(int patient, SimulationEvent::Kind kind, const Step* step = nullptr) const {
    if (!hooks_.trace) return;
    if (step == nullptr || step->kind == Step::Kind::kWork || !step->required_resource.empty()) {
      hooks_.trace({now_, patient, kind, step});
    }
  }

  void ComputeSummary(double first_arrival) {
    outcome_.total_time = now_ - first_arrival;
    for (const Pool& pool : pools_) {
      const auto& [name, units] = *pool.resource;
      if (!pool.queue.empty()) {
        throw std::invalid_argument("deadlock: patients wait for '" + name +
                                    "', and all who hold it are waiting too");
      }
      outcome_.utilisation[name] =
          pool.busy_time > 0 ? pool.busy_time / (units * outcome_.total_time) : 0;
      outcome_.waiting[name] = pool.waiting;
    }
    for (std::size_t i = 0; i < outcome_.patients.size(); ++i) {
      outcome_.stays.push_back(outcome_.departures[i] - outcome_.patients[i].arrival);
    }
    outcome_.mean_stay = std::accumulate(outcome_.stays.begin(), outcome_.stays.end(), 0.0) /
                         static_cast<double>(outcome_.stays.size());
  }

  const Hooks& hooks_;
  metamorph::Rng step_streams_;
  std::vector<Pool> pools_;
  std::vector<Node> nodes_;
  std::vector<Task> tasks_;
  std::vector<int> free_task_ids_;
  Queue completions_;
  double now_ = 0;
  Outcome outcome_;
};

}  // namespace

Outcome Simulate(const Model& model, metamorph::Rng& rng) { return SimulateWith({}, model, rng); }

Outcome SimulateWith(const Hooks& hooks, const Model& model, metamorph::Rng& rng) {
  ValidateModel(model);
  return Engine(hooks, model, rng).Run();
}

}  // namespace ed
