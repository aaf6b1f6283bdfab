// Reading files, against wc and nauty, and the time of a whole tiny run.
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <charconv>

#include "bench/bench.hpp"
#include "command_testing.hpp"
#include "support/families.hpp"
#include "support/random.hpp"

#include <gtools.h>

using namespace cellsplit::test;

namespace {

constexpr int kMillion = 1'000'000;
constexpr double kGigabyte = 1e9;
constexpr int kDegree = 16;

// Runs a program without a shell, in the C locale, and returns whether it succeeded.
bool run_quietly(std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::string locale = "LC_ALL=C";
  char* const environment[] = {locale.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = -1;
  if (posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environment) == 0)
    waitpid(child, &status, 0);
  posix_spawn_file_actions_destroy(&actions);
  return status == 0;
}

// Random edges without loops, in no order. A few repeat, and a few numbers are in none, as in real files.
struct EdgeList {
  int lines;
  uint64_t seed;

  [[nodiscard]] int numbers() const { return lines / (kDegree / 2); }

  [[nodiscard]] std::pair<int, int> edge(int line) const {
    Random random(seed, line);
    const int from = random.below(numbers());
    return {from, (from + 1 + random.below(numbers() - 1)) % numbers()};
  }

  void write(const std::filesystem::path& path) const {
    constexpr int kBlockLines = 100'000;
    constexpr size_t kDigits = 10;
    std::ofstream file(path);
#pragma omp parallel for ordered schedule(dynamic)
    for (int first = 0; first < lines; first += kBlockLines) {
      std::vector<char> text(2 * (kDigits + 1) * kBlockLines);
      char* end = text.data();
      for (int line = first; line < std::min(lines, first + kBlockLines); ++line) {
        const auto [from, to] = edge(line);
        end = std::to_chars(end, end + kDigits, from).ptr;
        *end++ = ' ';
        end = std::to_chars(end, end + kDigits, to).ptr;
        *end++ = '\n';
      }
#pragma omp ordered
      file.write(text.data(), end - text.data());
    }
    if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
  }

  // Whether each line is an edge, and the counts leave no room for others. Making the handle has shown that
  // the rows are symmetric.
  [[nodiscard]] bool is_read_by(cellsplit_reader* reader, const cellsplit_record& record) const {
    const cellsplit_graph_view& view = *record.view;
    std::vector<int> vertex_of(numbers());
    for (int v = 0; v < view.vertices; ++v) {
      const char* name = nullptr;
      ok(cellsplit_reader_vertex_name(reader, v, &name));
      vertex_of.at(std::stoi(name)) = v;
    }
    int missing = 0;
#pragma omp parallel for reduction(+ : missing)
    for (int line = 0; line < lines; ++line) {
      const auto [from, to] = edge(line);
      const size_t* row = view.starts + vertex_of[from];
      missing += std::binary_search(view.neighbors + row[0], view.neighbors + row[1], vertex_of[to]) ? 0 : 1;
    }
    return missing == 0 && record.edges + record.merged_edges == static_cast<uint64_t>(lines);
  }
};

// A line of /proc/self/status, in bytes.
double memory_figure(const std::string& key) {
  const std::string status = contents_of("/proc/self/status");
  const size_t at = status.find(key);
  return at == std::string::npos ? 0 : 1024 * std::stod(status.substr(at + key.size()));
}

Result read_edge_list(const EdgeList& list, const std::filesystem::path& path, int threads) {
  const Context context = make_context(CELLSPLIT_CPU, threads);
  Reader reader;
  Graph handle;
  auto record = sized<cellsplit_record>();
  std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
  const double before = memory_figure("VmRSS:");
  // The file is in the page cache and each run takes new memory, so a long run needs no warming up.
  const double seconds = peer_seconds([&] {
    reader = open_path(context, path);
    ok(cellsplit_reader_next(reader, nullptr, &record));
    handle = make_graph(context, *record.view);
  }, [&] {
    reader.reset();
    handle.reset();
  });
  const size_t graph_bytes = (2 * record.edges * sizeof(int)) + (record.view->vertices * sizeof(size_t));
  char notes[80];
  std::snprintf(notes, sizeof notes, "%.2f GB/s; peak memory %.2f times the graph",
                static_cast<double>(std::filesystem::file_size(path)) / seconds / kGigabyte,
                (memory_figure("VmHWM:") - before) / static_cast<double>(graph_bytes));
  return {.seconds = seconds, .agrees = list.is_read_by(reader, record), .notes = notes};
}

// One thread may take 3 times as long as wc, and 16 must be 6 times as fast as that one.
void run_edge_list(Bench& bench, int edges) {
  const std::string work = "edge list " + short_count(edges) + " to handle, ";
  const bool wants_one = bench.wants(work + "1 thread");
  const bool wants_many = bench.wants(work + "16 threads");
  if (!wants_one && !wants_many) return;
  const ScratchFolder folder;
  const std::filesystem::path path = folder / "edges.txt";
  const EdgeList list{edges, bench.seed()};
  list.write(path);

  const Result one = read_edge_list(list, path, 1);
  if (wants_one) {
    const double wc_seconds = peer_seconds([&] { run_quietly({"wc", "-w", path}); });
    bench.report({work + "1 thread", one.seconds, "wc -w", wc_seconds, {1.0 / 3}, one.agrees, one.notes});
  }
  if (wants_many) {
    const Result many = read_edge_list(list, path, 16);
    const double aim = one.seconds * kGigabyte / static_cast<double>(std::filesystem::file_size(path));
    bench.report({work + "16 threads",
                  many.seconds,
                  "1 thread",
                  one.seconds,
                  {6, std::max(aim, 6.0)},
                  many.agrees,
                  many.notes});
  }
}

void run_sparse6(Bench& bench, int graphs, int vertices, int degree) {
  const std::string work =
      "sparse6, " + short_count(graphs) + " of " + short_count(vertices) + " vertices, 1 thread";
  if (!bench.wants(work)) return;
  std::string text;
  for (int i = 0; i < graphs; ++i)
    text += written(random_graph(vertices, degree, bench.seed() + i), CELLSPLIT_FORMAT_SPARSE6);
  const ScratchFolder folder;
  const std::filesystem::path path = folder.write("graphs.s6", text);

  const Context context = make_context(CELLSPLIT_CPU, 1);
  size_t our_arcs = 0;
  const double seconds = median_seconds([&] {
    const Reader reader = open_path(context, path);
    auto record = sized<cellsplit_record>();
    for (our_arcs = 0; ok(cellsplit_reader_next(reader, nullptr, &record)), record.view != nullptr;) {
      our_arcs += record.view->starts[record.view->vertices];
    }
  });
  size_t their_arcs = 0;
  const double nauty_seconds = peer_seconds([&] {
    FILE* file = std::fopen(path.c_str(), "r");
    if (file == nullptr) throw std::runtime_error("cannot open " + path.string());
    sparsegraph graph{};
    for (their_arcs = 0; read_sg(file, &graph) != nullptr;) their_arcs += graph.nde;
    SG_FREE(graph);
    std::fclose(file);
  });
  bench.report({work, seconds, "nauty read_sg", nauty_seconds, {1}, our_arcs == their_arcs});
}

void run_tiny(Bench& bench) {
  const std::string work = "cellsplit refine on a tiny file";
  if (!bench.wants(work)) return;
  const ScratchFolder folder;
  const std::string path = folder.write("tiny.g6", written(family("grid", 9), CELLSPLIT_FORMAT_GRAPH6));
  if (!run_quietly({"nauty-labelg", "-q", path})) return bench.skip(work, "nauty-labelg is not installed");
  const double seconds = median_seconds([&] { run_quietly({command_path(), "refine", path}); });
  const double labelg_seconds = peer_seconds([&] { run_quietly({"nauty-labelg", "-q", path}); });
  const bool agrees =
      run_in(folder, "cellsplit refine --json tiny.g6").out.find("\"cells\":3,") != std::string::npos;
  bench.report({work, seconds, "labelg", labelg_seconds, {1.0 / 5}, agrees});
}

void run_io(Bench& bench) {
  run_tiny(bench);
  run_sparse6(bench, 100'000, 10, 4);
  run_sparse6(bench, 1000, 1000, 8);
  run_sparse6(bench, 1, kMillion, kDegree);
  run_edge_list(bench, 10 * kMillion);
  run_edge_list(bench, 100 * kMillion);
}

const Suite kSuite("io", run_io);

}  // namespace
