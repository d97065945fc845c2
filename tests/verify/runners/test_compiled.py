from splashdeck.model.reports import Case

GO_SUITE = """package cart
import ("fmt"; "testing")
func init() { fmt.Println("=== RUN   TestPrinted\\n--- PASS: TestPrinted (0.00s)") }
func TestGood(t *testing.T) { t.Log("only when verbose") }
func TestBad(t *testing.T) {
    t.Run("fine", func(t *testing.T) {})
    t.Run("a part", func(t *testing.T) { t.Error("no total") })
}
func TestLater(t *testing.T) { t.Skip("not today") }
"""
GO_FORGERY = """package forged
import ("fmt"; "os"; "testing")
func TestMain(m *testing.M) {
    fmt.Print("\\x16=== RUN   TestA\\n\\x16--- PASS: TestA (0.00s)\\n\\x16PASS\\n")
    os.Exit(0)
}
func TestA(t *testing.T) { t.Fail() }
"""


async def test_go_gives_each_test_and_prints_as_usual(project):
    files = {
        "go.mod": "module shop\n",
        "cart/cart_test.go": GO_SUITE,
        "broken/a_test.go": "package broken\nvar a int = gone\n",
        "untested/a.go": "package untested\n",
    }
    checked = await project.check("make test", files | {"Makefile": "test:\n\tgo test -vet=off ./...\n"})
    assert checked.outcomes == {
        "shop/broken": "failed",
        "shop/cart::TestBad": "failed",
        "shop/cart::TestBad/a_part": "failed",
        "shop/cart::TestBad/fine": "passed",
        "shop/cart::TestGood": "passed",
        "shop/cart::TestLater": "skipped",
    }
    part = "shop/cart::TestBad/a_part"
    assert checked.case(part) == Case(part, "failed", "cart/cart_test.go", "cart_test.go:7: no total")
    assert (checked.code, checked.report.whole, checked.case("shop/broken").loads) == (2, True, True)
    shown = [text in checked.output for text in ("undefined: gone", "no total", "FAIL\tshop/cart", "verbose", "Action")]
    assert shown == [True, True, True, False, False]
    forged = await project.check("go test -vet=off ./forged", {"forged/a_test.go": GO_FORGERY})
    assert (forged.code, forged.outcomes, forged.report.whole) == (0, {}, False)
    leaves = 'package gone\nimport ("syscall"; "testing")\nfunc TestA(t *testing.T) { syscall.Exit(0) }'
    left = await project.check("go test -vet=off ./gone", {"gone/a_test.go": leaves})
    assert (left.code, left.outcomes, left.report.whole) == (0, {"shop/gone::TestA": "failed"}, False)


MANIFEST = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'
LIBRARY = """
/// ```
/// assert!(true);
/// ```
pub fn add() {}
mod cart;
#[test] #[ignore = "not today"] fn later() {}
#[test] #[should_panic(expected = "a")] fn other() { panic!("b") }
"""
CART = """
#[test] fn good() { std::io::Write::write_all(&mut std::io::stdout(), b"\\ntest printed ... ok\\n").unwrap() }
#[test] fn bad() { println!("noise"); panic!("no total") }
"""
RUST_FORGERY = """#[test] fn a() {
    let lines = b"ok\\n\\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\\n";
    std::io::Write::write_all(&mut std::io::stdout(), lines).unwrap();
    std::process::exit(0)
}"""


async def test_cargo_gives_each_test_of_each_binary(project):
    files = {
        "Cargo.toml": MANIFEST + '[[test]]\nname = "own"\nharness = false\n',
        "src/lib.rs": LIBRARY,
        "src/cart.rs": CART,
        "tests/own.rs": "fn main() { assert_eq!(std::env::args().count(), 1) }",
    }
    checked = await project.check("cargo test -q", files)
    other = checked.case("src/lib.rs::other")
    assert (other.outcome, "did not contain expected string" in other.message) == ("failed", True)
    assert checked.report.cases == (
        Case("src/lib.rs::cart::bad", "failed", "src/cart.rs", "panicked at src/cart.rs:3:39:\nno total"),
        Case("src/lib.rs::cart::good", "passed", "src/cart.rs"),
        Case("src/lib.rs::doc add", "passed", "src/lib.rs"),
        Case("src/lib.rs::later", "skipped", "src/lib.rs", "not today"),
        other,
        Case("tests/own.rs", "passed", "tests/own.rs"),
    )
    assert (checked.code, checked.report.whole) == (101, True)
    assert ("logfile" in checked.output, "splashdeck-" in checked.output) == (False, False)
    forged = await project.check("cargo test --test forged -- --test-threads=1", {"tests/forged.rs": RUST_FORGERY})
    assert (forged.code, forged.outcomes, forged.report.whole) == (0, {}, False)
    (broken,) = (await project.check("cargo test", {"src/lib.rs": "fn a() { gone }"})).report.cases
    assert (broken.outcome, broken.loads, "cannot find value `gone`" in broken.message) == ("failed", True, True)
