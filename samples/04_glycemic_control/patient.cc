#include "patient.h"

#include <algorithm>
#include <cmath>

#include "validation.h"

namespace glycemic {
namespace {

// The brain's uptake plus renal clearance, in mmol/kg/min.
double ComputeInsulinIndependentLoss(const Patient& p, double glucose) {
  return p.f01 * std::min(1.0, glucose / p.gf) + p.kr * p.vg * std::max(0.0, glucose - p.gr);
}

}  // namespace

double ComputeGlucose(const Patient& p, const State& s) { return s[kQ1] / (p.vg * p.weight); }

State ComputeDerivative(const Patient& p, const State& s, Infusion infusion) {
  // X3 can pass 1. Without the floor the liver would then drive glucose below zero.
  const double production = p.egp0 * std::max(0.0, 1 - s[kX3]);
  const double to_tissue = s[kX1] * s[kQ1] - p.k12 * s[kQ2];
  State rate = State::Zero();
  rate[kD1] = p.ag * infusion.food - s[kD1] / p.tg;
  rate[kD2] = (s[kD1] - s[kD2]) / p.tg;
  rate[kS1] = infusion.insulin - s[kS1] / p.ti;
  rate[kS2] = (s[kS1] - s[kS2]) / p.ti;
  rate[kI] = s[kS2] / (p.ti * p.vi * p.weight) - p.ke * s[kI];
  rate[kX1] = p.ka1 * (p.sit * s[kI] - s[kX1]);
  rate[kX2] = p.ka2 * (p.sid * s[kI] - s[kX2]);
  rate[kX3] = p.ka3 * (p.sie * s[kI] - s[kX3]);
  rate[kQ1] = s[kD2] / p.tg +
              p.weight * (production - ComputeInsulinIndependentLoss(p, ComputeGlucose(p, s))) -
              to_tissue;
  rate[kQ2] = to_tissue - s[kX2] * s[kQ2];
  return rate;
}

SteadyState ComputeSteadyState(const Patient& p, double glucose) {
  const double net_production = p.egp0 - ComputeInsulinIndependentLoss(p, glucose);
  ValidateSteadyStateExists(net_production, glucose);
  // The insulin level that cancels the net production is the positive root of a i^2 + b i - c.
  const double a = p.sid * (glucose * p.vg * p.sit + p.egp0 * p.sie);
  const double b = p.egp0 * p.sie * p.k12 - net_production * p.sid;
  const double c = net_production * p.k12;
  const double level = 2 * c / (b + std::sqrt(b * b + 4 * a * c));
  const double insulin = level * p.ke * p.vi * p.weight;

  State s = State::Zero();
  s[kS1] = insulin * p.ti;
  s[kS2] = s[kS1];
  s[kI] = level;
  s[kX1] = p.sit * level;
  s[kX2] = p.sid * level;
  s[kX3] = p.sie * level;
  s[kQ1] = glucose * p.vg * p.weight;
  s[kQ2] = s[kX1] * s[kQ1] / (p.k12 + s[kX2]);
  return {s, insulin};
}

}  // namespace glycemic
