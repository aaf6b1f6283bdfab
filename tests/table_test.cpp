// Tables of named columns, in the forms in which spreadsheets and scripts save them.
#include "io_testing.hpp"
#include "testing.hpp"

using namespace cellsplit::test;

namespace {

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

class Table {
 public:
  explicit Table(std::string_view text, const cellsplit_table_options& given = {}) {
    const ScratchFolder folder;
    const cellsplit_table_options options = sized(given);
    ok(cellsplit_table_init(handle.out(), make_context(CELLSPLIT_CPU, 1), folder.write("t.csv", text).c_str(),
                            &options));
    ok(cellsplit_table_describe(handle, &info));
  }

  [[nodiscard]] Texts names() const { return {info.names, info.names + info.columns}; }

  [[nodiscard]] Numbers numbers(size_t column) const {
    Numbers values(info.rows);
    ok(cellsplit_table_numbers(handle, column, values.data()));
    return values;
  }

  [[nodiscard]] Texts texts(size_t column) const {
    std::vector<const char*> cells(info.rows);
    ok(cellsplit_table_texts(handle, column, cells.data(), nullptr));
    return {cells.begin(), cells.end()};
  }

  Handle<cellsplit_table, cellsplit_table_free> handle;
  cellsplit_table_info info = sized<cellsplit_table_info>();
};

std::string utf16(std::string_view ascii) {
  std::string text = "\xff\xfe";
  for (const char c : ascii) (text += c) += '\0';
  return text;
}

// The message of reading the first column as numbers.
std::string complaint_about(std::string_view text) try {
  return "none, but " + std::to_string(Table(text).numbers(0).size()) + " numbers";
} catch (const std::runtime_error& error) {
  return error.what();
}

}  // namespace

TEST_CASE("one table reads the same however it was saved", "[table]") {
  for (const std::string& text : Texts{
           "x,y,kind\n1.5,-2,a\n1250,4,b\n",
           "\xef\xbb\xbfx,y,kind\r\n1.5,-2,a\r\n1250,4,b",
           "x,y,kind\r1.5,-2,a\r1250,4,b\r",
           utf16("x\ty\tkind\r\n1.5\t-2\ta\r\n1250\t4\tb\r\n"),
           "x;y;kind\n1,5;-2;a\n1.250,00;4;b\n",
           "sep=;\nx;y;kind\n1,5;(2);a\n1\u00a0250;+4;b\n",
           "\"x\",\"y\",\"kind\"\n\"1.5\",\"\u22122\",\"a\"\n\"1,250\",4e0,\"b\"\n",
           "x, y, kind\n $1.50 , 2- , a\n\"$1,250.00\", 4. , b\n",
           "x   y  kind\n1.5 -2 a\n1250 4 b\n",
           "# x y kind\n1.5 -2 a\n# a remark\n1250 4 b\n",
           "My table,,\nMade by,Ann,\n,,\nx,y,kind\n1.5,-2,a\n,,\n\n1250,4,b\n\n",
           "Lengths, widths, kinds\n\nx,y,kind\n1.5,-2,a\n1250,4,b\n",
           "x,y,kind,\n1.5,-2,a,\nx,y,kind,\n1250,4,b,\nTotal,2,,\n",
       }) {
    CAPTURE(text);
    const Table table(text);
    REQUIRE(table.names() == Texts{"x", "y", "kind"});
    CHECK(table.numbers(0) == Numbers{1.5, 1250});
    CHECK(table.numbers(1) == Numbers{-2, 4});
    CHECK(table.texts(2) == Texts{"a", "b"});
  }
}

TEST_CASE("odd tables keep their columns and rows", "[table]") {
  const Table broken("\"sepal\nlength\",note\n1,\"a, \"\"b\"\"\r\nc\"\n\n2,5\" disk\n3\n");
  CHECK(broken.names() == Texts{"sepal length", "note"});
  CHECK(broken.texts(1) == Texts{"a, \"b\" c", "5\" disk", ""});
  CHECK(broken.info.row_numbers[1] == 4);

  CHECK(Table(",a,b\n0,1,2\n1,3,4\n").names() == Texts{"", "a", "b"});
  CHECK(Table("#,2023,2024\n1,5,6\n").names() == Texts{"#", "2023", "2024"});
  CHECK(Table("sepal length\n1\n2\n3\n").names() == Texts{"sepal length"});
  CHECK(Table("length in cm\n1,5\n2,5\n3\n").numbers(0) == Numbers{1.5, 2.5, 3});
  CHECK(Table("a,b\n").info.rows == 0);
  CHECK(Table("a,b\nsum,1\nproduct,2\nsum,3\n").info.rows == 3);
  CHECK(Table("a,b\n50%,TRUE\n-2.5 %,false\n").numbers(0) == Numbers{0.5, -0.025});
  CHECK(Table("a,b\n50%,TRUE\n-2.5 %,false\n").numbers(1) == Numbers{1, 0});

  const Table bare("5,6\n7,8\n", {.no_header = 1});
  CHECK(bare.names() == Texts{"1", "2"});
  CHECK(bare.numbers(1) == Numbers{6, 8});
}

TEST_CASE("a number such as 1,234 is read only where the table or the caller settles it", "[table]") {
  CHECK(Table("a;b\n1.234;0,5\n").numbers(0) == Numbers{1234});
  CHECK(Table("a;b\n1,234;0,5\n").numbers(0) == Numbers{1.234});
  CHECK(Table("a\tb\n1,234\t0.5\n").numbers(0) == Numbers{1234});
  CHECK(Table("a;b\n1,234;1\n0,125;2\n").numbers(0) == Numbers{1.234, 0.125});
  CHECK(Table("a,b\n1.234,1\n").numbers(0) == Numbers{1.234});
  CHECK(Table("a;b\n1,234;1\n", {.decimal_mark = CELLSPLIT_DECIMAL_POINT}).numbers(0) == Numbers{1234});
  CHECK(Table("a;b\n1,234;1\n", {.decimal_mark = CELLSPLIT_DECIMAL_COMMA}).numbers(0) == Numbers{1.234});
}

TEST_CASE("a bad cell is named by its row and column", "[table]") {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"Title\n\na,b\n1,2\n,3\n", "row 5, column \"a\": the cell is empty"},
           {"a,b\n1,2\n#N/A,3\n", "row 3, column \"a\": \"#N/A\" is not a number"},
           {"a,b\nnan,2\n", "\"nan\" is not a number"},
           {"a,b\n1e999,2\n", "\"1e999\" is not a number"},
           {"a,b\n0x10,2\n", "\"0x10\" is not a number"},
           {"a,b\n1.2.2024,2\n", "\"1.2.2024\" is not a number"},
           {"a,b\n-,2\n", "\"-\" is not a number"},
           {"a,b\n$1,2\n\u20ac1,2\n", "another unit"},
           {"a;b\n1,234;2\n", "row 2, column \"a\": \"1,234\" may have decimals or thousands"},
           {"a;b;c\n1.234;0,5;0.5\n", "--decimal"},
           {"a;b\n1,5;2\n2.5;2\n", "row 3, column \"a\": \"2.5\" is not a number with a decimal comma"},
           {"a,b\n1,2\n1,5,2\n3,4\n5,6\n", "row 3 has 3 cells"},
           {"a,b\n1,5,2,5\n3,5,4,5\n", "row 2 has 4 cells"},
           {"a,b\n1,\"2\n3,4\n", ":2: a quote is not closed"},
           {"\n\n", "empty"},
           {std::string("PK\3\4\0\0", 6), "binary"}}) {
    const std::string complaint = complaint_about(text);
    CAPTURE(text, complaint);
    CHECK(complaint.find(cause) != std::string::npos);
  }
  check_failure(cellsplit_table_numbers(Table("a,b\n1,2\n").handle, 2, nullptr), CELLSPLIT_INVALID_ARGUMENT,
                {"column"});
}
