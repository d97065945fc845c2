"""Packs a bundle in each format. Every function takes the bundle, the file to write, and a folder for its own use."""

import shutil
import sys
import tarfile

import signing
from assets import MACHINE, VERSION, digest, name_of, output, run
from bundle import COMMANDS, FILES, GLIBC, HOME, mark, python_of

APPIMAGE_RUNTIMES = {
    # Release 20251108 of AppImage/type2-runtime, which is static and so needs no libfuse2.
    "x86_64": "2fca8b443c92510f1483a883f60061ad09b46b978b2631c807cd873a47ec260d",
    "aarch64": "00cbdfcf917cc6c0ff6d3347d59e0ca1f7f45a6df1a428a0d6d8a78664d87444",
}
_COMPLETIONS = {
    "bash": "bash-completion/completions/splashdeck",
    "zsh": "zsh/vendor-completions/_splashdeck",
    "fish": "fish/vendor_completions.d/splashdeck.fish",
}


def _icon(bundle, ending):
    return next(bundle.glob(f"python/**/splashdeck/desktop/icons/splashdeck.{ending}"))


def _menu_entry(bundle, command):
    script = "import sys, splashdeck.installation.launcher as it; print(it.desktop_entry(sys.argv[1:]), end='')"
    return output(python_of(bundle), "-I", "-c", script, command)


def _write(file, text, mode=0o644):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    file.chmod(mode)


def _copy(bundle, to, kind):
    shutil.copytree(bundle, to, symlinks=True)
    mark(to, kind)
    return to


def tar(bundle, file, scratch):
    def owned_by_root(member):
        member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
        return member

    with tarfile.open(file, "w:gz", compresslevel=6) as archive:
        archive.add(bundle, "splashdeck", filter=owned_by_root)


def zip_archive(bundle, file, scratch):
    shutil.make_archive(file.with_suffix(""), "zip", bundle.parent, bundle.name)


def deb(bundle, file, scratch):
    """It has no scripts, and depends on no Python."""
    root = scratch / "root"
    _copy(bundle, root / HOME.lstrip("/"), "deb")
    (root / "usr/bin").mkdir(parents=True)
    for name in COMMANDS:
        (root / "usr/bin" / name).symlink_to(f"{HOME}/bin/{name}")
    share = root / "usr/share"
    for shell, path in _COMPLETIONS.items():
        _write(share / path, output(bundle / "bin/splashdeck", "completions", shell, env={"HOME": str(scratch)}))
    _write(share / "applications/splashdeck.desktop", _menu_entry(bundle, "/usr/bin/splashdeck"))
    _write(share / "icons/hicolor/scalable/apps/splashdeck.svg", _icon(bundle, "svg").read_text())
    others = f"\nThe licences of what it bundles are in {HOME}/licences.\n"
    _write(share / "doc/splashdeck/copyright", (bundle / "licences/splashdeck").read_text() + others)
    fields = {
        "Package": "splashdeck",
        "Version": VERSION.replace("rc", "~rc"),
        "Architecture": {"x86_64": "amd64", "aarch64": "arm64"}[MACHINE],
        "Maintainer": "The Splashdeck project",
        "Installed-Size": output("du", "-sk", root).split()[0],
        "Depends": f"libc6 (>= {GLIBC}), git (>= 1:2.34), ca-certificates",
        "Recommends": "bubblewrap",
        "Suggests": "gh, nodejs, openssh-client",
        "Section": "devel",
        "Priority": "optional",
        "Description": "one deck for all your coding agents\n"
        " Start coding agents in your repositories, watch and steer them from a browser\n"
        " or a terminal, and land their work only on evidence.",
    }
    _write(root / "DEBIAN/control", "".join(f"{name}: {value}\n" for name, value in fields.items()))
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, file)


def appimage(bundle, file, scratch):
    """The format is its runtime, followed by a file system."""
    runtime = file.with_name("appimage-runtime")
    if not runtime.is_file() or digest(runtime) != APPIMAGE_RUNTIMES[MACHINE]:
        sys.exit(f"{runtime} must be runtime-{MACHINE} from release 20251108 of AppImage/type2-runtime.")
    squashfs(bundle, image := scratch / name_of(".squashfs"), scratch, archive=file.with_name(name_of(".tar.gz")))
    file.write_bytes(runtime.read_bytes() + image.read_bytes())
    file.chmod(0o755)


def squashfs(bundle, file, scratch, archive=None):
    """An AppImage less its runtime. It holds the archive, which must be packed first, and a script that unpacks it."""
    folder, archive = scratch / "AppDir", archive or file.with_name(name_of(".tar.gz"))
    script = (FILES / "AppRun").read_text().replace("@BUILD@", f"build-{VERSION}-{digest(archive)[:12]}")
    _write(folder / "AppRun", script, 0o755)
    shutil.copyfile(archive, folder / "bundle.tar.gz")
    _write(folder / "splashdeck.desktop", _menu_entry(bundle, "splashdeck"))
    shutil.copyfile(_icon(bundle, "png"), folder / "splashdeck.png")
    (folder / ".DirIcon").symlink_to("splashdeck.png")
    run("mksquashfs", folder, file, "-quiet", "-no-progress", "-all-root", "-no-xattrs", "-comp", "zstd", "-noD")


def pkg(bundle, file, scratch):
    _write(scratch / "scripts/postinstall", (FILES / "postinstall").read_text(), 0o755)
    run(
        *("pkgbuild", "--root", _copy(bundle, scratch / "root", "pkg"), "--install-location", HOME),
        *("--identifier", "dev.splashdeck.cli", "--version", VERSION, "--scripts", scratch / "scripts", file),
    )
    signing.sign_pkg(file)


def setup(bundle, file, scratch):
    names = {"VERSION": VERSION, "BUNDLE": _copy(bundle, scratch / "b", "setup"), "ICON": _icon(bundle, "ico")}
    run(
        "makensis",
        "-V2",
        "-WX",
        *(f"-D{name}={value}" for name, value in names.items()),
        f"-DOUT={file}",
        FILES / "setup.nsi",
    )
    signing.sign_exe(file)


PACKERS = {
    ".tar.gz": tar,
    ".zip": zip_archive,
    ".deb": deb,
    ".squashfs": squashfs,
    ".AppImage": appimage,
    ".pkg": pkg,
    "-setup.exe": setup,
}
