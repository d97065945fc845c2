"""Builds a release's files into dist/, each with its SHA-256. Give the steps in this order, together or apart.

wheel      the source archive of the last commit, and the wheel from that (needs uv)
bundle     this platform's bundle, from that wheel, in dist/bundle (needs uv and micromamba)
pack       every format of this platform. Or name some: tar.gz, zip, deb, squashfs, AppImage, pkg, setup.exe
"""

import os
import sys
import tempfile
from pathlib import Path

import bundle
import formats
import signing
from assets import ENDINGS, HERE, ROOT, SOURCE, SYSTEM, WHEEL, name_of, require_sum, run, sum_file, sum_line

DIST = ROOT / "dist"
BUNDLE = DIST / "bundle/splashdeck"


def finish(file):
    sum_file(file).write_bytes(sum_line(file))
    print(f"{file.relative_to(ROOT)}  {file.stat().st_size / 1e6:.1f} MB")


def build_wheel():
    with tempfile.TemporaryDirectory() as source:
        run("git", "archive", "--output", archive := Path(source, "source.tar"), "HEAD", cwd=ROOT)
        run("tar", "-xf", archive, cwd=source)
        archive.unlink()
        run("uv", "build", "--quiet", "--python", sys.executable, "--out-dir", DIST, source)
    finish(DIST / SOURCE)
    finish(DIST / WHEEL)


def pack(ending):
    bundle.remove(file := DIST / name_of(ending))
    with tempfile.TemporaryDirectory() as scratch:
        formats.PACKERS[ending](BUNDLE, file, Path(scratch))
    finish(file)


def main(steps):
    named = {ending[1:]: ending for ending in formats.PACKERS}
    if not steps or set(steps) - {"wheel", "bundle", "pack", *named}:
        sys.exit(__doc__)
    os.umask(0o022)
    if "wheel" in steps:
        build_wheel()
    if steps != ["wheel"] and HERE not in ENDINGS:
        sys.exit(f"There is no bundle for {HERE}, only for {', '.join(ENDINGS)}.")
    if "bundle" in steps:
        require_sum(DIST / WHEEL)
        bundle.lay_out(BUNDLE, DIST / WHEEL)
    endings = ENDINGS[HERE] if "pack" in steps else [ending for name, ending in named.items() if name in steps]
    if endings and not (BUNDLE / "python/splashdeck-bundle").is_file():
        sys.exit("There is no bundle to pack. Run the step `bundle` first.")
    if endings and SYSTEM == "macos":
        signing.sign_mac_programs(BUNDLE)
    for ending in endings:
        pack(ending)


if __name__ == "__main__":
    main(sys.argv[1:])
