"""`check TAG` says whether this commit may be released under that tag. `upload TAG FOLDER` releases it, through gh.
`tag COMMIT` gives this version its tag, if it has none, and starts the Release workflow on that.

The release is a draft until it is whole. An asset is never replaced, so an upload that broke off can be run again.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import signing
from assets import ROOT, VERSION, all_names, digest, output, require_sum, run, sum_file, sum_line


def notes_for(tag):
    if tag != f"v{VERSION}":
        sys.exit(
            f"The tag is {tag!r}, but this commit's version is {VERSION}. Tag it v{VERSION}, or raise __version__."
        )
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    if not (section := re.search(rf"^## {re.escape(VERSION)}\n(.+?)(?=^## |\Z)", changelog, re.M | re.S)):
        sys.exit(f"CHANGELOG.md has no section for {VERSION}.")
    return section[1].strip()


def tag_once(commit):
    tag, refs = f"v{VERSION}", "repos/{owner}/{repo}/git"
    # It lists every tag that begins so.
    known = json.loads(output("gh", "api", f"{refs}/matching-refs/tags/{tag}"))
    if f"refs/tags/{tag}" in (each["ref"] for each in known):
        return
    notes_for(tag)
    run("gh", "api", f"{refs}/refs", "--raw-field", f"ref=refs/tags/{tag}", "--raw-field", f"sha={commit}")
    # A tag that a workflow's own token makes starts no workflow by itself.
    run("gh", "workflow", "run", "release.yml", "--ref", tag)


def inventory(folder):
    files = [folder / name for name in all_names()]
    if missing := [file.name for file in files if not file.is_file()]:
        sys.exit(f"The release lacks {', '.join(missing)}.")
    for file in files:
        require_sum(file)
    (sums := folder / "SHA256SUMS").write_bytes(b"".join(map(sum_line, files)))
    return [*files, *map(sum_file, files), sums, *signing.sign_sums(sums)]


def upload(tag, folder):
    notes, files = notes_for(tag), inventory(folder)
    releases = json.loads(output("gh", "release", "list", "--limit", "1000", "--json", "tagName"))
    if {"tagName": tag} not in releases:
        options = ("--draft", "--verify-tag", "--title", f"Splashdeck {VERSION}", "--notes-file", "-")
        run("gh", "release", "create", tag, *options, *["--prerelease"] * ("rc" in VERSION), input=notes.encode())
    there = {asset["name"] for asset in json.loads(output("gh", "release", "view", tag, "--json", "assets"))["assets"]}
    with tempfile.TemporaryDirectory() as theirs:
        if there:
            run("gh", "release", "download", tag, "--dir", theirs)
        # Two signatures of the same sums differ by their times.
        both = [file for file in files if file.name in there and file.suffix != ".asc"]
        if other := [file.name for file in both if digest(Path(theirs, file.name)) != digest(file)]:
            sys.exit(f"{tag} already has a different {', '.join(other)}. Nothing was uploaded. Release a new version.")
    if new := [file for file in files if file.name not in there]:
        run("gh", "release", "upload", tag, *new)
    run("gh", "release", "edit", tag, "--draft=false")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["check", tag]:
            notes_for(tag)
        case ["tag", commit]:
            tag_once(commit)
        case ["upload", tag, folder]:
            upload(tag, Path(folder))
        case _:
            sys.exit(__doc__)
