import json
import os

import msgspec
import pytest

from splashdeck.model.sessions import Project
from splashdeck.services.agents.extensions import extensions_of
from splashdeck.system.catalogue import built_in
from splashdeck.system.concealing import concealed
from splashdeck.system.redaction import Redactor


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())


def read(root, id, project=True, **env):
    shop = Project("p", "shop", str(root / "shop"), None) if project else None
    return extensions_of(built_in()[id], {"HOME": str(root / "home"), **env}, shop, Redactor())


def names(extensions):
    return [(found.kind, found.name, found.scope) for found in extensions.found]


def test_the_users_and_the_projects_are_found_and_a_home_variable_moves_the_users(tmp_path):
    servers = {"mcpServers": {"d": {"command": "d"}}}
    local = {str(tmp_path / "shop"): {"mcpServers": {"e": {"url": "https://e.test/mcp"}}}, "/other": servers}
    write(
        tmp_path,
        {
            "home/.claude/skills/a/SKILL.md": "\ufeff---\r\nname: 'a'\r\ndescription: >\r\n  One:\r\n  two\r\n---\r\n",
            "home/.claude/skills/a/examples/SKILL.md": "",
            "home/.claude/commands/b/c.md": "Do it",
            "home/.claude.json": {**servers, "projects": local},
            "shop/.claude/skills/f/SKILL.md": "",
            "moved/commands/g.md": "",
        },
    )
    user = [("skill", "a", "user"), ("command", "b:c", "user"), ("server", "d", "user")]
    found = read(tmp_path, "claude")
    assert names(found) == [*user, ("server", "e", "project"), ("skill", "f", "project")]
    assert (found.found[0].description, found.problems) == ("One: two", ())
    assert names(read(tmp_path, "claude", project=False)) == user
    assert names(read(tmp_path, "claude", False, CLAUDE_CONFIG_DIR=str(tmp_path / "moved"))) == [
        ("command", "g", "user")
    ]
    assert read(tmp_path, "goose").kinds == ()


def test_subfolders_count_only_where_the_agent_searches_them(tmp_path):
    files = (".pi/prompts/a.md", ".pi/prompts/old/b.md", ".agents/skills/c/SKILL.md", ".agents/skills/x/d/SKILL.md")
    write(tmp_path / "shop", dict.fromkeys(files, ""))
    assert [[found.name for found in read(tmp_path, id).found] for id in ("pi", "gemini")] == [["a", "c", "d"], ["c"]]


def test_comments_are_allowed_where_the_agent_allows_them(tmp_path):
    text = '{\n// mine\n"mcp": {"a": {"url": "https://a.test//b", "enabled": false, /* , } */},},\n}'
    write(tmp_path, {"shop/opencode.jsonc": text, "shop/.mcp.json": text})
    (server,) = read(tmp_path, "opencode").found
    assert (server.target, server.enabled) == (("https://a.test//b",), False)
    (problem,) = read(tmp_path, "claude").problems
    assert problem.message == f"{tmp_path}/shop/.mcp.json, line 2: not valid JSON."


def test_a_bad_file_is_a_problem_for_itself_alone(tmp_path):
    folder = tmp_path / "home/.gemini/commands"
    write(folder, {"good.toml": "", "broken.toml": "\nhunter2", "huge.toml": "#" * 2_000_000, "\udcff.toml": ""})
    write(tmp_path, {"home/.gemini/settings.json": {"mcpServers": {"odd": 1, "fine": {}}}})
    write(tmp_path, {"shop/.gemini/settings.json": "[" * 100_000})
    os.mkfifo(folder / "pipe.toml")
    (folder / "loop").symlink_to(folder)
    (folder / "gone.toml").symlink_to("nowhere")
    found = read(tmp_path, "gemini")
    assert [name for _, name, _ in names(found)] == ["?", "fine", "good"]
    assert [problem.message.rpartition("/")[2] for problem in found.problems] == [
        "broken.toml, line 2: not valid TOML.",
        "gone.toml is a link to a file that is gone.",
        "huge.toml is larger than 1 MiB, so it was not read.",
        "pipe.toml is not an ordinary file, so it was not read.",
        "settings.json, odd has no settings of its own.",
        "settings.json: not valid JSON.",
    ]


@pytest.mark.parametrize(
    "server",
    [
        {"command": "x", "args": ["hunter2"], "env": {"ANY": "hunter2"}},
        {"url": "https://x.test/mcp", "headers": {"X-Any": "hunter2"}, "oauth": {"clientSecret": "hunter2"}},
        *(
            {"url": url}
            for url in (
                "https://me:hunter2@x.test",
                "https://me:a/b#hunter2@x.test",
                "https://x.test/s/hunter2/mcp",
                "https://x.test/?k=hunter2",
                "https://x.test/?mail=a@b&k=hunter2",
                "https://x.test/#hunter2",
                "x.test?k=hunter2",
            )
        ),
        *(
            {"command": "x", "args": arguments}
            for arguments in (
                ["-p", "hunter2"],
                ["-phunter2"],
                ["--token", "-hunter2"],
                ["--any=hunter2"],
                ["-e", "ANY=hunter2"],
                ["--header", "X-Any: hunter2"],
                ["postgresql://me:hunter2@db/shop"],
                ["me:hunter2@tcp(db)/shop"],
                ['{"any":"hunter2"}'],
                ["hunter2aB3dE5fG7hJ9kL1"],
            )
        ),
        {"command": "ANY=hunter2 x"},
        {"command": "x --any hunter2"},
    ],
)
def test_no_secret_of_a_server_is_given_out(tmp_path, server):
    write(tmp_path, {"shop/.mcp.json": {"mcpServers": {"x": server}}})
    found = read(tmp_path, "claude")
    assert names(found) == [("server", "x", "project")]
    assert b"hunter2" not in msgspec.json.encode(found)


def test_ordinary_arguments_stay_readable():
    server = ("npx", "-y", "@scope/server-files@1.2", "/srv/shop", "https://x.test/v1/mcp")
    assert concealed(server, strictly=True) == server
    launch = ("--model", "claude-sonnet-4-5-20250929", "-c", 'model="o3"', "--max-tokens", "4000", "--key-file", "/k")
    assert concealed(launch) == launch
    assert concealed(("-c", "a.api_key=x", "--password=x")) == ("-c", "a.api_key=[redacted]", "--password=[redacted]")
