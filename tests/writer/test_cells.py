from stackroom.retrieval.compression import quotes_of
from stackroom.writer.cells import narrowed


def test_of_equal_cells_the_one_under_the_named_header_is_cited(stocked):
    with stocked({"a.csv": "Item,2019,2020\nRent,342,342\n"})._retriever() as retriever:
        view = retriever.view
        (row,) = quotes_of(view, list(view.store.passages.after(0))[-1])
        cell = narrowed(row, "The rent in 2020 was 342.")
        citation = view.citation(1, cell.passage, cell.span)
    assert (citation.quote, citation.columns) == ("342", ("2020",))
