"""A small archive, and questions that one passage of it answers beyond doubt."""

HIRE = "What is the daily hire of the Patient Heron?"
OWNER = "Who owns the Sable Wren?"
KEEPER = "Who keeps the lighthouse key?"

FILES = {
    "charters/heron.txt": "The daily hire of the Patient Heron is £1,850 in quillmarks.",
    "charters/wren.txt": "Ulverne Towage owns the Sable Wren.",
    "key.txt": "Nessa Corrowick keeps the lighthouse key.",
    **{
        f"notes/{topic}.txt": f"Some {topic} were counted along the shore."
        for topic in ("seals", "otters", "puffins", "terns", "crabs")
    },
}


def teach(models):
    models.reader.knows("£2,100", asked="hire")
    models.reader.knows("£1,850", asked="hire")
    models.reader.knows("Ulverne Towage", asked="Wren")
    models.reader.knows("Nessa Corrowick", asked="key")


def is_recalled(library, question, **options):
    return library.ask(question, **options).usage.memory_hits == 1


def in_memory(library, word):
    """Whether any of memory's files holds the word."""
    files = library.path.glob("memory*")
    return any(word.lower().encode() in file.read_bytes().lower() for file in files)
