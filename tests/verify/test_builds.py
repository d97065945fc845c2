import subprocess
import zipfile

from tests.support.bench import bench_in, checking, contents, output_of, work
from tests.support.checking import toolchain_env


async def test_cargo_compiles_the_project_again_and_its_dependencies_not(world):
    world.env |= toolchain_env()
    world.git("init", "--quiet", dep := world.root / "dep")
    package = '[package]\nname = "{}"\nversion = "1.0.0"\nedition = "2021"\n'
    world.commit({"Cargo.toml": package.format("dep"), "src/lib.rs": 'pub const NAME: &str = "dep";'}, cwd=dep)
    main = 'fn main() { println!("user {}", dep::NAME) }'
    manifest = package.format("shop") + f'[dependencies]\ndep = {{ git = "{dep.as_uri()}" }}\n'
    world.commit({".gitignore": "target", "Cargo.toml": manifest, "src/main.rs": main})
    subprocess.run(["cargo", "generate-lockfile"], cwd=world.repo, env=world.env, check=True)
    world.commit({"Cargo.lock": (world.repo / "Cargo.lock").read_text()})
    dep.rename(world.root / "gone")
    subject = await work(world, {"src/main.rs": main.replace("user", "candidate")})
    subprocess.run(["cargo", "build", "--offline"], cwd=world.repo, env=world.env, check=True)
    before = contents(world.repo / "target")
    async with checking(bench_in(world), subject) as run:
        # Were the user's own build to count, being newer would make it fresh.
        output = await output_of(run, "touch -d 2001-01-01 src/main.rs; cargo run")
        assert ("Compiling dep" in output, output.split("\n")[-1]) == (False, "candidate dep")
        await output_of(run, "cargo clean")
    assert contents(world.repo / "target") == before


async def test_go_reads_the_users_modules_offline_and_leaves_nothing_in_the_caches(world):
    world.env |= toolchain_env() | {"GOCACHE": str(cache := world.root / "go-build"), "GOFLAGS": "-modcacherw"}
    (index := world.root / "index/example.test/dep/@v").mkdir(parents=True)
    (index / "v1.0.0.mod").write_text("module example.test/dep\n")
    with zipfile.ZipFile(index / "v1.0.0.zip", "w") as archive:
        archive.writestr("example.test/dep@v1.0.0/dep.go", "package dep\nconst Size = 1")
    code = 'package shop\nimport "example.test/dep"\nconst Size = dep.Size'
    module = "module shop\n\ngo 1.20\n\nrequire example.test/dep v1.0.0\n"
    world.commit({"go.mod": module, "shop.go": code})
    online = {"GOPROXY": (world.root / "index").as_uri(), "GOSUMDB": "off"}
    subprocess.run(["go", "build", "-mod=mod"], cwd=world.repo, env=world.env | online, check=True)
    world.commit({"go.sum": (world.repo / "go.sum").read_text()})
    subject, before = await work(world, {"shop.go": f"{code} + 1"}), contents(cache) | contents(world.home)
    async with checking(bench_in(world), subject) as run:
        assert await output_of(run, "go build -v") == "shop"
    async with checking(bench_in(world, "mounts"), subject) as run:
        assert await output_of(run, "go build -v") == "example.test/dep\nshop"
    assert contents(cache) | contents(world.home) == before
