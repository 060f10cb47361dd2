#include <cmath>
#include <string>
#include <tuple>

#include "calibration/scenarios.h"
#include "calibration/vectors.h"

namespace metamorph::calibration {
namespace {

using enum Order;
using enum Statistic;

const std::vector<std::pair<std::string, double>> kDetects = {
    {"0.05", 0.05}, {"0.1", 0.1}, {"0.2", 0.2}, {"0.5", 0.5}, {"1", 1}};

Scenario MakeShiftScenario(const Claim& claim, double detect, const Shape& shape,
                           const Coupling& coupling) {
  return SetDetect(
      detect, MakePairedScenario(claim, MakeAffineOutput(shape),
                                 MakeAffineOutput(shape, 1, detect * shape.deviation), coupling));
}

bool IsContinuousWithVariance(const Shape& shape) {
  return IsContinuous(shape) && HasVariance(shape);
}

// Under Mean, a count of 1 in under detect^2 / 2 of the runs may explain a smaller shift.
ShapeFilter SelectDetectableShapes(Statistic statistic, double detect) {
  return [=](const Shape& shape) {
    return HasMean(shape) && (statistic != kMean || !shape.whole || shape.deviation > detect / 2);
  };
}

// Normal outputs with independent seeds leave the method no slack, so they get rows of their own.
Family MakeSingleFamily(const std::string& name, Scenario scenario) {
  scenario.name = name;
  return {name, {std::move(scenario)}};
}

// A `share` of the runs jump by as much as moves the mean by `detect` pooled deviations.
Scenario MakeJumpScenario(const Claim& claim, double detect, double share, const Shape& shape,
                          const Coupling& coupling) {
  // Solves (share j)^2 = detect^2 (1 + share (1 - share) j^2 / 2) for a jump of j deviations.
  const double jump =
      shape.deviation * detect / std::sqrt(share * (share - detect * detect * (1 - share) / 2));
  Scenario scenario = SetDetect(detect, MakePairedScenario(claim, MakeAffineOutput(shape),
                                                           MakeAffineOutput(shape), coupling));
  scenario.draw = [draw = scenario.draw, share, jump](Rng& rng, std::size_t component, auto& source,
                                                      auto& follow_up) {
    draw(rng, component, source, follow_up);
    if (DrawUniform(rng) < share) follow_up.back() += jump;
  };
  return scenario;
}

// The chance of a 1 rises from `chance` by `detect` pooled deviations.
Scenario MakeEventScenario(const Claim& claim, double detect, double probability,
                           const Coupling& coupling, bool absolute) {
  double raised = probability;
  for (int step = 0; step < 100; ++step) {
    raised = probability +
             detect * std::sqrt((probability * (1 - probability) + raised * (1 - raised)) / 2);
  }
  const auto event = [](double p) { return [p](double u) { return u > 1 - p ? 1.0 : 0.0; }; };
  Scenario scenario =
      SetDetect(detect, MakePairedScenario(claim, event(probability), event(raised), coupling));
  scenario.epsilon = 0;
  if (absolute) {
    scenario.parameters = TestParameters();
    scenario.parameters.detect_absolute = raised - probability;
  }
  return scenario;
}

Family MakeEventFamily(const std::string& name, const Claim& claim, double detect, bool labels,
                       bool absolute = false) {
  Family family{name, {}};
  for (const auto& [text, probability] :
       {std::pair{"0.2%", 0.002}, {"2%", 0.02}, {"10%", 0.1}, {"30%", 0.3}}) {
    for (const Coupling& coupling : GetCouplings()) {
      Scenario& scenario = family.scenarios.emplace_back(
          MakeEventScenario(claim, detect, probability, coupling, absolute));
      scenario.name = name + ": " + text + ", " + coupling.name;
      scenario.categorical = labels;
    }
  }
  return family;
}

void AddNormal(std::vector<Family>& families) {
  const Shape& normal = FindShape("normal");
  const Coupling& independent = FindCoupling("independent");
  for (const auto& [text, detect] : kDetects) {
    const auto add = [&](const char* name, Scenario scenario) {
      families.push_back(
          MakeSingleFamily(name + (", normal, Detect " + text), std::move(scenario)));
    };
    add("Shift under Mean", MakeShiftScenario(MakeClaim(kMean), detect, normal, independent));
    add("Shift under Unchanged", MakeShiftScenario(Claim(), detect, normal, independent));
    add("Spread under Unchanged",
        SetDetect(detect, MakePairedScenario(Claim(), MakeAffineOutput(normal),
                                             MakeScaledOutput(normal, 1 + detect))));
    add("Spread under Variance",
        SetDetect(detect,
                  MakePairedScenario(MakeClaim(kVariance), MakeScaledOutput(normal, 1 + detect),
                                     MakeAffineOutput(normal))));
  }

  families.push_back(MakeSingleFamily(
      "Shift in 1 of 100 components, Detect 0.3",
      MakeMixedScenario(
          100, MakeShiftScenario(Claim(), 0.3, normal, independent),
          MakePairedScenario(Claim(), MakeAffineOutput(normal), MakeAffineOutput(normal)))));
}

void AddShifts(std::vector<Family>& families) {
  const auto add = [&](const char* name, const Claim& claim, double detect) {
    families.push_back(MakeFamilyOverShapes(name, SelectDetectableShapes(claim.statistic, detect),
                                            std::bind_front(MakeShiftScenario, claim, detect)));
  };
  add("Shift under Unchanged", Claim(), kDetect);
  add("Shift under Unchanged, Detect 0.5", Claim(), 0.5);
  add("Shift under Mean", MakeClaim(kMean), kDetect);
  add("Shift under Mean, Detect 0.5", MakeClaim(kMean), 0.5);
  add("Shift under Mean, Detect 1", MakeClaim(kMean), 1);
  add("Shift against DoesNotIncrease", MakeClaim(kDistribution, kDoesNotIncrease), kDetect);
  add("Shift against Decreases", MakeClaim(kDistribution, kDecreases), kDetect);
  add("Shift under Quantile 0.75", MakeClaim(kQuantile, kEqual, 0.75), kDetect);
  families.push_back(MakeFamilyOverShapes(
      "No change under ShiftedBy a third of Detect 0.5", IsContinuousWithVariance,
      [](const Shape& s, const Coupling& c) {
        Claim claim;
        claim.shift = s.deviation / 6;
        Scenario scenario =
            SetDetect(0.5, MakePairedScenario(claim, MakeAffineOutput(s), MakeAffineOutput(s), c));
        scenario.must_resolve_change = true;
        return scenario;
      }));
  // In a far tail, Detect is a share of the runs: here 5% of them, which cross the quantile.
  families.push_back(MakeFamilyOverShapes(
      "Tail under Quantile 0.97, Detect 0.3", IsContinuous, [](const Shape& s, const Coupling& c) {
        const double share = 0.3 * std::sqrt(0.97 * 0.03);
        const auto heavier = [&s, share](double u) {
          return s.quantile(u > 0.97 - share ? 1 - 0.03 * (1 - u) / (0.03 + share) : u);
        };
        return SetDetect(0.3, MakePairedScenario(MakeClaim(kQuantile, kEqual, 0.97),
                                                 MakeAffineOutput(s), heavier, c));
      }));
  families.push_back(MakeFamilyOverShapes(
      "No change under Increases", HasMean, [](const Shape& s, const Coupling& c) {
        Scenario scenario =
            SetDetect(0.3, MakePairedScenario(MakeClaim(kDistribution, kIncreases),
                                              MakeAffineOutput(s), MakeAffineOutput(s), c));
        scenario.may_be_undecided = true;
        return scenario;
      }));
  families.push_back(MakeFamilyOverShapes("Higher mean but lower ranks under Increases",
                                          IsSkewedRight, [](const Shape& s, const Coupling& c) {
                                            return MakePairedScenario(
                                                MakeClaim(kDistribution, kIncreases),
                                                MakeAffineOutput(s, 0, s.mean - 0.04 * s.deviation),
                                                MakeAffineOutput(s), c);
                                          }));
  families.push_back(MakeFamilyOverShapes("Shift under Pooled in rare bursts, Detect 0.5", HasMean,
                                          std::bind_front(MakeBurstScenario, kDistribution, 0.5)));
  families.push_back(MakeFamilyOverShapes("Shift under Pooled Mean in rare bursts, Detect 0.5",
                                          SelectDetectableShapes(kMean, 0.5),
                                          std::bind_front(MakeBurstScenario, kMean, 0.5)));
  families.push_back(MakeFamilyOverShapes("Shift under Quantile 0.75, Detect(Absolute)", HasMean,
                                          [](const Shape& s, const Coupling& c) {
                                            Scenario scenario = MakeShiftScenario(
                                                MakeClaim(kQuantile, kEqual, 0.75), 0.3, s, c);
                                            scenario.parameters = TestParameters();
                                            scenario.parameters.detect_absolute = 0.3 * s.deviation;
                                            return scenario;
                                          }));
  const auto light_tailed = [](const Shape& s) {
    return HasVariance(s) && std::abs(s.GetStandardizedQuantile(1e-3)) < 4.5 &&
           s.GetStandardizedQuantile(1 - 1e-3) < 4.5;
  };
  families.push_back(MakeFamilyOverShapes(
      "Spread of light tails, Detect(Absolute)", light_tailed,
      [](const Shape& s, const Coupling& c) {
        Scenario scenario = MakePairedScenario(MakeClaim(kVariance), MakeAffineOutput(s),
                                               MakeScaledOutput(s, 1.5), c);
        scenario.parameters.detect_absolute = 1.25 * s.deviation * s.deviation;
        return scenario;
      }));
  families.push_back(
      MakeFamilyOverShapes("Shift beyond Within", HasMean, [](const Shape& s, const Coupling& c) {
        Claim claim;
        claim.within = kDetect * s.deviation;
        return MakePairedScenario(claim, MakeAffineOutput(s),
                                  MakeAffineOutput(s, 1, 2 * *claim.within), c);
      }));
  families.push_back(MakeFamilyOverShapes(
      "Shift under Mean, Detect(Absolute)", HasMean, [](const Shape& s, const Coupling& c) {
        Scenario scenario = MakeShiftScenario(MakeClaim(kMean), 0.2, s, c);
        scenario.parameters = TestParameters();
        scenario.parameters.detect_absolute = 0.2 * s.deviation;
        return scenario;
      }));
  for (const auto& [name, statistic] : {std::pair{"Shift under Pooled, Detect 0.3", kDistribution},
                                        {"Shift under Pooled Mean, Detect 0.3", kMean}}) {
    families.push_back(MakeFamilyOverShapes(
        name, SelectDetectableShapes(statistic, 0.3),
        [statistic](const Shape& s, const Coupling& c) {
          return SetDetect(0.3, MakePooledScenario(MakeClaim(statistic), MakeAffineOutput(s),
                                                   MakeAffineOutput(s, 1, 0.3 * s.deviation), c));
        }));
  }
}

void AddRareFaults(std::vector<Family>& families) {
  const auto plain = [](const Shape& shape) {
    return shape.name == "normal" || shape.name == "exponential" || shape.name == "die";
  };
  for (const auto& [text, share] : {std::pair{"0.52%", 0.0052}, {"0.7%", 0.007}, {"2%", 0.02}}) {
    const std::string name = std::string("Jump in ") + text + " of runs";
    const auto add = [&](const char* under, const Claim& claim) {
      families.push_back(MakeFamilyOverShapes(
          name + under, plain, std::bind_front(MakeJumpScenario, claim, kDetect, share)));
    };
    add(" under Unchanged", Claim());
    add(" under Mean", MakeClaim(kMean));
  }
  // The ranks fall, as claimed, while the mean rises.
  families.push_back(MakeFamilyOverShapes(
      "Faster, but 2% stall, under Decreases", plain, [](const Shape& s, const Coupling& c) {
        Scenario scenario =
            MakeJumpScenario(MakeClaim(kDistribution, kDecreases), 0.12, 0.02, s, c);
        scenario.parameters.detect = kDetect;
        scenario.draw = [draw = scenario.draw, gain = 0.02 * s.deviation](Rng& rng, std::size_t i,
                                                                          auto& a, auto& b) {
          draw(rng, i, a, b);
          b.back() -= gain;
        };
        return scenario;
      }));
  families.push_back(MakeEventFamily("Likelier event under Unchanged", Claim(), kDetect, false));
  families.push_back(
      MakeEventFamily("Likelier event under Mean", MakeClaim(kMean), kDetect, false));
  families.push_back(
      MakeEventFamily("Likelier event under Mean, Detect 0.5", MakeClaim(kMean), 0.5, false));
  // The commonest label, at 13%, gains by Detect, and all the others lose in proportion.
  families.push_back(
      MakeFamilyOverCouplings("Likelier category of 200, Detect 0.3", [](const Coupling& c) {
        const auto likelier = [](double u) {
          return u < 0.135 ? 1 : GetZipfLabel((u - 0.135) / 0.865);
        };
        return SetDetect(0.3,
                         MakeCategorical(MakePairedScenario(Claim(), GetZipfLabel, likelier, c)));
      }));
  for (const auto& [name, detect, labels] :
       {std::tuple{"Likelier event under Mean, Detect(Absolute)", 0.2, false},
        {"Much likelier event under Mean, Detect(Absolute)", 0.5, false},
        {"Likelier category, Detect(Absolute)", 0.2, true}}) {
    families.push_back(MakeEventFamily(name, labels ? Claim() : MakeClaim(kMean), detect, labels,
                                       /*absolute=*/true));
  }
  families.push_back(MakeEventFamily("Likelier category", Claim(), kDetect, true));
  families.push_back(MakeEventFamily("Likelier category, Detect 0.5", Claim(), 0.5, true));
}

}  // namespace

std::vector<Family> MakeFaults() {
  std::vector<Family> families;
  for (const auto add : {AddNormal, AddShifts, AddRareFaults, AddVectorFaults}) add(families);
  return families;
}

}  // namespace metamorph::calibration
