"""The script is the real one. Its gh keeps a release in a folder."""

import hashlib
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from splashdeck import __version__

ROOT = Path(__file__).resolve().parents[2]
TAG = f"v{__version__}"
GH = """\
echo "$2" >> calls
case $2 in
list) [ -d release ] && echo '[{"tagName": "%s"}]' || echo '[]' ;;
create) mkdir release; cat > notes ;;
view) printf '{"assets": [%%s]}' "$(ls release | sed 's/.*/{"name": "&"}/' | paste -sd,)" ;;
download) cp release/* "$5" ;;
upload) shift 3; for file; do [ ! -e "release/${file##*/}" ] && cp "$file" release || exit 1; done ;;
esac
"""


def built(file, content):
    file.write_text(content)
    Path(f"{file}.sha256").write_text(f"{hashlib.sha256(content.encode()).hexdigest()}  {file.name}\n")


@pytest.fixture
def files(world):
    """What the workflow's own matrix builds."""
    endings = {
        "linux": (".tar.gz", ".deb", ".AppImage"),
        "macos": (".tar.gz", ".pkg"),
        "windows": (".zip", "-setup.exe"),
    }
    jobs = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())["jobs"]
    targets = [each["target"] for each in jobs["bundle"]["strategy"]["matrix"]["include"]]
    names = [f"-{target}{ending}" for target in targets for ending in endings[target.split("-")[0]]]
    (dist := world.root / "dist").mkdir()
    files = [dist / f"splashdeck-{__version__}{name}" for name in ("-py3-none-any.whl", ".tar.gz", *names)]
    for file in files:
        built(file, file.name)
    world.program("gh", GH % TAG)
    return files


def publish(world, tag=TAG):
    return script(world, "upload", tag, "dist")


def script(world, *arguments):
    command = [sys.executable, "-S", ROOT / "packaging/publish.py", *arguments]
    env = world.env | {"PATH": f"{world.bin}:/usr/bin:/bin"}
    return subprocess.run(command, cwd=world.root, env=env, capture_output=True, text=True)


def test_an_upload_that_broke_off_is_finished_and_no_asset_is_ever_replaced(world, files):
    release, calls = world.root / "release", world.root / "calls"
    assert publish(world).returncode == 0
    assert calls.read_text().split() == ["list", "create", "view", "upload", "edit"]
    assert (world.root / "notes").read_text().startswith("### ")
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=release, check=True)
    assert len(list(release.iterdir())) == 2 * len(files) + 1

    (release / files[0].name).unlink()
    assert publish(world).returncode == 0
    assert (release / files[0].name).is_file()

    (release / files[0].name).unlink()
    built(files[1], "built again")
    assert f"already has a different {files[1].name}" in publish(world).stderr
    assert (release / files[1].name).read_text() == files[1].name
    assert not (release / files[0].name).exists()


def test_a_wrong_tag_a_damaged_file_or_a_missing_one_stops_it_before_github_is_asked(world, files):
    assert f"Tag it {TAG}" in publish(world, f"{TAG}.1").stderr
    files[2].write_text("damaged")
    assert f"{files[2].name} does not match" in publish(world).stderr
    files[-1].unlink()
    assert f"lacks {files[-1].name}" in publish(world).stderr
    assert not (world.root / "calls").exists()


def test_a_version_is_tagged_and_its_release_started_only_once(world):
    world.program("gh", 'case $2 in *matching-refs*) cat tags ;; *) echo "$*" >> calls ;; esac')
    for there in (f"{TAG}rc1", TAG):
        (world.root / "tags").write_text(f'[{{"ref": "refs/tags/{there}"}}]')
        assert script(world, "tag", "c0ffee").returncode == 0
        assert (world.root / "calls").read_text().splitlines() == [
            f"api repos/{{owner}}/{{repo}}/git/refs --raw-field ref=refs/tags/{TAG} --raw-field sha=c0ffee",
            f"workflow run release.yml --ref {TAG}",
        ]
