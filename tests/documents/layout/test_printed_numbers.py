from stackroom.core.elements import Description
from stackroom.documents.formats import read_document
from stackroom.documents.source import ReadOptions
from tests.files import pdf


def test_a_page_is_labelled_with_the_number_that_it_prints(tmp_path):
    subjects = ("Herons", "Terns", "Eiders")
    numbered = [[f"{bird} nest here.", *[""] * 49, str(n)] for n, bird in enumerate(subjects, 1)]
    (tmp_path / "a.pdf").write_bytes(pdf(["Birds"], ["A preface."], *numbered))
    parts = read_document(tmp_path / "a.pdf", "pdf", ReadOptions(scratch=tmp_path))
    (description,) = (part for part in parts if isinstance(part, Description))
    assert description.page_labels == {3: "1", 4: "2", 5: "3"}
