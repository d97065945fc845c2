from tests.support.commands import api
from tests.support.live import live


async def test_a_turn_needs_no_snapshot_and_one_stopped_during_it_leaves_nothing_to_resume(world):
    began, go = world.root / "began", world.root / "go"
    world.git("config", "filter.slow.clean", f"touch '{began}'; until [ -e '{go}' ]; do sleep 0.05; done; cat")
    (world.repo / ".gitattributes").write_text("* filter=slow\n")
    async with live(world) as session:
        await session.send()
        await session.until(began.exists)
        await session.call(api.Cancel(session.id))
        go.touch()
        assert (world.prompts(), (await session.session()).agent_session) == ([], None)

        (world.repo / ".git/index").unlink()
        (world.repo / ".git/index").mkdir()
        assert (await session.turn()).outcome == "completed"
        after = await session.session()
        assert (after.last_turn, bool(after.agent_session)) == (None, True)
