"""Signs with the secrets that the environment has. With none of a kind it says so; with only some, it stops."""

import base64
import contextlib
import json
import os
import secrets
import sys
import tempfile
from pathlib import Path

from assets import output, run

_APPLE = ("APPLE_CERTIFICATES", "APPLE_CERTIFICATES_PASSWORD", "APPLE_ID", "APPLE_ID_PASSWORD", "APPLE_TEAM_ID")
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def _given(what, *names):
    missing = [name for name in names if not os.environ.get(name)]
    if len(missing) == len(names):
        print(f"Not signed, as {names[0]} is not set: {what}", file=sys.stderr)
    elif missing:
        sys.exit(f"Signing also needs {', '.join(missing)}.")
    return not missing


@contextlib.contextmanager
def _decoded(variable, name):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, name)).write_bytes(base64.b64decode(os.environ[variable]))
        yield file


@contextlib.contextmanager
def _keychain():
    """A passing one, which holds both Developer ID certificates."""
    before = [line.strip(' "') for line in output("security", "list-keychains", "-d", "user").splitlines()]
    with _decoded("APPLE_CERTIFICATES", "certificates.p12") as file:
        chain, word = file.with_name("release.keychain-db"), secrets.token_hex()
        run("security", "create-keychain", "-p", word, chain)
        try:
            run("security", "set-keychain-settings", chain)  # or it locks after five minutes
            run("security", "unlock-keychain", "-p", word, chain)
            run("security", "import", file, "-k", chain, "-A", "-P", os.environ["APPLE_CERTIFICATES_PASSWORD"])
            output("security", "set-key-partition-list", "-S", "apple-tool:,apple:", "-s", "-k", word, chain)
            run("security", "list-keychains", "-d", "user", "-s", chain, *before)
            yield chain
        finally:
            run("security", "delete-keychain", chain)


def sign_mac_programs(bundle):
    if not _given(bundle.name, *_APPLE):
        return
    files = (path for path in bundle.rglob("*") if path.is_file() and not path.is_symlink())
    programs = [file for file in files if file.read_bytes().startswith(_MACH_O)]
    with _keychain() as chain:
        run(
            *("codesign", "--force", "--timestamp", "--options", "runtime", "--keychain", chain),
            *("--entitlements", Path(__file__).with_name("files") / "entitlements.plist"),
            *("--sign", "Developer ID Application", *programs),
        )


def sign_pkg(file):
    if not _given(file.name, *_APPLE):
        return
    with _keychain() as chain:
        signed = chain.with_name(file.name)
        run("productsign", "--sign", "Developer ID Installer", "--keychain", chain, file, signed)
        file.write_bytes(signed.read_bytes())
    account = ("--apple-id", os.environ["APPLE_ID"], "--team-id", os.environ["APPLE_TEAM_ID"])
    account += ("--password", os.environ["APPLE_ID_PASSWORD"])
    answer = json.loads(output("xcrun", "notarytool", "submit", file, *account, "--wait", "--output-format", "json"))
    if answer["status"] != "Accepted":
        sys.exit(f"Apple did not notarise {file.name}. For the reason: xcrun notarytool log {answer['id']}")
    run("xcrun", "stapler", "staple", file)


def sign_exe(file):
    if not _given(file.name, "WINDOWS_CERTIFICATE", "WINDOWS_CERTIFICATE_PASSWORD"):
        return
    tool = max(Path(os.environ["PROGRAMFILES(X86)"]).glob("Windows Kits/10/bin/*/x64/signtool.exe"), default="signtool")
    with _decoded("WINDOWS_CERTIFICATE", "certificate.pfx") as certificate:
        run(
            *(tool, "sign", "/f", certificate, "/p", os.environ["WINDOWS_CERTIFICATE_PASSWORD"], "/fd", "SHA256"),
            *("/tr", "http://timestamp.digicert.com", "/td", "SHA256", file),
        )


def sign_sums(file):
    """Returns the detached signatures: one, or none."""
    if not _given(file.name, "GPG_PRIVATE_KEY"):
        return []
    signature = file.with_name(f"{file.name}.asc")
    with tempfile.TemporaryDirectory() as home:
        gpg = ("gpg", "--homedir", home, "--batch", "--quiet", "--yes", "--pinentry-mode", "loopback")
        try:
            run(*gpg, "--import", input=os.environ["GPG_PRIVATE_KEY"].encode())
            word = os.environ.get("GPG_PASSPHRASE", "").encode()
            run(*gpg, "--passphrase-fd", "0", "--armor", "--output", signature, "--detach-sign", file, input=word)
        finally:
            run("gpgconf", "--homedir", home, "--kill", "gpg-agent")
    return [signature]
