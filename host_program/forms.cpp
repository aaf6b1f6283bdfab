#include "forms.hpp"

namespace cellsplit::command {
namespace {

bool is_plain_line(const GraphInput& input) {
  const cellsplit_format format = input.record().format;
  return input.view().colors == nullptr &&
         (format == CELLSPLIT_FORMAT_GRAPH6 || format == CELLSPLIT_FORMAT_SPARSE6 ||
          format == CELLSPLIT_FORMAT_DIGRAPH6);
}

bool is_writable(cellsplit_format format) {
  return format != CELLSPLIT_FORMAT_MATRIX_MARKET && format != CELLSPLIT_FORMAT_METIS;
}

}  // namespace

const cellsplit_form& Canonizer::canonize(const cellsplit_graph_view& view) {
  const auto work = [&] { check(cellsplit_canonize_view(canon_, &view, worker_.watch(), &form_)); };
  if (is_timed_) {
    timing_ = timed(worker_.context(), work);
  } else {
    work();
  }
  return form_;
}

std::string Canonizer::json_line(const GraphInput& input) const {
  cellsplit_hash hash{};
  check(cellsplit_canon_hash(canon_, &hash));
  return timing_.json_line(input.describe().set("graph", input.number()).set("hash", text_of(hash)));
}

void GraphOutputOptions::declare(Arguments args) {
  auto choices = format_choices();
  std::erase_if(choices, [](const auto& choice) {
    return !is_writable(choice.second) || choice.first == "csv" || choice.first == "pace";
  });
  args.option("-o,--output", "FILE", path, "Write the graphs here instead of standard output");
  args.choice("--to", format, choices,
              "By default, the format of -o's extension or one that holds the graph");
}

GraphOutput::GraphOutput(Session& session, const GraphOutputOptions& options,
                         bool replaced_on_standard_output)
    : session_(session),
      is_wanted_(!options.path.empty() || !replaced_on_standard_output),
      chosen_(options.format) {
  if (options.path == "-" && replaced_on_standard_output)
    throw Failure("-o - cannot share standard output with --json or a table");
  if (options.path.empty() || options.path == "-") return;
  if (!has_chosen_format()) check(cellsplit_format_of_path(options.path.c_str(), &chosen_));
  if (!is_writable(chosen_))
    throw Failure("cannot write " + options.path + ": the " + name_of_format(chosen_) +
                  " format can only be read");
  file_.emplace(options.path);
}

void GraphOutput::prepare(GraphInput& input) {
  has_several_ = is_wanted_ && !has_chosen_format() && !is_plain_line(input) && input.has_more();
}

cellsplit_format GraphOutput::format_for(const GraphInput& input) const {
  if (has_chosen_format()) return chosen_;
  if (!is_plain_line(input)) return has_several_ ? CELLSPLIT_FORMAT_DIMACS : CELLSPLIT_FORMAT_AUTO;
  // The options can change a line's direction, and digraph6 has no parallel arcs.
  const cellsplit_format own = input.record().format;
  if (input.view().directed == 0) return own == CELLSPLIT_FORMAT_GRAPH6 ? own : CELLSPLIT_FORMAT_SPARSE6;
  return own == CELLSPLIT_FORMAT_SPARSE6 ? CELLSPLIT_FORMAT_DIMACS : CELLSPLIT_FORMAT_DIGRAPH6;
}

void GraphOutput::commit() {
  if (file_) file_->commit();
}

}  // namespace cellsplit::command
