#include "option_subjects.h"

#include <ql/exercise.hpp>
#include <ql/instruments/vanillaoption.hpp>
#include <ql/pricingengines/vanilla/analyticeuropeanengine.hpp>
#include <ql/pricingengines/vanilla/mceuropeanengine.hpp>
#include <ql/quotes/simplequote.hpp>
#include <ql/termstructures/yield/flatforward.hpp>
#include <ql/time/calendars/nullcalendar.hpp>
#include <ql/time/daycounters/actual365fixed.hpp>

namespace options {
namespace {

namespace ql = QuantLib;
using ql::ext::make_shared;

const ql::Date kToday(1, ql::January, 2020);

auto MakeProcess(const Call& call) {
  ql::Settings::instance().evaluationDate() = kToday;
  const auto make_curve = [](double rate) {
    return ql::Handle<ql::YieldTermStructure>(
        make_shared<ql::FlatForward>(kToday, rate, ql::Actual365Fixed()));
  };
  return make_shared<ql::BlackScholesMertonProcess>(
      ql::Handle<ql::Quote>(make_shared<ql::SimpleQuote>(call.spot)), make_curve(call.dividend),
      make_curve(call.rate),
      ql::Handle<ql::BlackVolTermStructure>(make_shared<ql::BlackConstantVol>(
          kToday, ql::NullCalendar(), call.volatility, ql::Actual365Fixed())));
}

ql::VanillaOption MakeOption(const Call& call) {
  return {make_shared<ql::PlainVanillaPayoff>(ql::Option::Call, call.strike),
          make_shared<ql::EuropeanExercise>(kToday + call.days)};
}

}  // namespace

Valuation PriceByFormula(const Call& call) {
  ql::VanillaOption option = MakeOption(call);
  option.setPricingEngine(make_shared<ql::AnalyticEuropeanEngine>(MakeProcess(call)));
  return {option.NPV(), option.delta(), option.gamma()};
}

double PriceByMonteCarlo(const Call& call, mt::Rng& rng) {
  ql::VanillaOption option = MakeOption(call);
  // QuantLib takes the seed 0 to mean the clock.
  option.setPricingEngine(ql::MakeMCEuropeanEngine<>(MakeProcess(call))
                              .withSteps(1)
                              .withSamples(32)
                              .withSeed(rng() | 1));
  return option.NPV();
}

}  // namespace options
