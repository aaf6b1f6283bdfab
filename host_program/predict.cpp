#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "data_table.hpp"
#include "subcommands.hpp"
#include "table_model.hpp"

namespace cellsplit::command {
namespace {

struct PredictOptions {
  std::string model_path;
  TableOptions table;
  std::string output_path;
  std::vector<std::string> kept;
  bool probabilities = false;
};

// A model without names, as a program may save it, takes all columns in their order.
std::vector<size_t> find_features(const DataTable& table, const ModelNames& names, size_t inputs) {
  std::vector<size_t> columns;
  columns.reserve(inputs);
  std::map<size_t, std::string> taken_by;
  for (const std::string& name : names.features) {
    columns.push_back(table.column(name));
    // Names that differ only in case would find the same column.
    if (const std::string& first = taken_by.emplace(columns.back(), name).first->second; first != name) {
      throw Failure(table.file() + " has only one column for the features " + shown(first) + " and " +
                    shown(name));
    }
  }
  if (!columns.empty()) return columns;
  if (table.names().size() != inputs) {
    throw Failure("the model does not name its " + std::to_string(inputs) + " inputs, so " + table.file() +
                  " must have as many columns, not " + std::to_string(table.names().size()));
  }
  columns.resize(inputs);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

class Predictions {
 public:
  Predictions(const Mlp& mlp, ModelNames names, std::vector<double> values, bool with_probabilities)
      : names_(std::move(names)),
        values_(std::move(values)),
        outputs_(info_of(mlp).outputs),
        digits_(info_of(mlp).precision == CELLSPLIT_DOUBLE ? 17 : (has_classes() ? 6 : 10)),
        shows_numbers_(with_probabilities || !has_classes()) {}

  void require_finite(const DataTable& table) const {
    const auto found = std::ranges::find_if(values_, [](double value) { return !std::isfinite(value); });
    if (found == values_.end()) return;
    throw Failure(table.place((found - values_.begin()) / outputs_) +
                  ": the prediction overflows; the row lies far outside what the model has seen");
  }

  void write_csv(Output& out, const DataTable& table, const std::vector<size_t>& kept) const {
    const std::string target = names_.target.empty() ? "prediction" : names_.target[0];
    std::vector<std::vector<const char*>> kept_texts;
    bool target_is_kept = false;
    for (const size_t column : kept) {
      out << Csv{table.names()[column]} << ',';
      kept_texts.push_back(table.texts(column));
      target_is_kept |= table.names()[column] == target;
    }
    write_header(out, target_is_kept ? "predicted " + target : target);
    for (size_t row = 0; row < table.rows(); ++row) {
      for (const std::vector<const char*>& texts : kept_texts) out << Csv{to_utf8(texts[row])} << ',';
      if (has_classes()) out << Csv{class_of(row)};
      for (size_t i = 0; shows_numbers_ && i < outputs_; ++i)
        out << (has_classes() || i > 0 ? "," : "") << number_text(at(row)[i], digits_);
      out << '\n';
    }
  }

  [[nodiscard]] Json json() const {
    const size_t rows = values_.size() / outputs_;
    Json predictions = Json::list();
    Json probabilities = Json::list();
    for (size_t row = 0; row < rows; ++row) {
      if (has_classes()) {
        predictions.add(class_of(row));
        if (shows_numbers_) probabilities.add(Json::list_of(at(row)));
      } else {
        predictions.add(outputs_ == 1 ? Json(at(row)[0]) : Json::list_of(at(row)));
      }
    }
    Json result = Json::object().set("rows", rows).set("predictions", predictions);
    if (has_classes() && shows_numbers_)
      result.set("classes", Json::list_of(names_.classes)).set("probabilities", probabilities);
    return result;
  }

 private:
  [[nodiscard]] bool has_classes() const { return !names_.classes.empty(); }
  [[nodiscard]] std::span<const double> at(size_t row) const { return {&values_[row * outputs_], outputs_}; }
  [[nodiscard]] const std::string& class_of(size_t row) const { return names_.classes[likeliest(at(row))]; }

  void write_header(Output& out, const std::string& target) const {
    if (has_classes() || outputs_ == 1) out << Csv{target};
    for (size_t i = 0; shows_numbers_ && i < outputs_; ++i) {
      if (has_classes()) {
        out << ',' << Csv{"p(" + names_.classes[i] + ")"};
      } else if (outputs_ > 1) {
        out << (i > 0 ? "," : "") << Csv{target + ' ' + std::to_string(i + 1)};
      }
    }
    out << '\n';
  }

  ModelNames names_;
  std::vector<double> values_;
  size_t outputs_;
  int digits_;
  bool shows_numbers_;
};

int run(Session& session, const PredictOptions& options) {
  require_distinct(options.output_path, options.model_path);
  require_distinct(options.output_path, options.table.path);
  const Mlp mlp(cellsplit_mlp_load, session.context(), options.model_path.c_str());
  const cellsplit_mlp_info info = info_of(mlp);
  ModelNames names = ModelNames::of(mlp);
  if (info.loss == CELLSPLIT_CROSS_ENTROPY) {
    while (std::ssize(names.classes) < info.outputs)
      names.classes.push_back(std::to_string(names.classes.size()));
  }
  if (options.probabilities && names.classes.empty())
    throw Failure("--probabilities needs a model of classes, but this one predicts a quantity");

  const DataTable table(session, options.table);
  const std::vector<size_t> kept = table.columns(options.kept);
  const std::vector<double> features = table.numbers(find_features(table, names, info.inputs));
  if (const auto row = table.first_row_after_gap(); row && kept.empty()) {
    session.note(
        table.place(*row) +
        " follows a skipped row, so the predictions do not line up with the table; --keep labels them");
  }
  std::vector<double> values;
  const Timing timing = session.timed([&] { values = predict(mlp, features); });
  const Predictions predictions(mlp, std::move(names), std::move(values), options.probabilities);
  predictions.require_finite(table);

  const bool to_file = !options.output_path.empty() && options.output_path != "-";
  if (to_file) {
    Output file(options.output_path);
    predictions.write_csv(file, table, kept);
    file.commit();
  }
  if (session.options().json) {
    session.print(predictions.json(), timing);
  } else if (!to_file) {
    predictions.write_csv(session.out(), table, kept);
  }
  return 0;
}

Action declare(Arguments args) {
  const auto options = std::make_shared<PredictOptions>();
  args.option("MODEL", "", options->model_path, "A model that train or evolve has saved").required();
  options->table.declare(args);
  args.option("-o,--output", "FILE", options->output_path, "Write the predictions to this file");
  args.option("--keep", "A,B,...", options->kept, "Copy these columns in front of the predictions");
  args.flag("--probabilities", options->probabilities, "Add the probability of each class");
  return [options](Session& session) { return run(session, *options); };
}

}  // namespace

Subcommand predict_subcommand() {
  return {"predict", "Predict a model's target for each row of a table, whose columns are matched by name",
          "  cellsplit predict flowers.safetensors new.csv\n"
          "  cellsplit predict flowers.safetensors new.csv --keep id --probabilities -o species.csv",
          declare};
}

}  // namespace cellsplit::command
