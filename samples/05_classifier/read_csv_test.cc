#include <gtest/gtest.h>

#include <fstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "data.h"

namespace classifier {
namespace {

using Strings = std::vector<std::string>;

DataSet ReadText(const std::string& text, const CsvOptions& options = {}) {
  const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
  const std::string path = testing::TempDir() + name + ".csv";
  std::ofstream(path, std::ios::binary) << text;
  return ReadCsv(path, options);
}

void ExpectReadError(const std::string& text, const std::string& expected,
                     const CsvOptions& options = {}) {
  try {
    ReadText(text, options);
    ADD_FAILURE() << "Accepted:\n" << text;
  } catch (const std::runtime_error& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, expected, error.what());
  }
}

void ExpectFeatures(const DataSet& data, const std::vector<double>& expected) {
  EXPECT_EQ(std::vector(data.features.data(), data.features.data() + data.features.size()),
            expected);
}

TEST(ReadCsv, ReadsEveryDialectToTheSameValues) {
  for (const char* text : {
           "1.5,20,b\n-2,30,a\n0.25,40,a\n4,5e1,b",
           "\xEF\xBB\xBFx,y,kind\r\n1.5,20,b\r\n-2,30,a\r\n\r\n0.25,40,a\r\n4,50,b\r\n,,\r\n",
           "Results;;\nx;y;kind\n1,5;20;b\n-2;30;a\n0,25;40;a\n4;50;b\n",
           "1,5;20;b\r-2,0;30;a\r0,25;40;a\r4,0;50;b\r",
           "kind\tx\ty\nb\t1.5\t20\na\t-2\t30\na\t0.25\t40\nb\t+4\t50\n",
           "\"ID\",\"kind\",x,y,\n7, b, 1.5, \"20\"\n8,a,-2,30\n9,a,0.25,40\n10,b,4,50\n",
           ",x,y,kind\n0,1.5,20,1\n1,-2,30,0\n2,0.25,40,0\n3,4,50,1\n",
           // Other separators inside cells, quoted and unquoted.
           "x,y,kind\n1.5,20,\"b;\tb\"\n-2,30,\"a;\ta\"\n0.25,40,\"a;\ta\"\n4,50,\"b;\tb\"\n",
           "x,y,kind\n1.5,20,b;b\n-2,30,a;a\n0.25,40,a;a\n4,50,b;b\n",
       }) {
    SCOPED_TRACE(text);
    const DataSet data = ReadText(text);
    ExpectFeatures(data, {1.5, 20, -2, 30, 0.25, 40, 4, 50});
    EXPECT_EQ(data.labels, (std::vector{1, 0, 0, 1}));
  }
}

TEST(ReadCsv, SelectsColumnsByHeadingOrNumber) {
  const DataSet data = ReadText("y,row,x\n1,1,5\n0,2,6\n0,3,7\n1,4,8\n", {"Y", {"2"}});
  EXPECT_EQ(data.labels, (std::vector{1, 0, 0, 1}));
  ExpectFeatures(data, {5, 6, 7, 8});
  EXPECT_EQ(data.ignored, Strings{"column 'row'"});
}

TEST(ReadCsv, RejectsAHeaderWithFewerCellsThanTheRows) {
  const std::string rows = "1,5,9,a\n2,6,9,b\n3,7,8,a\n4,8,8,b\n";
  ExpectReadError("x,y,kind\n" + rows, "line 1: the header has fewer cells than the rows");
  ExpectFeatures(ReadText(",x,y,kind\n" + rows, {"kind"}), {5, 9, 6, 9, 7, 8, 8, 8});
  ExpectFeatures(ReadText("x,kind\n5,a,\n6,b,\n7,a,\n8,b,\n"), {5, 6, 7, 8});
}

TEST(ReadCsv, RequiresTheDecimalMarkIfAMarkMaySeparateThousands) {
  const std::string text = "x;kind\n950;a\n1.200;a\n12.000;b\n7;b\n";
  ExpectReadError(text, "line 3: column 'x' holds '1.200'; its mark may separate thousands");
  ExpectFeatures(ReadText(text, {.decimal_mark = ','}), {950, 1200, 12000, 7});
  ExpectFeatures(ReadText(text, {.decimal_mark = '.'}), {950, 1.2, 12, 7});
  ExpectReadError("x,kind\n950,a\n1.200,a\n3,b\n7,b\n", "--decimal-mark");
  ExpectFeatures(ReadText("x,kind\n0.950,a\n1.200,a\n3,b\n7,b\n"), {0.95, 1.2, 3, 7});
  ExpectReadError("x;kind\n1,5;a\n1.200;a\n3;b\n7;b\n", "line 3: column 'x' holds '1.200'");
  ExpectFeatures(ReadText("x;kind\n-1.234.567,5;a\n1;a\n3;b\n7;b\n", {.decimal_mark = ','}),
                 {-1234567.5, 1, 3, 7});
  ExpectReadError("x;kind\n12.34;a\n1;a\n3;b\n7;b\n", "holds '12.34'", {.decimal_mark = ','});
}

TEST(ReadCsv, RequiresTheHeaderOptionIfTheFirstRowIsAmbiguous) {
  const std::string rows = "5,6,1\n7,8,1\n9,3,2\n4,4,2\n";
  for (const char* first_row : {"0,1,2\n", "NA,6,1\n", "2020,2021,kind\n"}) {
    ExpectReadError(first_row + rows, "line 1: this row may be a header or data");
  }
  EXPECT_EQ(ReadText("0,1,2\n" + rows, {.has_header = true}).labels, (std::vector{0, 0, 1, 1}));
  EXPECT_EQ(ReadText("0,1,2\n" + rows, {.has_header = false}).labels, (std::vector{1, 0, 0, 1, 1}));
  ExpectReadError("NA,a\n1,a\n2,a\n3,b\n4,b\n", "line 1: this row may be a header or data");
}

TEST(ReadCsv, MergesSpellingsOfOneIntegerLabel) {
  const DataSet data = ReadText("x,kind\n5,1\n6,1.0\n7,0.00\n8,0\n");
  EXPECT_EQ(data.classes, (Strings{"0", "1"}));
  EXPECT_EQ(data.labels, (std::vector{1, 1, 0, 0}));
}

TEST(ReadCsv, RequiresTheExactOptionForLabelsThatDifferInCaseOrFormat) {
  const std::string text = "x,kind\n5,A\n6,a\n7,A\n8,a\n";
  ExpectReadError(text, "line 3: 'a' may or may not mean the same as 'A' on line 2");
  EXPECT_EQ(ReadText(text, {.exact_labels = true}).classes, (Strings{"A", "a"}));
  ExpectReadError("x,kind\n5,1.1\n6,1.10\n7,1.1\n8,1.10\n", "--exact-labels");
}

TEST(ReadCsv, IgnoresAndReportsOtherTextColumns) {
  const DataSet data =
      ReadText("Survey\nname,x,kind,note\np1,5,1,\nq2,6,0,2nd try\nr3,7,0,\ns4,8,1,\n");
  ExpectFeatures(data, {5, 6, 7, 8});
  EXPECT_EQ(data.label_column, "column 'kind'");
  EXPECT_EQ(data.ignored,
            (Strings{"line 1 (a title)", "column 'name' (text)", "column 'note' (text)"}));
}

TEST(ReadCsv, RequiresTheLabelColumnIfThereAreSeveralCandidates) {
  const std::string text = "site,x,kind\nnorth,5,1\nnorth,6,0\nsouth,7,0\nsouth,8,1\n";
  ExpectReadError(text, "column 'site' and column 'kind' may each be the label");
  EXPECT_EQ(ReadText(text, {"kind"}).labels, (std::vector{1, 0, 0, 1}));
}

TEST(ReadCsv, ReportsTheLineAndValueOfInvalidInput) {
  const std::string valid = "x,y,kind\n1.5,2,a\n3,4,a\n5,6,b\n7,8,b\n";
  const std::pair<std::string, const char*> cases[] = {
      {valid + "9,,a\n", "line 6: column 'y' is empty"},
      {valid + "9,NaN,a\n", "line 6: column 'y' holds 'NaN'"},
      {valid + "9,\"1,234\",a\n", "line 6: column 'y' holds '1,234'"},
      {valid + "9,1,5,a\n", "line 6: found 4 cells"},
      {valid + "9,1,\n", "line 6: column 'kind' is empty"},
      {valid + "16,20,Total\n", "line 6: column 'kind' holds 'Total'; no other row"},
      {valid + "9,1\"0,a\n", "line 6: a quotation mark"},
      {valid + "9,1,b\xE9nin\n", "line 6: the text is not UTF-8"},
      {std::string("x\0,\0y\0", 6), "line 1: the text is not UTF-8"},
      {"x,y,kind\n1,5%,a\n2,6%,a\n3,7%,b\n4,8%,b\n", "line 2: column 'y' holds '5%'"},
      {"1,a\n2,a\n3,a\n4,a\n", "at least two classes"},
      {"1 a\n2 a\n3 b\n4 b\n", "found one column"},
      {"", "at least four rows"},
  };
  for (const auto& [text, expected] : cases) ExpectReadError(text, expected);
  ExpectReadError("x,X,kind\n1,2,a\n3,4,a\n5,6,b\n7,8,b\n", "several columns are headed 'x'",
                  {"kind", {"x"}});
}

}  // namespace
}  // namespace classifier
