from stackroom.library import engine_of
from stackroom.retrieval.compression import quotes_of
from stackroom.writer.table_quotes import narrowed


def test_of_equal_cells_the_one_under_the_named_header_is_cited(stocked):
    with engine_of(stocked({"a.csv": "Item,2019,2020\nRent,342,342\n"})).retriever() as retriever:
        view = retriever.view
        (row,) = quotes_of(view, list(view.store.passages.after(0))[-1])
        cell = narrowed(row, "The rent in 2020 was 342.")
        citation = view.citation(1, cell.passage, cell.span)
    assert (citation.quote, citation.columns) == ("342", ("2020",))
