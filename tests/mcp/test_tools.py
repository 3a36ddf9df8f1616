"""The tools, through the SDK's own client."""

import anyio
import anyio.to_thread
import pytest
from mcp import Client

from stackroom.mcp.reading import MOST_CHARACTERS
from stackroom.mcp.server import build_server
from tests.files import pdf
from tests.web.client import Gate, until

OWNER = "Who owns the Sable Wren?"
FILES = {
    "charter.pdf": pdf(["A charter of a tug."], ["The Sable Wren is owned by Ulverne Towage."]),
    "hire.csv": "Vessel,Hire\n" + "".join(f"Tug number {n},{n * 7}\n" for n in range(700)),
}


@pytest.fixture
def session(stocked, models):
    """Call with an async function of a client."""
    models.reader.knows("Ulverne Towage", asked="owns")
    server = build_server(stocked(FILES))

    async def connected(use):
        async with Client(server) as client:
            return await use(client)

    return lambda use: anyio.run(connected, use)


@pytest.fixture
def call(session):
    return lambda tool, **arguments: session(lambda client: client.call_tool(tool, arguments))


def test_there_are_four_tools_and_each_only_reads(session):
    tools = session(lambda client: client.list_tools()).tools
    assert [tool.name for tool in tools] == ["search", "ask", "read", "documents"]
    assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)


def test_a_hit_leads_to_its_page_and_names_no_path(call, folder):
    found = call("search", query="Ulverne", k=1)
    (hit,) = found.structured_content["hits"]
    assert (hit["source"]["doc"], hit["source"]["page"]) == ("archive/charter.pdf", 2)
    assert str(folder) not in found.content[0].text
    page = call("read", doc=hit["source"]["doc"], page=2).structured_content
    assert page["text"] == "[page 2]\nThe Sable Wren is owned by Ulverne Towage.\n"


def test_an_answer_is_cited_reports_its_progress_and_changes_nothing(session, library):
    stages = []

    async def hear(progress, total, message):
        stages.append(message)

    asked = session(lambda c: c.call_tool("ask", {"question": OWNER}, progress_callback=hear))
    answer = asked.structured_content
    assert (answer["status"], answer["answer"]) == ("answered", "Ulverne Towage")
    assert answer["citations"][0]["source"]["page"] == 2
    assert f"Searching: {OWNER}" in stages
    assert not (library.path / "memory.sqlite").exists()


def test_a_long_document_comes_in_bounded_parts_that_miss_nothing(call):
    parts, start = [], 0
    while start is not None:
        part = call("read", doc="hire.csv", start=start).structured_content
        parts, start = [*parts, part["text"]], part["next_start"]
    assert len(parts) > 1 and max(map(len, parts)) <= MOST_CHARACTERS
    rows = [f"Vessel: Tug number {n} | Hire: {n * 7}" for n in range(700)]
    assert "".join(parts).splitlines()[1:] == rows


def test_the_documents_come_a_hundred_at_a_time(call, stocked):
    stocked({f"notes/{n}.txt": f"Note {n} is short." for n in range(101)}, vectors=False)
    first = call("documents").structured_content
    assert (len(first["documents"]), first["total"], first["next_start"]) == (100, 103, 100)
    assert call("documents", start=100).structured_content["next_start"] is None
    assert call("documents", match="charter").structured_content["total"] == 1


def test_bad_input_is_an_error_that_names_the_cause(call, folder):
    (folder / "unread.txt").write_text("It was never ingested.")
    for tool, arguments, said in (
        ("read", {"doc": str(folder / "unread.txt")}, "No document matches"),
        ("read", {"doc": "charter.pdf", "page": 9}, "has no page 9"),
        ("read", {"doc": "charter.pdf", "start": 99}, "where the document ends"),
        ("search", {"query": ""}, "The query is empty"),
        ("search", {"query": "tug", "k": 500}, "less than or equal to 20"),
    ):
        failed = call(tool, **arguments)
        assert failed.is_error and said in failed.content[0].text


def test_a_search_goes_on_beside_a_question_and_giving_up_stops_it(session, models):
    gate, read, ended = Gate(models.reader, "read"), models.reader.read, []

    def noting(*args):
        try:
            return read(*args)
        except KeyboardInterrupt:
            ended.append("stopped")
            raise

    models.reader.read = noting

    async def use(client):
        async with anyio.create_task_group() as group:
            group.start_soon(client.call_tool, "ask", {"question": OWNER})
            await anyio.to_thread.run_sync(gate.wait)
            found = await client.call_tool("search", {"query": "Ulverne"})
            group.cancel_scope.cancel()
        await anyio.to_thread.run_sync(until, lambda: ended)
        return found

    assert session(use).structured_content["hits"]
    assert ended == ["stopped"]
