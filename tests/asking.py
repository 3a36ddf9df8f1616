"""What the tests of `ask` share."""

FILLER = {
    f"filler/{n}.txt": f"Notice {n} concerns {subject} and was read at the meeting."
    for n, subject in enumerate(["parking", "paint", "lamps", "drains", "fences", "bins"] * 3)
}


def cited(answer):
    return [(citation.source.doc, citation.quote) for citation in answer.citations]


def cited_docs(answer):
    return [citation.source.doc for citation in answer.citations]


def chosen(answer):
    return [(step.origin, step.query) for step in answer.tree[1:] if step.chosen]


def mail(date, subject, body):
    return f"From: a@example.org\nDate: {date} 09:00:00 +0000\nSubject: {subject}\n\n{body}\n"
