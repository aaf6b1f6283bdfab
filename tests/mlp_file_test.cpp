// Saving and loading models.
#include "io_testing.hpp"
#include "mlp_testing.hpp"

using namespace cellsplit::test;

namespace {

Mlp load(const Bench& bench, const std::filesystem::path& path) {
  Mlp mlp;
  ok(cellsplit_mlp_load(mlp.out(), bench.context, path.c_str()));
  return mlp;
}

template <class T>
std::string bytes_of(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

// Users keep their models, so these bytes must open for good. It is a 2-2-1 net with standard scaling.
std::string stored_model() {
  const std::string header =
      R"({"__metadata__":{"cellsplit.checksum":"6aa477c0eda5ba1d3bf52c1d827f4cdb",)"
      R"("cellsplit.features.scaling":"standard","cellsplit.format":"1",)"
      R"("cellsplit.layers.0.activation":"relu","cellsplit.layers.1.activation":"linear",)"
      R"("cellsplit.loss":"squared_error","cellsplit.targets.scaling":"standard","target":"y"},)"
      R"("features.deviation":{"data_offsets":[0,16],"dtype":"F64","shape":[2]},)"
      R"("features.mean":{"data_offsets":[16,32],"dtype":"F64","shape":[2]},)"
      R"("layers.0.bias":{"data_offsets":[72,80],"dtype":"F32","shape":[2]},)"
      R"("layers.0.weight":{"data_offsets":[80,96],"dtype":"F32","shape":[2,2]},)"
      R"("layers.1.bias":{"data_offsets":[96,100],"dtype":"F32","shape":[1]},)"
      R"("layers.1.weight":{"data_offsets":[100,108],"dtype":"F32","shape":[1,2]},)"
      R"("members.epochs":{"data_offsets":[32,40],"dtype":"I64","shape":[1]},)"
      R"("members.loss":{"data_offsets":[40,48],"dtype":"F64","shape":[1]},)"
      R"("members.seed":{"data_offsets":[48,56],"dtype":"I64","shape":[1]},)"
      R"("targets.deviation":{"data_offsets":[56,64],"dtype":"F64","shape":[1]},)"
      R"("targets.mean":{"data_offsets":[64,72],"dtype":"F64","shape":[1]}})";
  return bytes_of<uint64_t>({header.size()}) + header + bytes_of<double>({2, 10}) +
         bytes_of<double>({2, 20}) + bytes_of<int64_t>({0}) + bytes_of<double>({NAN}) +
         bytes_of<int64_t>({0}) + bytes_of<double>({50}) + bytes_of<double>({150}) +
         bytes_of<float>({0.25, -1}) + bytes_of<float>({1, -2, 0.5, 4}) + bytes_of<float>({2}) +
         bytes_of<float>({3, -0.5});
}

}  // namespace

TEST_CASE("a saved model loads as the same model", "[mlp][sanitize]") {
  on_every_bench([](const Bench& bench) {
    const ScratchFolder folder;
    const std::string note = "\"größe\"\n\\ \t";
    for (const cellsplit_scaling scaling :
         {CELLSPLIT_SCALE_NONE, CELLSPLIT_SCALE_MIN_MAX, CELLSPLIT_SCALE_STANDARD}) {
      CAPTURE(scaling);
      NetPlan plan =
          plan_of({3, 5, 4, 2}, CELLSPLIT_RELU,
                  scaling == CELLSPLIT_SCALE_MIN_MAX ? CELLSPLIT_CROSS_ENTROPY : CELLSPLIT_SQUARED_ERROR);
      plan.activations[1] = CELLSPLIT_SIGMOID;
      plan.biases = scaling != CELLSPLIT_SCALE_NONE;
      const Examples examples = random_examples(plan, 9);
      cellsplit_dataset_view view = examples.view();
      view.scaling = scaling;
      view.standardize_targets = scaling == CELLSPLIT_SCALE_STANDARD ? 1 : 0;
      const Dataset dataset = make_dataset(bench, view);
      const Mlp saved = make_mlp(bench, plan, 1 + scaling, 40);
      const cellsplit_train_options plain_sgd = {.epochs = 2, .batch = 2, .optimizer = CELLSPLIT_SGD};
      train(saved, dataset, plain_sgd);
      ok(cellsplit_mlp_set_metadata(saved, "note", note.c_str()));
      ok(cellsplit_mlp_save(saved, (folder / "model").c_str()));
      CHECK(folder.listing() == "model");

      const Mlp loaded = load(bench, folder / "model");
      CHECK(info_of(loaded).precision == bench.precision);
      CHECK(info_of(loaded).scaling == scaling);
      CHECK(weights_of(loaded) == weights_of(saved));
      CHECK(predict(loaded, examples.features) == predict(saved, examples.features));
      CHECK(cellsplit_mlp_metadata(loaded, "note") == note);
      CHECK(cellsplit_mlp_metadata(loaded, "other") == nullptr);
      CHECK(train(loaded, dataset, plain_sgd) == train(saved, dataset, plain_sgd));
    }
  });
}

TEST_CASE("a model of format version 1 keeps opening", "[mlp]") {
  on_every_backend([](const Backend& backend) {
    const ScratchFolder folder;
    const Mlp mlp =
        load({backend, backend.context(), CELLSPLIT_FLOAT}, folder.write("model", stored_model()));
    CHECK(weights_of(mlp) == Values{1, -2, 0.5, 4, 0.25, -1, 3, -0.5, 2});
    CHECK(cellsplit_mlp_metadata(mlp, "target") == std::string("y"));
    // The features scale to (3, 1), the hidden units are 1.25 and 4.5, and the output is 3.5.
    CHECK(predict(mlp, {8, 30}) == Values{(3.5 * 50) + 150});
  });
}

TEST_CASE("a damaged model is refused", "[mlp]") {
  const Bench bench{{}, make_context(CELLSPLIT_CPU, 1), CELLSPLIT_FLOAT};
  const ScratchFolder folder;
  const std::string good = stored_model();
  int serial = 0;
  const auto status_of = [&](const std::string& bytes) {
    Mlp mlp;
    return cellsplit_mlp_load(mlp.out(), bench.context,
                              folder.write(std::to_string(++serial), bytes).c_str());
  };
  for (size_t at = 0; at < good.size(); at += 3) {
    CAPTURE(at);
    CHECK(status_of(good.substr(0, at)) == CELLSPLIT_INVALID_FILE);
    std::string flipped = good;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << (at % 8)));
    CHECK(status_of(flipped) == CELLSPLIT_INVALID_FILE);
  }
  CHECK(status_of(good + '\0') == CELLSPLIT_INVALID_FILE);
  CHECK(status_of("a,b,c\n1,2,3\n") == CELLSPLIT_INVALID_FILE);

  std::string newer = good;
  const std::string version = "\"cellsplit.format\":\"";
  newer[newer.find(version) + version.size()] = '2';
  check_failure(status_of(newer), CELLSPLIT_INVALID_FILE, {"version"});
  Mlp mlp;
  check_failure(cellsplit_mlp_load(mlp.out(), bench.context, (folder / "absent").c_str()), CELLSPLIT_IO_ERROR,
                {"absent"});
}

TEST_CASE("saving replaces a file only as a whole", "[mlp]") {
  const Bench bench{{}, make_context(CELLSPLIT_CPU, 1), CELLSPLIT_FLOAT};
  const ScratchFolder folder;
  const Mlp mlp = make_mlp(bench, plan_of({2, 3, 1}));
  std::filesystem::create_hard_link(folder.write("model", "old"), folder / "witness");
  ok(cellsplit_mlp_save(mlp, (folder / "model").c_str()));
  CHECK(contents_of(folder / "witness") == "old");
  CHECK(weights_of(load(bench, folder / "model")) == weights_of(mlp));
  check_failure(cellsplit_mlp_save(mlp, (folder / "nowhere/model").c_str()), CELLSPLIT_IO_ERROR, {"nowhere"});
  CHECK(folder.listing() == "model witness");
}

TEST_CASE("the fullest header loads, and one of countless items is refused unparsed", "[mlp]") {
  const ScratchFolder folder;
  const Bench bench{{}, make_context(CELLSPLIT_CPU, 1), CELLSPLIT_FLOAT};
  const Mlp mlp = make_mlp(bench, plan_of(std::vector<int>(CELLSPLIT_MAX_LAYERS + 1, 1)), 2);
  for (int key = 0; key < 1000; ++key) ok(cellsplit_mlp_set_metadata(mlp, std::to_string(key).c_str(), "x"));
  check_failure(cellsplit_mlp_set_metadata(mlp, "more", "x"), CELLSPLIT_LIMIT_EXCEEDED);
  ok(cellsplit_mlp_save(mlp, (folder / "full").c_str()));
  cellsplit_mlp* loaded = nullptr;
  ok(cellsplit_mlp_load(&loaded, bench.context, (folder / "full").c_str()));
  cellsplit_mlp_free(&loaded);

  folder.write("deep", std::string("\0\0\1\0\0\0\0\0", 8) + std::string(1 << 16, '['));
  CHECK(cellsplit_mlp_load(&loaded, bench.context, (folder / "deep").c_str()) == CELLSPLIT_INVALID_FILE);
  CHECK_THAT(cellsplit_last_error(), Catch::Contains("too many entries"));
}
