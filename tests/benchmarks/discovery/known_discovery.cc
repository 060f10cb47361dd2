// How many of the known relations a discovery finds, and whether it reports a known false one.

#include <algorithm>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

#include "known_subjects.h"
#include "suite_writer.h"

namespace {

namespace mt = metamorph;

// Sentences of which any one states the relation, or implies it.
using Alternatives = std::vector<std::string>;

class Scorer {
 public:
  void Score(const mt::Discovery& discovery, const std::vector<Alternatives>& true_relations,
             const Alternatives& false_relations = {}) {
    const auto states = [&discovery](const std::string& sentence) {
      const auto matches = [&sentence](const mt::DiscoveredRelation& relation) {
        return relation.transformation + " " + relation.effect == sentence;
      };
      return std::ranges::any_of(discovery.relations, matches) ||
             std::ranges::any_of(discovery.implied_relations, matches);
    };
    for (const Alternatives& relation : true_relations) {
      ++true_count_;
      if (std::ranges::any_of(relation, states)) continue;
      ++missed_count_;
      std::cout << "MISSED: " << relation.front() << "\n";
    }
    for (const std::string& relation : false_relations) {
      if (!states(relation)) continue;
      ++false_count_;
      std::cout << "FALSE: " << relation << "\n";
    }
  }

  void PrintTotals() const {
    std::cout << "\nFound " << true_count_ - missed_count_ << " of " << true_count_
              << " true relations, and reported " << false_count_ << " known false ones.\n";
  }

 private:
  int true_count_ = 0;
  int missed_count_ = 0;
  int false_count_ = 0;
};

void ScoreFunctions(SuiteWriter& suite, Scorer& scorer) {
  const Alternatives odd = {"negating the input negates the output"};
  const Alternatives even = {"negating the input does not change the output"};
  const Alternatives period = {"adding 2 pi to the input does not change the output"};
  const Alternatives antiperiod = {"adding pi to the input negates the output"};
  scorer.Score(
      suite.Add(METAMORPH_DISCOVER(known::Sine, known::kReals)),
      {odd, period, antiperiod, {"subtracting the input from pi does not change the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Cosine, known::kReals)),
               {even, period, antiperiod});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Tangent, known::kReals)),
               {odd, {"adding pi to the input does not change the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Absolute, known::kReals)),
               {even, {"doubling the input doubles the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::SquareRoot, known::kPositiveReals)),
               {{"doubling the input multiplies the output by sqrt(2)"},
                {"adding 20 to the input increases the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Exponential, known::kReals)),
               {{"adding 1 to the input multiplies the output by e"},
                {"adding pi to the input increases the output",
                 "adding 1 to the input increases the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Logarithm, known::kPositiveReals)),
               {{"doubling the input adds log10(2) to the output"},
                {"adding 20 to the input increases the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::LogarithmOfSuccessor, known::kPositiveReals)),
               {}, {"doubling the input adds ln(2) to the output"});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Floor, known::kReals)),
               {{"adding 1 to the input adds 1 to the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Hypotenuse, known::kPoints)),
               {{"doubling x and y doubles the output"},
                {"swapping x and y does not change the output"},
                {"negating x does not change the output"},
                {"doubling x increases the output", "doubling x does not decrease the output"}});
  scorer.Score(
      suite.Add(METAMORPH_DISCOVER(known::Gcd, known::kIntegers)),
      {{"swapping a and b does not change the output"}, {"doubling a and b doubles the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::IgnoreY, known::kPoints)),
               {{"adding 1 to y does not change the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Hash, known::kIntegers)), {});
}

void ScoreSequences(SuiteWriter& suite, Scorer& scorer) {
  const std::vector<Alternatives> relations = {{"permuting the input does not change the output"},
                                               {"doubling the input doubles the output"},
                                               {"adding 1 to the input adds 1 to the output"}};
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Minimum, known::kVectors)), relations);
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Average, known::kVectors)), relations);
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::Sort, known::kVectors)), relations);
  scorer.Score(
      suite.Add(METAMORPH_DISCOVER(known::Dot, known::kVectorPairs)),
      {{"reversing u and v does not change the output"}, {"doubling u doubles the output"}});
}

void ScoreRandomSubjects(SuiteWriter& suite, Scorer& scorer) {
  scorer.Score(
      suite.Add(METAMORPH_DISCOVER(known::DrawNormal, known::kNormals)),
      {{"adding 1 to mu adds 1 to the output"}, {"doubling mu and sigma doubles the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::DrawLognormal, known::kNormals)),
               {{"adding 1 to mu multiplies the output by e"},
                {"doubling mu and sigma maps the output from y to y^2"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::DrawExponential, known::kPositiveReals)),
               {{"doubling the input halves the output"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::DrawGamma, known::kGammas)),
               {{"doubling scale doubles the output"},
                {"doubling shape doubles the mean of the output"},
                {"doubling shape doubles the variance of the output"}},
               {"doubling shape doubles the output"});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::SimulateBrownianMotion, known::kDurations)),
               {{"doubling the input multiplies the output by sqrt(2)"}});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::SimulateQueue, known::kQueues)),
               {{"doubling arrival_rate and service_rate halves the output"},
                {"doubling arrival_rate increases the output",
                 "doubling arrival_rate increases the mean of the output"}},
               {"doubling arrival_rate doubles the mean of the output"});
  scorer.Score(
      suite.Add(METAMORPH_DISCOVER(known::SimulateBirthDeath, known::kBirthDeaths)),
      {{"doubling birth_rate and death_rate and halving duration does not change the output"},
       {"doubling start doubles the mean of the output"},
       {"doubling start doubles the variance of the output"}});
  scorer.Score(
      suite.Add(METAMORPH_DISCOVER(known::SimulateImmigration, known::kImmigrations)),
      {{"doubling immigration_rate and death_rate and halving duration does not change the output"},
       {"doubling immigration_rate doubles the mean of the output"},
       {"doubling immigration_rate doubles the variance of the output"}},
      {"doubling immigration_rate doubles the output"});
  scorer.Score(suite.Add(METAMORPH_DISCOVER(known::SimulateLineProcess, known::kWindows)),
               {{"swapping width and height does not change polygon_count"},
                {"doubling width and height and halving intensity does not change polygon_count"},
                {"doubling intensity doubles the mean of line_count"}},
               {"doubling intensity multiplies the mean of polygon_count by 4"});
}

void PrintCallCenterRunTime() {
  constexpr int kRunCount = 20'000;
  mt::Rng rng(1);
  const std::clock_t start = std::clock();
  for (int run = 0; run < kRunCount; ++run)
    known::SimulateCallCenter(known::kCallCenters.Draw(rng), rng);
  std::cout << "One source run of the call center takes "
            << 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kRunCount
            << " microseconds.\n";
}

}  // namespace

int main(int argc, char** argv) {
  SuiteWriter suite(argc, argv);
  Scorer scorer;
  ScoreFunctions(suite, scorer);
  ScoreSequences(suite, scorer);
  ScoreRandomSubjects(suite, scorer);
  scorer.PrintTotals();
  PrintCallCenterRunTime();
  suite.Add(METAMORPH_DISCOVER(known::SimulateCallCenter, known::kCallCenters, mt::Threads(2)));
}
