"""What a user would assemble from LlamaIndex. side_by_side.py runs it in its own environment.

Each command imports only what it needs, as Stackroom's do.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path

os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1", DO_NOT_TRACK="1")
for inherited in "OMP_WAIT_POLICY", "GOMP_SPINCOUNT":  # Importing Stackroom sets them.
    os.environ.pop(inherited, None)

PASSAGES = 5
ANSWER_TOKENS = 64
WINDOW = 4096  # As Stackroom's.
PROMPT = (
    "{context_str}\n\nQuestion: {query_str}\n"
    'Answer from the text above in as few words as possible, or say "not stated".'
)
SYSTEM = "<|im_start|>system\n## Metadata\n\nReasoning Mode: /no_think\n\n"
# Without examples the model writes whole sentences, which take longer, and seldom declines.
EXAMPLES = (
    ("Oda Fenn of Leith designed the bridge.", "Where was the bridge's designer from?", "Leith"),
    ("Petrel was built in 1931. Heron dates from 1960.", "Is Heron or Petrel older?", "Petrel"),
    ("The mill closed in 1960.", "Who owned the mill?", "not stated"),
)


def embedder(arguments):
    from llama_index.embeddings.huggingface import HuggingFaceEmbedding

    return HuggingFaceEmbedding(
        arguments.embedder, query_instruction="query: ", text_instruction="passage: ", device="cpu"
    )


def documents(corpus):
    from llama_index.core import Document, SimpleDirectoryReader
    from llama_index.core.readers.base import BaseReader

    class Html(BaseReader):
        """By default the tags would be indexed, and the model would have to read them."""

        def load_data(self, file, extra_info=None):
            from html2text import html2text

            text = html2text(Path(file).read_text("utf-8"), bodywidth=0)
            return [Document(text=text, metadata=extra_info)]

    return SimpleDirectoryReader(
        corpus,
        recursive=True,
        file_extractor={".html": Html()},
        file_metadata=lambda path: {"doc": str(Path(path).relative_to(corpus))},
    ).load_data()


def stored_index(arguments):
    from llama_index.core import StorageContext, load_index_from_storage

    storage = StorageContext.from_defaults(persist_dir=arguments.index)
    return load_index_from_storage(storage, embed_model=embedder(arguments))


def chat_model(path):
    from llama_index.llms.llama_cpp import LlamaCPP

    cores = len(os.sched_getaffinity(0))  # Left alone, it writes on half of them.
    return LlamaCPP(
        model_path=path,
        temperature=0,
        max_new_tokens=ANSWER_TOKENS,
        context_window=WINDOW,
        model_kwargs={"n_threads": cores, "n_threads_batch": cores},
        verbose=False,
        completion_to_prompt=chat_prompt,
    )


def chat_prompt(request):
    """In SmolLM3's format, with its reasoning switched off."""
    unreasoned = "<think>\n\n</think>\n"
    turns = []
    for text, question, answer in EXAMPLES:
        asked = PROMPT.format(context_str=text, query_str=question)
        turns += [("user", asked), ("assistant", unreasoned + answer)]
    turns.append(("user", request))
    said = "".join(f"<|im_start|>{role}\n{text}<|im_end|>\n" for role, text in turns)
    return f"{SYSTEM}{said}<|im_start|>assistant\n{unreasoned}"


def ingest(arguments):
    from llama_index.core import Settings, VectorStoreIndex

    if arguments.chunk_size:
        Settings.chunk_size, Settings.chunk_overlap = arguments.chunk_size, 0
    index = VectorStoreIndex.from_documents(
        documents(Path(arguments.input)), embed_model=embedder(arguments)
    )
    index.storage_context.persist(arguments.index)


def coverage(arguments):
    """The share of the chunks' tokens that lie within the embedder's window."""
    from llama_index.core.storage.docstore import SimpleDocumentStore
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(Path(arguments.embedder, "tokenizer.json")))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    chunks = SimpleDocumentStore.from_persist_dir(arguments.index).docs.values()
    lengths = [len(tokenizer.encode(f"passage: {chunk.get_content('embed')}")) for chunk in chunks]
    print(sum(min(length, 512) for length in lengths) / sum(lengths))


def search(arguments):
    for hit in stored_index(arguments).as_retriever(similarity_top_k=10).retrieve(arguments.input):
        print(hit.metadata, hit.text)


def ask(arguments):
    """Of the question given, or of each line of input. Gives the answer and seconds as JSON."""
    from llama_index.core import PromptTemplate
    from llama_index.core.vector_stores import ExactMatchFilter, MetadataFilters

    index, model = stored_index(arguments), chat_model(arguments.gguf)
    for question in map(json.loads, [arguments.input] if arguments.input else sys.stdin):
        started = time.perf_counter()
        only = [ExactMatchFilter(key="doc", value=question["doc"])] if "doc" in question else []
        engine = index.as_query_engine(
            llm=model,
            similarity_top_k=PASSAGES,
            text_qa_template=PromptTemplate(PROMPT),
            filters=MetadataFilters(filters=only) if only else None,
        )
        answer = engine.query(" ".join([*question.get("earlier", ()), question["question"]]))
        print(json.dumps([str(answer).strip(), time.perf_counter() - started]), flush=True)


def main():
    commands = {command.__name__: command for command in (ingest, coverage, search, ask)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("index")
    parser.add_argument("input", nargs="?", help="A corpus, a query, or a question as JSON.")
    parser.add_argument("--embedder", required=True)
    parser.add_argument("--gguf", required=True)
    parser.add_argument("--chunk-size", type=int)
    arguments = parser.parse_args()
    commands[arguments.command](arguments)


if __name__ == "__main__":
    main()
