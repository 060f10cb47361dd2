// Figures on the Wisconsin table.
//
// Expected values come from scikit-learn 1.2 (KNeighborsClassifier with algorithm="brute",
// GaussianNB) and SciPy 1.10 (friedmanchisquare; wilcoxon with zero_method="zsplit"). The study in
// tests/benchmarks/classifier/study.py gives those of the eleven relations again. The figures under
// SantosReplication are the paper's, or come from the same recipe with our rule for ties.

#include <metamorph/metamorph.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <map>
#include <string>
#include <vector>

#include "csv_file.h"
#include "transformations.h"
#include "xie_study.h"

namespace classifier {
namespace {

namespace mt = metamorph;

// Equal results put half of all ranks, 569 * 570 / 4, on each side.
constexpr double kEqualResults = 81082.5;

struct ExpectedViolations {
  std::int64_t violations = 0;
  double wilcoxon = kEqualResults;
  double p_value = 1;
};

// Relations that are not listed must never be violated.
void ExpectRelations(const mt::SubjectFindings& subject,
                     std::map<std::string, ExpectedViolations> expected) {
  ASSERT_EQ(subject.relations.size(), 11U);
  for (const mt::RelationFindings& relation : subject.relations) {
    SCOPED_TRACE(subject.name + ", " + relation.name);
    const mt::PairComparison& pair = subject.accuracy_comparison->pair("source", relation.name);
    EXPECT_EQ(relation.violations.count, expected[relation.name].violations);
    EXPECT_EQ(pair.statistic, expected[relation.name].wilcoxon);
    EXPECT_NEAR(pair.p_value, expected[relation.name].p_value, 1e-6);
  }
}

void ExpectFriedman(const mt::SubjectFindings& subject, double statistic, double p_value) {
  EXPECT_NEAR(subject.accuracy_comparison->statistic, statistic, 1e-6) << subject.name;
  EXPECT_NEAR(subject.accuracy_comparison->p_value, p_value, 1e-6) << subject.name;
}

template <class Classify>
std::vector<int> PredictLabels(const DataSet& data, Classify classify) {
  std::vector<int> labels;
  labels.reserve(data.labels.size());
  for (Eigen::Index row = 0; row < data.features.rows(); ++row) {
    labels.push_back(classify(HoldOutRow(data, row)).label);
  }
  return labels;
}

template <class Classifier, class Transformation>
auto ClassifyFollowUp(Classifier classify, Transformation transformation) {
  return
      [=](const Problem& problem) { return classify(transformation(problem, classify(problem))); };
}

class WisconsinTest : public testing::Test {
 protected:
  void SetUp() override {
    std::optional<DataSet> found = LoadWisconsin();
    if (!found) GTEST_SKIP() << "The Wisconsin table is missing: install python3-sklearn.";
    data = *std::move(found);
  }

  // True positives, false negatives, false positives and true negatives.
  std::vector<int> ComputeConfusionMatrix(const std::vector<int>& predicted) const {
    std::vector<int> counts(4);
    for (std::size_t i = 0; i < predicted.size(); ++i) {
      ++counts[(data.labels[i] == kMalignant ? 0 : 2) + (predicted[i] == kMalignant ? 0 : 1)];
    }
    return counts;
  }

  DataSet data;
};

TEST_F(WisconsinTest, TheClassifiersAgreeWithScikitLearn) {
  EXPECT_EQ(ComputeConfusionMatrix(PredictLabels(data, NearestNeighbours{1})),
            (std::vector{182, 30, 18, 339}));
  EXPECT_EQ(ComputeConfusionMatrix(PredictLabels(data, NearestNeighbours{3})),
            (std::vector{186, 26, 16, 341}));
  EXPECT_EQ(ComputeConfusionMatrix(PredictLabels(data, NearestNeighbours{5})),
            (std::vector{188, 24, 14, 343}));
  EXPECT_EQ(ComputeConfusionMatrix(PredictLabels(data, NaiveBayes())),
            (std::vector{189, 23, 12, 345}));
}

TEST_F(WisconsinTest, OnlyNonNecessaryRelationsAreViolated) {
  const mt::StudyResult result =
      MakeXieStudyOfAllClassifiers().Run(MakeLeaveOneOutInputs(data), mt::Threads(2));
  const mt::SubjectFindings& bayes = result.subject("naive Bayes");
  EXPECT_EQ(result.subject("1-NN").accuracy->count, 521);
  EXPECT_EQ(result.subject("3-NN").accuracy->count, 527);
  EXPECT_EQ(result.subject("5-NN").accuracy->count, 531);
  EXPECT_EQ(bayes.accuracy->count, 534);

  ExpectRelations(result.subject("1-NN"), {});
  ExpectRelations(result.subject("3-NN"), {{"MR-4.1", {22, 80524, 0.871822}}});
  ExpectRelations(result.subject("5-NN"), {{"MR-4.1", {20, 79404, 0.627208}}});
  ExpectRelations(bayes, {{"MR-4.2", {2}}, {"MR-5.2", {1, 80798, 0.933355}}});
  EXPECT_EQ(bayes.relation("MR-4.2").violating_inputs, (std::vector<std::int64_t>{215, 485}));
  EXPECT_EQ(bayes.relation("MR-5.2").violating_inputs, std::vector<std::int64_t>{39});

  ExpectFriedman(result.subject("1-NN"), 0, 1);
  ExpectFriedman(result.subject("3-NN"), 2.0, 0.998496);
  ExpectFriedman(result.subject("5-NN"), 19.8, 0.048160);
  ExpectFriedman(bayes, 11.0, 0.443263);
}

// The experiment of Santos et al. (2020), as we infer it: 3-NN, with the patient ID as a feature.
class SantosReplication : public WisconsinTest {
 protected:
  void SetUp() override {
    WisconsinTest::SetUp();
    if (IsSkipped()) return;
    const char* path = std::getenv("WDBC_REFERENCE_CSV");
    if (path == nullptr || !std::filesystem::exists(path)) {
      GTEST_SKIP() << "scikit-learn's table has no patient IDs. Set WDBC_REFERENCE_CSV to a CSV "
                      "file with them in a column headed id, in the order of UCI's wdbc.data.";
    }
    const std::vector<csv::Row> rows = csv::ReadFile(path).rows;
    ASSERT_EQ(rows.size(), 570U) << path << " needs a header and 569 rows";
    const std::size_t id = std::ranges::find(rows[0].cells, "id") - rows[0].cells.begin();
    ASSERT_LT(id, rows[0].cells.size()) << path << " has no column headed id";
    data.features.conservativeResize(Eigen::NoChange, 31);
    for (int i = 0; i < 569; ++i) data.features(i, 30) = std::stod(rows[i + 1].cells.at(id));
  }

  mt::SubjectFindings RunStudy(Protocol protocol) const {
    return MakeXieStudy(protocol)
        .AddSubject("3-NN", knn)
        .Run(MakeLeaveOneOutInputs(data))
        .subjects[0];
  }

  // The paper ignores the star on a copied class.
  static auto CountBenign(const std::vector<int>& labels) {
    return std::ranges::count_if(labels, [](int label) { return label % 2 == kBenign; });
  }

  const NearestNeighbours knn{3};
};

TEST_F(SantosReplication, TheIdAsAFeatureGivesTable1) {
  const std::vector<int> labels = PredictLabels(data, knn);
  EXPECT_EQ(CountBenign(labels), 419);
  EXPECT_EQ(ComputeConfusionMatrix(labels)[0] + ComputeConfusionMatrix(labels)[3], 447);
}

TEST_F(SantosReplication, TheLeakGivesItsRowForMr52) {
  const mt::SubjectFindings found = RunStudy(Protocol::kLeaky);
  const auto remove_half = [](const Problem& problem, const Prediction& source) {
    return RemoveHalfOfOtherClasses(LeakQuery(problem), source);
  };
  EXPECT_EQ(found.accuracy->count, 447);
  EXPECT_EQ(CountBenign(PredictLabels(data, ClassifyFollowUp(knn, remove_half))),
            401);  // And 168 malignant.
  EXPECT_NEAR(found.relation("MR-5.2").accuracy->value, 0.8524, 0.00005);

  // The paper's row for MR-4.1, 414 benign and 76.45%, depends on how distance ties are broken.
  EXPECT_EQ(CountBenign(PredictLabels(data, ClassifyFollowUp(knn, DuplicateOtherClassesWithLeak))),
            422);
  EXPECT_NEAR(found.relation("MR-4.1").accuracy->value, 0.7715, 0.00005);
  ExpectRelations(found, {{"MR-4.1", {75, 78852.5, 0.520078}}, {"MR-5.2", {38, 70623, 0.002829}}});
  ExpectFriedman(found, 280.646884, 0);
}

TEST_F(SantosReplication, WithoutTheLeakMr52IsNeverViolated) {
  const mt::SubjectFindings found = RunStudy(Protocol::kSound);
  EXPECT_EQ(found.relation("MR-5.2").violations.count, 0);
  EXPECT_EQ(found.relation("MR-4.1").violations.count, 39);
  EXPECT_EQ(found.violations.count, 39);
  EXPECT_EQ(found.relation("MR-4.1").accuracy->count, 454);
  ExpectFriedman(found, 13.820513, 0.243085);
}

}  // namespace
}  // namespace classifier
