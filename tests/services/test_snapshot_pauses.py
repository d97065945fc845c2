import asyncio

from splashdeck.api.commands.sessions import CreateSession
from splashdeck.daemon.deck import Deck
from splashdeck.services.rewind.checkpoints import Checkpoints
from splashdeck.services.sessions import turn_trees
from splashdeck.system.redaction import Redactor


async def test_after_a_slow_snapshot_none_is_tried_for_a_while(world, monkeypatch):
    go = world.root / "go"
    world.git("config", "filter.slow.clean", f"until [ -e '{go}' ]; do sleep 0.05; done; cat")
    (world.repo / ".gitattributes").write_text("* filter=slow\n")
    monkeypatch.setattr("os.environ", world.env)
    monkeypatch.setattr(turn_trees, "PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(turn_trees, "FIRST_PAUSE_SECONDS", 0.01)
    world.data.prepare()
    deck = await Deck.open(world.data, Redactor())
    session = await deck.sessions.create(CreateSession(str(world.repo), worktree=False), world.env)
    conversation = await deck.sessions.open(session.id)

    async def prompt():
        entry = conversation.folding.begin_turn("Go", (), "turn").id
        await conversation.transcript.save()
        await conversation.snapshots.before(world.env, asyncio.Event())
        return (await Checkpoints(deck.core, session.id).all())[entry]

    try:
        slow, paused = await prompt(), await prompt()
    finally:
        go.touch()
        await asyncio.wait(deck.core.background.tasks)
    monkeypatch.setattr(turn_trees, "PATIENCE_SECONDS", 60)
    again = await prompt()
    await deck.core.store.database.close()
    assert (slow.tree, "took more than" in slow.missed, paused.tree, "paused" in paused.missed) == (None, True) * 2
    assert again.tree
