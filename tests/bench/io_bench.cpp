// Reading files, against wc and nauty, and the time of a whole tiny run.
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <charconv>
#include <optional>

#include "bench/bench.hpp"
#include "command_testing.hpp"
#include "support/families.hpp"
#include "support/random.hpp"

#include <gtools.h>

using namespace cellsplit::test;

namespace {

constexpr int kMillion = 1'000'000;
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

void write_shuffled(const TestGraph& graph, uint64_t seed, const std::filesystem::path& path) {
  std::vector<std::pair<int, int>> edges;
  edges.reserve(graph.arc_count() / 2);
  for (int v = 0; v < graph.vertices; ++v) {
    for (const int w : graph.row(v)) {
      if (v < w) edges.emplace_back(v, w);
    }
  }
  Random random(seed);
  for (int i = static_cast<int>(edges.size()) - 1; i > 0; --i)
    std::swap(edges[i], edges[random.below(i + 1)]);
  std::ofstream file(path);
  for (const auto& [v, w] : edges) {
    char line[32];
    char* end = std::to_chars(line, line + 12, v).ptr;
    *end++ = ' ';
    end = std::to_chars(end, end + 12, w).ptr;
    *end++ = '\n';
    file.write(line, end - line);
  }
}

// Isolated vertices are not in an edge list, so the rows are compared by name.
bool has_same_rows(cellsplit_reader* reader, const cellsplit_graph_view& view, const TestGraph& graph) {
  std::vector<int> named(view.vertices);
  for (int v = 0; v < view.vertices; ++v) {
    const char* name = nullptr;
    ok(cellsplit_reader_vertex_name(reader, v, &name));
    named[v] = std::stoi(name);
  }
  bool same = view.starts[view.vertices] == graph.arc_count();
  for (int v = 0; v < view.vertices && same; ++v) {
    const std::span row(view.neighbors + view.starts[v], view.neighbors + view.starts[v + 1]);
    same = std::ranges::equal(row, graph.row(named[v]), {}, [&](int w) { return named[w]; });
  }
  return same;
}

// A line of /proc/self/status, in bytes.
double memory_figure(const std::string& key) {
  const std::string status = contents_of("/proc/self/status");
  const size_t at = status.find(key);
  return at == std::string::npos ? 0 : 1024 * std::stod(status.substr(at + key.size()));
}

Result read_edge_list(const TestGraph& graph, const std::filesystem::path& path, int threads) {
  const Context context = make_context(CELLSPLIT_CPU, threads);
  Reader reader;
  Graph handle;
  auto record = sized<cellsplit_record>();
  std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
  const double before = memory_figure("VmRSS:");
  const double seconds = median_seconds(
      [&] {
        reader = open_path(context, path);
        ok(cellsplit_reader_next(reader, nullptr, &record));
        handle = make_graph(context, *record.view);
      },
      [&] {
        reader.reset();
        handle.reset();
      });
  const double graph_bytes =
      sizeof(int) * static_cast<double>(graph.arc_count()) + sizeof(size_t) * graph.vertices;
  char notes[80];
  std::snprintf(notes, sizeof notes, "%.0f MB/s; peak memory %.2f times the graph",
                static_cast<double>(std::filesystem::file_size(path)) / seconds / kMillion,
                (memory_figure("VmHWM:") - before) / graph_bytes);
  return {.seconds = seconds, .agrees = has_same_rows(reader, *record.view, graph), .notes = notes};
}

void run_edge_list(Bench& bench, int edges) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder / "edges.txt";
  std::optional<TestGraph> graph;
  double count_seconds = 0;
  // Sixteen threads must be 6 times as fast as the one thread that takes 3 times as long as wc.
  for (const auto& [threads, target] : {std::pair(1, Target{1.0 / 3}), std::pair(16, Target{2})}) {
    const std::string work = "edge list " + short_count(edges) + " to handle, " + std::to_string(threads) +
                             (threads == 1 ? " thread" : " threads");
    if (!bench.wants(work)) continue;
    if (!graph) {
      graph = random_graph(edges / (kDegree / 2), kDegree, bench.seed());
      write_shuffled(*graph, bench.seed(), path);
      count_seconds = peer_seconds([&] { run_quietly({"wc", "-w", path}); });
    }
    Result result = read_edge_list(*graph, path, threads);
    std::tie(result.work, result.peer, result.peer_seconds, result.target) =
        std::tuple(work, "wc -w", count_seconds, target);
    bench.report(result);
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
