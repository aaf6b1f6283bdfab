// train, evolve and predict as a user meets them.
#include <sstream>

#include "command_testing.hpp"
#include "mlp_testing.hpp"

using namespace cellsplit::test;

namespace {

constexpr const char* kKinds[] = {"plain", "\"tall, thin\"", "=1+1"};

// Three clouds in sorted order, with features on very different scales.
std::string flowers_csv() {
  Random random(1);
  std::ostringstream text;
  text << "id,height,mass,kind\n";
  for (int row = 0; row < 90; ++row) {
    const int kind = row / 30;
    text << row << ',' << 0.001 * (random.unit() + (kind == 1 ? 2 : 0)) << ','
         << 5000 + (1000 * (random.unit() + (kind == 2 ? 2 : 0))) << ',' << kKinds[kind] << '\n';
  }
  return text.str();
}

// price = 500,000 + 1,000 * rooms^2 - 100 * age
std::string houses_csv() {
  Random random(2);
  std::ostringstream text;
  text << "rooms,age,price\n";
  for (int row = 0; row < 200; ++row) {
    const int rooms = 1 + random.below(9);
    const int age = random.below(100);
    text << rooms << ',' << age << ',' << 500'000 + (1000 * rooms * rooms) - (100 * age) << '\n';
  }
  return text.str();
}

std::string output_of(const ScratchFolder& folder, const std::string& script) {
  const Run run = run_in(folder, script);
  CAPTURE(script, run.err);
  REQUIRE(run.status == 0);
  return run.out;
}

bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

double number_after(const std::string& text, const std::string& key) {
  const size_t at = text.rfind(key);
  return at == std::string::npos ? NAN : std::stod(text.substr(at + key.size()));
}

}  // namespace

TEST_CASE("train and evolve learn classes by default, and predict finds columns by name", "[command][mlp]") {
  const ScratchFolder folder;
  folder.write("flowers.csv", flowers_csv());
  folder.write("new.csv", "Mass;name;height\r\n5500;007;0,0005\r\n5500;b;0,0025\r\n7500;c;0,0005\r\n");
  for (const std::string command : {"train", "evolve --population 32"}) {
    const std::string json =
        output_of(folder, "cellsplit " + command + " flowers.csv --target kind -o m --json");
    CAPTURE(json);
    CHECK(holds(json, R"("features":["height","mass"],"classes":["=1+1","plain","tall, thin"])"));
    CHECK(holds(json, R"("held_out":{"rows":18,"accuracy":1.0})"));
    CHECK(number_after(json, "\"loss\":") < 0.1);
    CHECK(output_of(folder, "cellsplit predict m new.csv") == "kind\nplain\n\"tall, thin\"\n\"'=1+1\"\n");
  }
  CHECK(output_of(folder, "cellsplit predict m --keep name --probabilities -o p.csv <new.csv").empty());
  CHECK(contents_of(folder / "p.csv")
            .starts_with("name,kind,p(=1+1),p(plain),\"p(tall, thin)\"\n\"007\",plain,"));
  CHECK(holds(output_of(folder, "cellsplit predict m new.csv --json"),
              R"({"rows":3,"predictions":["plain","tall, thin","=1+1"],"backend":)"));
  CHECK(output_of(folder, "echo mass,height | cellsplit predict m") == "kind\n");
}

TEST_CASE("a quantity is predicted in the table's own units", "[command][mlp]") {
  const ScratchFolder folder;
  folder.write("houses.csv", houses_csv());
  const std::string summary = output_of(folder, "cellsplit train houses.csv --target price --hidden 16 -o m");
  CAPTURE(summary);
  CHECK(holds(summary, "held out  40 rows"));
  CHECK(holds(summary, "o held out"));
  CHECK(number_after(summary, "R^2 ") > 0.99);
  const std::string prediction = output_of(folder, "printf 'age,rooms\\n50,6\\n' | cellsplit predict m");
  CHECK(std::abs(number_after(prediction, "price\n") - 531'000) < 2000);
}

TEST_CASE("XOR is learned from class codes by each method on each back end", "[command][mlp]") {
  const ScratchFolder folder;
  folder.write("xor.csv", "a,b,y\n0,0,10\n0,1,2\n1,0,2.0\n1,1,10\n");
  for (const std::string backend : {"cpu", "cuda"}) {
    if (backend == "cuda" && !gpu_or_skip()) continue;
    for (const char* command :
         {"train --epochs 300", "train --optimizer sgd --batch 1 --learning-rate 0.05 --members 3 --hidden 8",
          "evolve --generations 60", "evolve --generations 100 --method differential --precision double"}) {
      const std::string run = command + (" --backend " + backend);
      const std::string json = output_of(folder, "cellsplit " + run + " xor.csv --target y -o m --json");
      CAPTURE(run, json);
      CHECK(holds(json, "\"backend\":\"" + backend));
      CHECK(output_of(folder, "cellsplit predict m xor.csv --backend " + backend) == "y\n10\n2\n2\n10\n");
    }
  }
  CHECK(
      holds(output_of(folder, "cellsplit train xor.csv --target y -o m --task regress --json"), "\"rmse\""));
  const std::string early =
      output_of(folder, "cellsplit train xor.csv --target y -o m --target-loss 0.1 --json");
  CHECK(number_after(early, "\"loss\":") < 0.1);
  CHECK(number_after(early, "\"loss\":") > 0.05);
}

TEST_CASE("a seed fixes the model, and the curve has a row for each epoch", "[command][mlp]") {
  const ScratchFolder folder;
  folder.write("houses.csv", houses_csv());
  output_of(folder,
            "t='cellsplit train houses.csv --target price --epochs 12 --members 3'; "
            "$t -o a --curve curve.csv && $t -o b --threads 1 && $t -o c --seed 1");
  CHECK((contents_of(folder / "a") == contents_of(folder / "b")));
  CHECK((contents_of(folder / "a") != contents_of(folder / "c")));
  const std::string curve = contents_of(folder / "curve.csv");
  CHECK(curve.starts_with("epoch,loss,held_out_loss\n1,"));
  CHECK(std::ranges::count(curve, '\n') == 13);
  CHECK(number_after(curve, "\n12,") < number_after(curve, "\n1,"));
}

TEST_CASE("predict takes the columns in order for a model without names", "[command][mlp]") {
  const ScratchFolder folder;
  const Mlp mlp = make_mlp({{}, make_context(CELLSPLIT_CPU, 1), CELLSPLIT_DOUBLE}, plan_of({2, 2}));
  const double weights[] = {1, 2, 3, 4, 0.5, 0};
  ok(cellsplit_mlp_set_weights(mlp, 0, weights));
  ok(cellsplit_mlp_save(mlp, (folder / "m").c_str()));
  CHECK(output_of(folder, "echo 1,10 | cellsplit predict m --no-header") ==
        "prediction 1,prediction 2\n21.5,43\n");
  CHECK(run_in(folder, "echo 1,2,3 | cellsplit predict m --no-header").status == 2);
}

TEST_CASE("predict neither reads one column for two features nor drops a row in silence", "[command][mlp]") {
  const ScratchFolder folder;
  folder.write("cases.csv", "t,T,y\n0,1,0.5\n1,0,1.5\n1,1,2.5\n");
  output_of(folder, "cellsplit train cases.csv --target y --epochs 1 -o m");
  const Run lacking = run_in(folder, "printf 't,y\n1,2\n' | cellsplit predict m");
  CHECK(lacking.status == 2);
  CHECK(holds(lacking.err, R"(only one column for the features "t" and "T")"));
  const Run gap = run_in(folder, "printf 't,T\n1,2\n,\n3,4\n' | cellsplit predict m");
  CHECK(gap.status == 0);
  CHECK(holds(gap.err, "row 4 follows a skipped row"));
  CHECK(run_in(folder, "cellsplit predict m cases.csv").err.empty());
}

TEST_CASE("bad tables and options name their cause, and leave the old model", "[command][mlp]") {
  const ScratchFolder folder;
  folder.write("houses.csv", houses_csv());
  output_of(folder, "cellsplit train houses.csv --target price --epochs 1 -o m");
  const std::string model = contents_of(folder / "m");
  const std::string train = "cellsplit train houses.csv --target price -o m ";
  const auto train_on = [](const std::string& rows) {
    return "printf '" + rows + "' | cellsplit train --target y -o m";
  };
  for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
           {train_on("a,y\n1,2\n,3\n"), "row 3, column \"a\": the cell is empty"},
           {train_on("a,y\nred,2\nblue,3\n"), "--ignore \"a\""},
           {train_on("a,y\n1,2\n2,n/a\n3,4\n"), "row 3, column \"y\": \"n/a\" is not a number"},
           {train_on("a,y\n1,cat\n2,NA\n3,dog\n"), "missing value"},
           {train_on("a,y\n1,cat\n2,\n3,dog\n"), "row 3, column \"y\": the cell is empty"},
           {train_on("a,y\n1,cat\n2,cat\n"), "the same value"},
           {train_on("a,a,y\n1,1,1\n2,2,2\n"), "both named \"a\""},
           {train_on("a,b\n1,1\n2,2\n"), R"(no column "y"; its header has "a", "b")"},
           {train_on("a,y\n"), "two rows"},
           {train + "--hidden 8,x", "--hidden"},
           {train + "--ignore rooms,age", "no column to learn from"},
           {train + "--features price", "--features"},
           {train + "--curve houses.csv", "overwrite"},
           {train + "--optimizer sgd --activation linear --learning-rate 1000", "diverged"},
           {train + "--optimizer sgd --learning-rate 10", "diverged"},
           {train + "--optimizer sgd --learning-rate 1 --epochs 5 --precision double", "diverged"},
           {train + "--optimizer sgd --learning-rate 1e12 --epochs 1 --batch 200 --members 4", "diverged"},
           {"cellsplit train houses.csv --target price -o new --curve ./new", "overwrite"},
           {"cellsplit evolve houses.csv --target price -o nowhere/m --generations 2000000000", "nowhere"},
           {"printf 'rooms\n3\n' | cellsplit predict m", "no column \"age\""},
           {"printf 'rooms,age\n3,old\n' | cellsplit predict m", "row 2, column \"age\""},
           {"cellsplit predict m houses.csv --probabilities", "quantity"},
           {"cellsplit predict m houses.csv -o m", "overwrite"},
           {"cellsplit predict houses.csv m", "cannot load the model houses.csv"}}) {
    const Run run = run_in(folder, script);
    CAPTURE(script, run.err);
    CHECK(run.status == 2);
    CHECK(holds(run.err, cause));
    CHECK(run.out.empty());
  }
  CHECK(run_in(folder, train + "--epochs 2000000000 --time-limit 0.05 --curve c.csv").status == 3);
  CHECK((contents_of(folder / "m") == model));
  CHECK(folder.listing() == "houses.csv m");
}
