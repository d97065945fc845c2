from types import SimpleNamespace as Some

from splashdeck.tui.browse.attention import next_in_need


async def test_an_agent_that_waits_on_another_machine_comes_before_work_that_has_finished_here():
    finished, asking = (Some(id=id, attention=Some(entry=entry)) for id, entry in (("here", None), ("there", 3)))
    opened = []

    async def attend(key):
        opened.append(key)

    for far in (asking, finished):
        elsewhere = Some(in_need=lambda far=far: [(Some(name="box"), far)])
        await next_in_need(Some(mirror=Some(in_need=lambda: [finished]), elsewhere=elsewhere, open=None, attend=attend))
    assert opened == ["box/there", "here"]
