#include "format/run_event_text.h"

#include "execution/executor.h"
#include "format/error_text.h"
#include "format/result_text.h"
#include "metamorph/internal/print.h"

namespace metamorph::internal {
namespace {

std::string FormatEventHeadline(const RunEvent& event, const std::string& stage) {
  if (event.kind == RunEvent::Kind::kSlowRun)
    return "Still executing " + stage + " after " + FormatRoundTrip(event.duration.count()) + " s.";
  if (event.kind == RunEvent::Kind::kSignal)
    return "The process received " + GetSignalName(event.number) + " during " + stage + ".";
  return "The process called exit(" + std::to_string(event.number) + ") during " + stage + ".";
}

const char* GetInputLabel(Stage stage) {
  if (stage == Stage::kRelation || stage == Stage::kOnlyRun || stage == Stage::kExpectation)
    return "Input";
  return stage == Stage::kFollowUpRun ? "Follow-up input" : "Source input";
}

}  // namespace

std::string FormatRunEvent(const Plan& plan, const RunEvent& event,
                           const std::string& replay_command) {
  const Stage stage = GetReportedStage(plan, event.stage);
  ResultText text{FormatEventHeadline(event, GetStageName(stage)), {}};
  if (event.stage != Stage::kCheck) {
    const RunRequest& request = event.request;
    text.fields.emplace_back(
        "Where", "input #" + std::to_string(request.input_index) +
                     (request.run_index < 0 ? ", during shrinking"
                                            : ", run #" + std::to_string(request.run_index)));
  }
  if (!event.input.empty()) text.fields.emplace_back(GetInputLabel(stage), event.input);
  if (!replay_command.empty()) text.fields.emplace_back("Replay", replay_command);
  return JoinResultText(text);
}

}  // namespace metamorph::internal
