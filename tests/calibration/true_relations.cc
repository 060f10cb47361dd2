#include <cmath>
#include <string>

#include "calibration/scenarios.h"
#include "calibration/vectors.h"

namespace metamorph::calibration {
namespace {

using enum Order;
using enum Statistic;

// Another shape with the same mean and variance.
Output MakeMomentMatchedOutput(const Shape& shape, double shift = 0, double stretch = 1) {
  const Shape& other = FindShape(shape.name == "exponential" ? "left-skewed" : "exponential");
  return [&shape, &other, shift, stretch](double level) {
    return shape.mean + shape.deviation * (stretch * other.GetStandardizedQuantile(level) + shift);
  };
}

// The shape, bent so that only the quantile at `level` stays where it was.
Output MakeQuantileMatchedOutput(const Shape& shape, double level) {
  return [&shape, pivot = shape.quantile(level)](double u) {
    const double value = shape.quantile(u);
    return pivot + (value - pivot) * (value > pivot ? 3 : 0.5);
  };
}

// Levels where the shapes have a gap are included: a sample quantile jumps across it for ever.
const std::vector<std::pair<std::string, double>> kLevels = {
    {"0.5", 0.5}, {"0.9", 0.9}, {"0.99", 0.99}};

Scenario MakeEqualScenario(const Claim& claim, const Shape& shape, const Coupling& coupling) {
  Scenario scenario =
      MakePairedScenario(claim, MakeAffineOutput(shape), MakeAffineOutput(shape), coupling);
  if (shape.whole) scenario.epsilon = 0;
  return scenario;
}

Family MakeEqualFamily(std::string name, const ShapeFilter& filter, const Claim& claim,
                       double detect = kDetect) {
  return MakeFamilyOverShapes(std::move(name), filter,
                              [&](const Shape& shape, const Coupling& coupling) {
                                return SetDetect(detect, MakeEqualScenario(claim, shape, coupling));
                              });
}

Scenario MakeToleranceScenario(Statistic statistic, const Shape& shape, const Coupling& coupling) {
  Claim claim = MakeClaim(statistic);
  claim.within = HasMean(shape) ? shape.deviation / 2 : 0.5;
  return MakePairedScenario(claim, MakeAffineOutput(shape),
                            MakeAffineOutput(shape, 1, *claim.within), coupling);
}

Scenario MakeRelativeToleranceScenario(Statistic statistic, const Shape& shape,
                                       const Coupling& coupling) {
  Claim claim = MakeClaim(statistic);
  claim.within_relative = statistic == kVariance ? 1.05 * 1.05 - 1 : 0.05;
  return MakePairedScenario(claim, MakeAffineOutput(shape), MakeAffineOutput(shape, 1.05),
                            coupling);
}

void AddTolerances(const std::string& name, Statistic statistic, const ShapeFilter& filter,
                   std::vector<Family>& families) {
  if (statistic != kVariance) {
    families.push_back(MakeFamilyOverShapes(name + ", at the edge of Within", filter,
                                            std::bind_front(MakeToleranceScenario, statistic)));
  }
  families.push_back(
      MakeFamilyOverShapes(name + ", at the edge of WithinRelative", filter,
                           std::bind_front(MakeRelativeToleranceScenario, statistic)));
}

void AddBare(std::vector<Family>& families) {
  families.push_back(MakeEqualFamily("Unchanged", IsAnyShape, Claim()));
  families.push_back(MakeEqualFamily("Unchanged, Detect 0.5", IsAnyShape, Claim(), 0.5));
  families.push_back(MakeEqualFamily("Unchanged, Detect 1", IsAnyShape, Claim(), 1));
  // Dividing by 10 and multiplying by 0.1 round differently, which breaks ties.
  families.push_back(MakeFamilyOverShapes(
      "ScaledBy", IsAnyShape, [](const Shape& shape, const Coupling& coupling) {
        Claim claim;
        claim.scale = -0.1;
        return MakePairedScenario(
            claim, MakeAffineOutput(shape), [&shape](double u) { return shape.quantile(u) / -10; },
            coupling);
      }));
  AddTolerances("Unchanged", kDistribution, IsAnyShape, families);
  families.push_back(MakeFamilyOverShapes(
      "Unchanged, spread out by Within", HasMean, [](const Shape& s, const Coupling& c) {
        Claim claim;
        claim.within = s.deviation / 4;
        const auto spread = [&s](double u) {
          return s.quantile(u) + std::copysign(s.deviation / 4, u - 0.5);
        };
        return MakePairedScenario(claim, MakeAffineOutput(s), spread, c);
      }));
  families.push_back(MakeFamilyOverShapes(
      "Unchanged, Detect(Absolute)", HasMean, [](const Shape& shape, const Coupling& c) {
        Scenario scenario = MakeEqualScenario(Claim(), shape, c);
        scenario.parameters.detect_absolute = shape.deviation / 5;
        return scenario;
      }));
  families.push_back(MakeFamilyOverShapes("Unchanged, 10 components, Detect 0.3", IsAnyShape,
                                          [](const Shape& shape, const Coupling& c) {
                                            Scenario scenario = SetDetect(
                                                0.3, MakeEqualScenario(Claim(), shape, c));
                                            scenario.components = 10;
                                            return scenario;
                                          }));
}

void AddOrders(std::vector<Family>& families) {
  const Claim weak = MakeClaim(kDistribution, kDoesNotDecrease);
  families.push_back(MakeEqualFamily("DoesNotDecrease", IsAnyShape, weak));
  families.push_back(MakeEqualFamily("DoesNotDecrease, Detect 1", IsAnyShape, weak, 1));
  families.push_back(MakeFamilyOverShapes(
      "DoesNotDecrease, same mean and higher ranks", IsSkewedRight,
      [&](const Shape& s, const Coupling& c) {
        return MakePairedScenario(weak, MakeAffineOutput(s), MakeAffineOutput(s, 0, s.mean), c);
      }));
  for (const auto& [name, detect] :
       {std::pair{"Increases", kDetect}, std::pair{"Increases, Detect 0.5", 0.5}}) {
    families.push_back(
        MakeFamilyOverShapes(name, HasMean, [detect](const Shape& shape, const Coupling& c) {
          return SetDetect(
              detect,
              MakePairedScenario(MakeClaim(kDistribution, kIncreases), MakeAffineOutput(shape),
                                 MakeAffineOutput(shape, 1, detect * shape.deviation), c));
        }));
  }
}

void AddManyComponents(std::vector<Family>& families) {
  families.push_back(MakeFamilyOverShapes(
      "Increases in 1 of 10 components, Detect 0.5", HasMean,
      [](const Shape& s, const Coupling& c) {
        const Scenario rise =
            MakePairedScenario(MakeClaim(kDistribution, kIncreases), MakeAffineOutput(s),
                               MakeAffineOutput(s, 1, s.deviation / 2), c);
        return SetDetect(0.5, MakeMixedScenario(10, rise, MakeEqualScenario(Claim(), s, c)));
      }));
  families.push_back(MakeFamilyOverShapes(
      "Mean, 10 components, other shape, Detect 0.5", HasMean,
      [](const Shape& s, const Coupling& c) {
        Scenario scenario = SetDetect(0.5, MakePairedScenario(MakeClaim(kMean), MakeAffineOutput(s),
                                                              MakeMomentMatchedOutput(s), c));
        scenario.components = 10;
        return scenario;
      }));
}

void AddAbsolute(std::vector<Family>& families) {
  families.push_back(MakeFamilyOverShapes(
      "Variance, Detect(Absolute)", HasVariance, [](const Shape& s, const Coupling& c) {
        Scenario scenario = MakePairedScenario(MakeClaim(kVariance), MakeAffineOutput(s),
                                               MakeMomentMatchedOutput(s), c);
        scenario.parameters.detect_absolute = s.deviation * s.deviation;
        return scenario;
      }));
  families.push_back(MakeFamilyOverShapes(
      "Quantile 0.75, Detect(Absolute)", HasMean, [](const Shape& s, const Coupling& c) {
        Scenario scenario = MakeEqualScenario(MakeClaim(kQuantile, kEqual, 0.75), s, c);
        scenario.parameters.detect_absolute = s.deviation / 4;
        return scenario;
      }));
}

void AddMeans(std::vector<Family>& families) {
  families.push_back(MakeEqualFamily("Mean", HasMean, MakeClaim(kMean)));
  families.push_back(
      MakeFamilyOverShapes("Mean, other shape", HasMean, [](const Shape& s, const Coupling& c) {
        return MakePairedScenario(MakeClaim(kMean), MakeAffineOutput(s), MakeMomentMatchedOutput(s),
                                  c);
      }));
  for (const auto& [name, detect] : {std::pair{"Mean, against a constant", kDetect},
                                     std::pair{"Mean, against a constant, Detect 1", 1.0}}) {
    families.push_back(
        MakeFamilyOverShapes(name, HasMean, [detect](const Shape& s, const Coupling& c) {
          return SetDetect(detect, MakePairedScenario(MakeClaim(kMean), MakeAffineOutput(s),
                                                      MakeAffineOutput(s, 0, s.mean), c));
        }));
  }
  families.push_back(MakeFamilyOverShapes(
      "Mean increases, whatever the ranks do", HasMean, [](const Shape& s, const auto& c) {
        return MakePairedScenario(MakeClaim(kMean, kIncreases), MakeAffineOutput(s),
                                  MakeMomentMatchedOutput(s, kDetect), c);
      }));
  AddTolerances("Mean", kMean, HasMean, families);
}

// A declared range removes the waiting period, so these rest on the theorem alone.
void AddDeclaredRanges(std::vector<Family>& families) {
  const auto is_bounded = [](const Shape& shape) {
    return HasVariance(shape) &&
           shape.quantile(1e-15) > shape.quantile(1e-5) - 0.01 * shape.deviation &&
           shape.quantile(1 - 1e-15) < shape.quantile(1 - 1e-5) + 0.01 * shape.deviation;
  };
  const auto add = [&](const char* name, const auto& make_scenario) {
    families.push_back(
        MakeFamilyOverShapes(name, is_bounded, [&](const Shape& s, const Coupling& c) {
          Scenario scenario = make_scenario(s, c);
          const double margin =
              0.1 * std::max(std::abs(s.quantile(1e-15)), std::abs(s.quantile(1 - 1e-15)));
          scenario.range = {s.quantile(1e-15) - margin, s.quantile(1 - 1e-15) + margin};
          return SetDetect(0.3, scenario);
        }));
  };
  add("Mean in a range, against a constant, Detect 0.3", [](const Shape& s, const Coupling& c) {
    return MakePairedScenario(MakeClaim(kMean), MakeAffineOutput(s), MakeAffineOutput(s, 0, s.mean),
                              c);
  });
  add("Mean in a range, at WithinRelative, Detect 0.3",
      std::bind_front(MakeRelativeToleranceScenario, kMean));
  add("Variance in a range, Detect 0.3", std::bind_front(MakeEqualScenario, MakeClaim(kVariance)));
}

void AddVariances(std::vector<Family>& families) {
  families.push_back(
      MakeFamilyOverShapes("Variance", HasVariance, [](const Shape& s, const Coupling& c) {
        Claim claim = MakeClaim(kVariance);
        claim.scale = 100;
        return MakePairedScenario(claim, MakeAffineOutput(s), MakeAffineOutput(s, 10), c);
      }));
  for (const auto& [name, detect] : {std::pair{"Variance, other shape", kDetect},
                                     std::pair{"Variance, other shape, Detect 0.5", 0.5}}) {
    families.push_back(
        MakeFamilyOverShapes(name, HasVariance, [detect](const Shape& s, const Coupling& c) {
          return SetDetect(detect, MakePairedScenario(MakeClaim(kVariance), MakeAffineOutput(s),
                                                      MakeMomentMatchedOutput(s, 3), c));
        }));
  }
  families.push_back(
      MakeFamilyOverShapes("Variance increases", HasVariance, [](const Shape& s, const auto& c) {
        return MakePairedScenario(MakeClaim(kVariance, kIncreases), MakeAffineOutput(s),
                                  MakeScaledOutput(s, 1 + kDetect), c);
      }));
  AddTolerances("Variance", kVariance, HasVariance, families);
}

void AddQuantiles(std::vector<Family>& families) {
  for (const auto& [text, level] : kLevels) {
    const Claim claim = MakeClaim(kQuantile, kEqual, level);
    families.push_back(MakeEqualFamily("Quantile " + text, IsAnyShape, claim));
    families.push_back(MakeFamilyOverShapes(
        "Quantile " + text + ", other shape",
        [level](const Shape& s) { return std::isfinite(s.quantile(level)); },
        [&](const Shape& s, const auto& c) {
          return MakePairedScenario(claim, MakeAffineOutput(s), MakeQuantileMatchedOutput(s, level),
                                    c);
        }));
  }
  families.push_back(MakeEqualFamily("Quantile 0.9, Detect 0.5", IsAnyShape,
                                     MakeClaim(kQuantile, kEqual, 0.9), 0.5));
  families.push_back(
      MakeFamilyOverShapes("Quantile 0.75 increases", HasMean, [](const Shape& s, const auto& c) {
        return MakePairedScenario(MakeClaim(kQuantile, kIncreases, 0.75), MakeAffineOutput(s),
                                  MakeAffineOutput(s, 1, kDetect * s.deviation), c);
      }));
  // On a lattice this level can lie as near a step as one likes, where no number of runs is enough.
  const auto smooth = [](const Shape& s) { return HasMean(s) && IsContinuous(s); };
  families.push_back(MakeFamilyOverShapes(
      "Quantile 0.97 increases, Detect 0.5", smooth, [](const Shape& s, const auto& c) {
        return SetDetect(
            0.5, MakePairedScenario(MakeClaim(kQuantile, kIncreases, 0.97), MakeAffineOutput(s),
                                    MakeAffineOutput(s, 1, 0.5 * s.deviation), c));
      }));
  AddTolerances("Quantile 0.5", kQuantile, IsAnyShape, families);
}

void AddBatches(std::vector<Family>& families) {
  const auto add = [&](const char* name, const ShapeFilter& filter, const Claim& claim,
                       double detect) {
    families.push_back(MakeFamilyOverShapes(name, filter, [&](const Shape& s, const Coupling& c) {
      return SetDetect(detect,
                       MakePooledScenario(claim, MakeAffineOutput(s), MakeAffineOutput(s), c, 3));
    }));
  };
  families.push_back(MakeFamilyOverShapes("Pooled in rare bursts, Detect 0.5", IsAnyShape,
                                          std::bind_front(MakeBurstScenario, kDistribution, 0)));
  families.push_back(MakeFamilyOverShapes("Pooled Quantile in rare bursts, Detect 0.5", IsAnyShape,
                                          std::bind_front(MakeBurstScenario, kQuantile, 0)));
  families.push_back(MakeFamilyOverShapes("Pooled Mean in rare bursts, Detect 0.5", HasMean,
                                          std::bind_front(MakeBurstScenario, kMean, 0)));
  families.push_back(MakeFamilyOverShapes("Pooled Variance in rare bursts, Detect 0.5", HasVariance,
                                          std::bind_front(MakeBurstScenario, kVariance, 0)));
  add("Pooled", IsAnyShape, Claim(), kDetect);
  add("Pooled, Detect 1", IsAnyShape, Claim(), 1);
  add("Pooled DoesNotIncrease, Detect 0.3", IsAnyShape, MakeClaim(kDistribution, kDoesNotIncrease),
      0.3);
  add("Pooled Variance, Detect 0.3", HasVariance, MakeClaim(kVariance), 0.3);
  add("Pooled Quantile 0.9, Detect 0.3", IsAnyShape, MakeClaim(kQuantile, kEqual, 0.9), 0.3);
  families.push_back(MakeFamilyOverShapes(
      "Pooled Mean, other shape", HasMean, [](const Shape& s, const Coupling& c) {
        return MakePooledScenario(MakeClaim(kMean), MakeAffineOutput(s), MakeMomentMatchedOutput(s),
                                  c);
      }));
}

void AddCategories(std::vector<Family>& families) {
  for (const auto& [name, detect] :
       {std::pair{"Categories", kDetect}, std::pair{"Categories, Detect 1", 1.0}}) {
    families.push_back(
        MakeFamilyOverShapes(name, IsWhole, [detect](const Shape& s, const Coupling& c) {
          return SetDetect(detect, MakeCategorical(MakeEqualScenario(Claim(), s, c)));
        }));
  }
  families.push_back(MakeFamilyOverCouplings("200 categories, Detect 0.3", [](const Coupling& c) {
    return SetDetect(0.3,
                     MakeCategorical(MakePairedScenario(Claim(), GetZipfLabel, GetZipfLabel, c)));
  }));
  families.push_back(
      MakeFamilyOverShapes("Pooled categories", IsWhole, [](const Shape& s, const Coupling& c) {
        return MakeCategorical(
            MakePooledScenario(Claim(), MakeAffineOutput(s), MakeAffineOutput(s), c, 3));
      }));
  families.push_back(MakeFamilyOverShapes(
      "Categories, at the edge of Within", IsWhole, [](const Shape& s, const Coupling& c) {
        Claim claim;
        claim.within = 0.05;
        const auto moved = [&s](double u) { return u < 0.05 ? 100 : s.quantile(u); };
        return MakeCategorical(MakePairedScenario(claim, MakeAffineOutput(s), moved, c));
      }));
}

}  // namespace

std::vector<Family> MakeTrueRelations() {
  std::vector<Family> families;
  for (const auto add :
       {AddBare, AddOrders, AddManyComponents, AddAbsolute, AddMeans, AddDeclaredRanges,
        AddVariances, AddQuantiles, AddBatches, AddCategories, AddVectorRelations}) {
    add(families);
  }
  return families;
}

}  // namespace metamorph::calibration
