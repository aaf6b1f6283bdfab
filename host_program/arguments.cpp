#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <sstream>

#include "handles.hpp"
#include "output.hpp"

namespace cellsplit::command {
namespace {

constexpr const char* kOverview = R"(Examples:
  cellsplit refine network.csv -o cells.csv
  geng 6 | cellsplit refine --json
  cellsplit refine --help

Exit status: 0 for success, 1 for "not isomorphic", 2 for an error, 3 for a time limit.)";

// CLI11 alone would read 010 as 8, and -1 as a huge unsigned number.
template <class Number>
Number parse_number(const std::string& name, const std::string& text) {
  Number value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size()) {
    const char* wanted = std::is_integral_v<Number> ? "a whole number in range" : "a number";
    throw CLI::ValidationError(name, "\"" + text + "\" is not " + wanted);
  }
  return value;
}

}  // namespace

Option& Option::required() {
  option_->required();
  return *this;
}

Option& Option::range(double low, double high) {
  option_->check([low, high](const std::string& text) {
    char* stop = nullptr;
    const double value = std::strtod(text.c_str(), &stop);
    std::ostringstream complaint;
    complaint.precision(std::numeric_limits<double>::digits10);
    if (*stop == '\0' && !(value >= low && value <= high))
      complaint << text << " is not from " << low << " to " << high;
    return complaint.str();
  });
  return *this;
}

template <class T>
Option Arguments::option(const std::string& names, const std::string& placeholder, T& value,
                         const std::string& help) {
  CLI::Option* added = nullptr;
  if constexpr (std::is_arithmetic_v<T>) {
    added = app_->add_option_function<std::string>(
        names, [names, &value](const std::string& text) { value = parse_number<T>(names, text); }, help);
  } else {
    added = app_->add_option(names, value, help);
  }
  if (names.starts_with('-')) added->group(heading_)->allow_extra_args(false);
  return Option(added->type_name(placeholder));
}

template Option Arguments::option(const std::string&, const std::string&, std::string&, const std::string&);
template Option Arguments::option(const std::string&, const std::string&, std::vector<std::string>&,
                                  const std::string&);
template Option Arguments::option(const std::string&, const std::string&, int&, const std::string&);
template Option Arguments::option(const std::string&, const std::string&, uint64_t&, const std::string&);
template Option Arguments::option(const std::string&, const std::string&, double&, const std::string&);

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help)->group(heading_);
}

void Arguments::choice(const std::string& names, int& value,
                       const std::vector<std::pair<std::string, int>>& choices, const std::string& help) {
  // A later word for the same value is an alias, which the help leaves out.
  std::string listed;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (i == 0 || choices[i].second != choices[i - 1].second)
      listed += (i == 0 ? "" : "|") + choices[i].first;
  }
  const auto choose = [=, &value](const CLI::results_t& words) {
    const std::string& word = words.front();
    const auto found = std::ranges::find(choices, word, &std::pair<std::string, int>::first);
    if (found == choices.end()) throw CLI::ValidationError(names, "\"" + word + "\" is not one of " + listed);
    value = found->second;
    return true;
  };
  app_->add_option(names, CLI::callback_t(choose), help)->type_name(listed)->group(heading_);
}

void Arguments::either(const std::string& first, const std::string& second) {
  app_->get_option(first)->excludes(app_->get_option(second));
}

Action parse_command_line(int argc, char** argv, const std::vector<Subcommand>& subcommands,
                          const std::function<void(Arguments)>& declare_common) {
  CLI::App app("Exact partition refinement of graphs, on the GPU and the CPU.", "cellsplit");
  app.set_version_flag("--version", std::string("cellsplit ") + cellsplit_version());
  app.footer(kOverview);
  app.require_subcommand(0, 1);
  app.fallthrough(false);
  Action chosen;
  for (const Subcommand& subcommand : subcommands) {
    CLI::App* added = app.add_subcommand(subcommand.name, subcommand.summary);
    added->footer(std::string("Examples:\n") + subcommand.examples);
    // Declaring only the chosen subcommand's options keeps a tiny run short.
    added->preparse_callback([&, added](size_t /*remaining*/) {
      chosen = subcommand.declare(Arguments(*added));
      declare_common(Arguments(*added, "Common options"));
    });
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    Output out("-");
    out << text.str();
    out.commit();
    return {};
  } catch (const CLI::ParseError& error) {
    const auto used = app.get_subcommands();
    throw Failure(error.what() +
                  ("\nSee: cellsplit " + (used.empty() ? "" : used[0]->get_name() + " ") + "--help"));
  }
  if (!chosen) throw Failure("a subcommand is needed\n\n" + app.help());
  return chosen;
}

}  // namespace cellsplit::command
