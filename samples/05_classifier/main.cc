// Prints the study for a CSV file, or for the default data set.

#include <CLI/CLI.hpp>
#include <cstdint>
#include <exception>
#include <iostream>
#include <string>

#include "xie_study.h"

int main(int argc, char** argv) try {
  std::string path;
  classifier::CsvOptions options;
  CLI::App app(
      "Counts how often four classifiers violate eleven relations on a table.\n"
      "Give a column by its heading, or by its number from 1.");
  CLI::Option* file = app.add_option("file", path, "A CSV file");
  app.add_option("label_column", options.label_column, "The column of class labels");
  app.add_option("ignored_columns", options.ignored_columns, "Columns that are not features");
  app.add_flag_function(
         "--header,!--no-header", [&](std::int64_t count) { options.has_header = count > 0; },
         "Whether the first row is a header")
      ->needs(file);
  app.add_option_function<std::string>(
         "--decimal-mark", [&](const std::string& mark) { options.decimal_mark = mark.front(); },
         "The other mark may then separate thousands")
      ->check(CLI::IsMember({".", ","}))
      ->needs(file);
  app.add_flag("--exact-labels", options.exact_labels, "Treat each spelling of a label as a class")
      ->needs(file);
  CLI11_PARSE(app, argc, argv);

  const classifier::DataSet data =
      *file ? classifier::ReadCsv(path, options) : classifier::LoadDefaultDataSet();
  std::cout << data.features.rows() << " rows, " << data.features.cols() << " features\n";
  if (!data.label_column.empty()) std::cout << "Label: " << data.label_column << '\n';
  for (const std::string& name : data.classes) std::cout << "Class: " << name << '\n';
  for (const std::string& part : data.ignored) std::cout << "Ignored: " << part << '\n';
  std::cout << classifier::MakeXieStudyOfAllClassifiers().Run(MakeLeaveOneOutInputs(data));
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
