#include "lesson.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

namespace cellsplit::command {
namespace {

constexpr size_t kMostClasses = 1000;
constexpr size_t kMostCodes = 20;

bool is_one_of(const std::string& text, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, lower_case(text)) > 0;
}

bool are_class_codes(const std::vector<double>& values) {
  std::set<double> codes;
  for (const double value : values) {
    codes.insert(value);
    if (value != std::floor(value) || codes.size() > kMostCodes) return false;
  }
  return 2 * codes.size() <= values.size();
}

// Numbers the classes in the order of their keys, and names each as its first row does.
template <class Key>
void number_classes(const std::vector<Key>& keys, const std::vector<const char*>& texts, Lesson& lesson) {
  std::map<Key, size_t> numbers;
  for (size_t row = 0; row < keys.size(); ++row) numbers.emplace(keys[row], row);
  for (auto& [key, number] : numbers) {
    lesson.names.classes.push_back(to_utf8(texts[number]));
    number = lesson.names.classes.size() - 1;
  }
  for (const Key& key : keys) lesson.examples.targets.push_back(static_cast<double>(numbers[key]));
  lesson.examples.class_count = static_cast<int>(numbers.size());
}

void read_class_names(Session& session, const DataTable& table, size_t column, bool is_sure, Lesson& lesson) {
  const std::vector<const char*> texts = table.texts(column);
  const std::vector<std::string_view> names(texts.begin(), texts.end());
  for (size_t row = 0; row < names.size(); ++row) {
    if (names[row].empty()) table.fail_at(row, column, "the cell is empty");
    if (!is_sure && is_one_of(texts[row], {"na", "n/a", "#n/a", "nan", "null", "?", "#value!", "#ref!"})) {
      table.fail_at(row, column,
                    shown(names[row]) + " marks a missing value; give --task classify if it is a class");
    }
  }
  number_classes(names, texts, lesson);
  std::map<std::string, std::string> spellings;
  for (const std::string& name : lesson.names.classes) {
    if (const auto [first, is_new] = spellings.emplace(lower_case(name), name); !is_new)
      session.note(shown(first->second) + " and " + shown(name) + " are two classes");
  }
  std::vector<size_t> sizes(lesson.names.classes.size());
  for (const double number : lesson.examples.targets) ++sizes[static_cast<size_t>(number)];
  // Among classes of many rows, a lone one is often a misspelling.
  constexpr size_t kManyRows = 5;
  for (size_t row = 0; row < names.size() && names.size() >= kManyRows * sizes.size(); ++row) {
    if (sizes[static_cast<size_t>(lesson.examples.targets[row])] == 1)
      session.note(table.place(row) + " is the only one of the class " + shown(names[row]));
  }
}

void read_target(Session& session, const DataTable& table, size_t column, int task, Lesson& lesson) {
  const std::string name = shown(table.names()[column]);
  const size_t numbers = table.count_numbers(column);
  const bool classify = task == LessonOptions::kClassify;
  if (classify ? numbers < table.rows() : task == LessonOptions::kAutomatic && 2 * numbers < table.rows()) {
    read_class_names(session, table, column, classify, lesson);
  } else if (std::vector<double> values = table.numbers({&column, 1});
             classify || (task == LessonOptions::kAutomatic && are_class_codes(values))) {
    number_classes(values, table.texts(column), lesson);
    if (!classify) session.note(name + " is taken as class codes; --task regress makes it a quantity");
  } else {
    lesson.examples.targets = std::move(values);
    return;
  }
  const size_t classes = lesson.names.classes.size();
  if (classes < 2) throw Failure("the target " + name + " has the same value in every row");
  if (classes > kMostClasses || (!classify && classes > kMostCodes && 2 * classes > table.rows())) {
    throw Failure("the target " + name + " has " + std::to_string(classes) + " different values in " +
                  std::to_string(table.rows()) + " rows, which are too many for classes");
  }
}

// In a sorted table, a row's number would give its class away.
bool labels_rows(const std::string& name) {
  return is_one_of(name, {"", "#", "id", "row", "unnamed: 0", "rownames"});
}

std::vector<size_t> choose_features(Session& session, const DataTable& table, const LessonOptions& options,
                                    size_t target) {
  std::vector<size_t> chosen = table.columns(options.features);
  if (std::ranges::count(chosen, target) > 0) throw Failure("the target cannot be one of --features");
  const std::vector<size_t> ignored = table.columns(options.ignored);
  for (size_t column = 0; options.features.empty() && column < table.names().size(); ++column) {
    const std::string& name = table.names()[column];
    if (column == target || std::ranges::count(ignored, column) > 0) continue;
    if (name.empty()) {
      session.note("left out column " + std::to_string(column + 1) + ", which has no name");
    } else if (labels_rows(name)) {
      session.note("left out the column " + shown(name) + ", which labels the rows; --features can name it");
    } else {
      chosen.push_back(table.column(name));
    }
  }
  if (chosen.empty()) throw Failure(table.file() + " has no column to learn from beside the target");
  return chosen;
}

std::vector<double> read_features(const DataTable& table, const std::vector<size_t>& columns) try {
  return table.numbers(columns);
} catch (const Failure& failure) {
  const auto lacking =
      std::ranges::find_if(columns, [&](size_t c) { return table.count_numbers(c) < table.rows(); });
  if (lacking == columns.end() || table.count_numbers(*lacking) > 0) throw;
  throw Failure(failure.what() + ("; features are numbers, and --ignore " + shown(table.names()[*lacking])) +
                    " leaves a column out",
                failure.status());
}

}  // namespace

void LessonOptions::declare(Arguments args) {
  table.declare(args);
  args.option("--target", "COLUMN", target, "The column to predict: class names, codes or a quantity")
      .required();
  args.option("--features", "A,B,...", features, "The columns to learn from; all others by default");
  args.option("--ignore", "A,B,...", ignored, "Columns to leave out");
  args.either("--features", "--ignore");
  args.choice("--task", task, {{"auto", kAutomatic}, {"classify", kClassify}, {"regress", kRegress}},
              "Whether the target holds classes or a quantity");
}

Dataset Examples::dataset(cellsplit_context* context) const {
  const bool classify = class_count > 0;
  const std::vector<int> classes(targets.begin(), classify ? targets.end() : targets.begin());
  const auto view = sized<cellsplit_dataset_view>({.samples = static_cast<int>(rows()),
                                                   .inputs = inputs,
                                                   .outputs = outputs(),
                                                   .features = features.data(),
                                                   .targets = classify ? nullptr : targets.data(),
                                                   .classes = classify ? classes.data() : nullptr,
                                                   .scaling = CELLSPLIT_SCALE_STANDARD,
                                                   .standardize_targets = classify ? 0 : 1});
  return Dataset(cellsplit_dataset_init, context, &view);
}

std::pair<Examples, Examples> Examples::split(double share, uint64_t seed) const {
  std::vector<std::vector<size_t>> groups(outputs());
  for (size_t row = 0; row < rows(); ++row)
    groups[class_count > 0 ? static_cast<size_t>(targets[row]) : 0].push_back(row);
  std::mt19937_64 random(seed);
  Examples rest{inputs, class_count};
  Examples apart = rest;
  size_t seen = 0;
  for (std::vector<size_t>& group : groups) {
    std::ranges::shuffle(group, random);
    seen += group.size();
    const auto wanted = static_cast<size_t>(std::llround(share * static_cast<double>(seen)));
    for (const size_t row : group) {
      Examples& part = apart.rows() < wanted && row != group.back() ? apart : rest;
      part.features.insert(part.features.end(), features.data() + (row * inputs),
                           features.data() + ((row + 1) * inputs));
      part.targets.push_back(targets[row]);
    }
  }
  return {std::move(rest), std::move(apart)};
}

Lesson::Lesson(Session& session, const LessonOptions& options) {
  const DataTable table(session, options.table);
  const size_t target = table.column(options.target);
  if (table.rows() < 2) throw Failure(table.file() + " needs at least two rows below its header");
  const std::vector<size_t> columns = choose_features(session, table, options, target);
  examples.inputs = static_cast<int>(columns.size());
  examples.features = read_features(table, columns);
  read_target(session, table, target, options.task, *this);
  names.target = {table.names()[target]};
  for (const size_t column : columns) names.features.push_back(table.names()[column]);
}

}  // namespace cellsplit::command
