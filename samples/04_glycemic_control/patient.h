// The glucose and insulin model of Hovorka et al. (2004). A test subject, not for clinical use.
#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_PATIENT_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_PATIENT_H_

#include <Eigen/Core>

namespace glycemic {

// The names are the literature's. Time is in minutes, glucose in mmol and insulin in mU.
struct Patient {
  double weight = 70;    // kg
  double vg = 0.16;      // The volume that holds glucose, L/kg.
  double vi = 0.12;      // The volume that holds insulin, L/kg.
  double egp0 = 0.0161;  // The liver's output without insulin, mmol/kg/min.
  double f01 = 0.0097;   // Uptake that needs no insulin, mmol/kg/min.
  double gf = 4.5;       // That uptake fades below this level, mmol/L.
  double gr = 9;         // The kidneys clear glucose above this level, mmol/L,
  double kr = 0.003;     // at this rate.
  double k12 = 0.066;    // The rate of return from tissue to plasma.
  double ag = 0.8;       // The fraction of food that is absorbed.
  double tg = 40;        // The time constant of the gut.
  double ti = 55;        // That of the insulin depot under the skin.
  double ke = 0.138;     // The rate at which insulin is cleared.
  // Insulin's three actions, on transport, disposal and the liver: how fast each follows it,
  double ka1 = 0.006;
  double ka2 = 0.06;
  double ka3 = 0.03;
  // and how strong each is, per mU/L.
  double sit = 51.2e-4;
  double sid = 8.2e-4;
  double sie = 520e-4;

  bool operator==(const Patient&) const = default;
};

// Gut (D), insulin depot (S), plasma insulin (I), its actions (X), plasma and tissue glucose (Q).
enum Compartment { kD1, kD2, kS1, kS2, kI, kX1, kX2, kX3, kQ1, kQ2, kCompartmentCount };
using State = Eigen::Vector<double, kCompartmentCount>;

struct Infusion {
  double food = 0;     // mmol/min
  double insulin = 0;  // mU/min
};

// The rate of change of each compartment.
State ComputeDerivative(const Patient& patient, const State& state, Infusion infusion);
using Equations = State (*)(const Patient&, const State&, Infusion);

// Plasma glucose in mmol/L.
double ComputeGlucose(const Patient& patient, const State& state);

struct SteadyState {
  State state;
  double insulin;  // The infusion that maintains it, mU/min.
};

// The fasting state that stays at `glucose`. Throws std::invalid_argument if there is none.
SteadyState ComputeSteadyState(const Patient& patient, double glucose);

inline constexpr double kMmolPerGram = 1000 / 180.16;
inline constexpr double kMgDlPerMmolL = 18.016;
inline constexpr double kMilliunitsPerUnit = 1000;
inline constexpr double kMinutesPerHour = 60;

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_PATIENT_H_
