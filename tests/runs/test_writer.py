import asyncio

from crawlsuite.runs.writer import Writer


def test_a_checkpoint_is_never_committed_before_its_items():
    async def scenario():
        commits = []
        writer = Writer(lambda *batch: commits.append(batch), commits.append)
        first, second, dropped = ["first"], ["second"], ["dropped"]
        writer.checkpoint("page", 1, [first, second, dropped])
        await writer.save(first)
        writer.settle(first)
        writer.settle(dropped)
        await writer.drain()
        await writer.save(second)
        writer.settle(second)
        await writer.drain()
        return commits

    assert asyncio.run(scenario()) == [([["first"]], {}), ([["second"]], {"page": 1})]


def test_nothing_is_committed_after_a_lost_batch():
    attempts, errors = [], []

    def commit(items, checkpoints):
        attempts.append(items)
        raise OSError("disk full")

    async def scenario():
        writer = Writer(commit, errors.append)
        for item in ("a", "b"):
            await writer.save(item)
            await writer.drain()

    asyncio.run(scenario())
    assert attempts == [["a"]]
    assert [str(error) for error in errors] == ["disk full"]
