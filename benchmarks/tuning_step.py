"""Times a few DPO steps, and checks that llama.cpp's logits move under the adapter as PEFT's do.

    python benchmarks/tuning_step.py CHECKPOINT_FOLDER MODEL.gguf --steps 3

The pair is a made-up one for the prompt that writes a section. The first step's time includes
loading the checkpoint and reading the prompt's opening.
"""

import argparse
import gc
import math
import resource
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import torch

from stackroom.models.prompts import with_examples
from stackroom.models.runtimes.gguf.chat_template import ChatTemplate
from stackroom.models.runtimes.gguf.llama import Llama
from stackroom.tuning import trainer
from stackroom.tuning.records import add_record

REQUEST = """Document: "Tarvin lock"
[1] The lock gates were replaced in 2019 at a cost of £48,000.
[2] The work closed the canal for six weeks.

Retell it in English, in new words."""
CHOSEN = "[1][2] New gates cost £48,000 in 2019 and shut the canal for six weeks."
REJECTED = "[1][2] The lock gates were replaced in 2019 at a cost of £48,000."


def made_up_pair(model, examples):
    messages = with_examples("stackroom.writer", "section", REQUEST)
    messages = messages if examples else [messages[0], messages[-1]]
    with closing(Llama(model)) as llama:
        vocabulary = llama.vocabulary
        template = ChatTemplate(llama.template, vocabulary)
        prompt = template.encode(messages)
        cut = template.length_before(messages, prompt, 0)
        return {
            "opening_ids": prompt[:cut],
            "request_ids": prompt[cut:],
            "chosen_ids": [*vocabulary.encode(CHOSEN), vocabulary.end],
            "rejected_ids": [*vocabulary.encode(REJECTED), vocabulary.end],
        }


def in_peft(checkpoint, folder, prompt, reply):
    """Train, and give the adapter with the change in the logits along the reply."""
    times = [time.process_time()]

    def tell(sent):
        times.append(time.process_time())
        print(f"Step {sent['pairs']}: {times[-1] - times[-2]:.1f} s of processor time", flush=True)

    order = {"folder": folder, "checkpoint": checkpoint, "device": "cpu", "dtype": "float32"}
    model, _ = trainer.train(order | {"until": math.inf}, tell)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"Peak memory: {peak:.1f} GB")
    with torch.no_grad():
        state, ids = trainer.read_plainly(model, prompt), torch.tensor([reply])
        adapted = model(ids, cache=state).logits[0]
        with model.disable_adapter():
            plain = model(ids, cache=state).logits[0]
    return trainer.export(model, folder), (adapted - plain).numpy()


def in_llama(model, adapter, prompt, reply):
    found = []
    with closing(Llama(model)) as llama:
        llama.read(prompt)
        for path in adapter.path, None:
            llama.rewind(len(prompt))
            llama.use_adapter(path)
            found.append(np.array(llama.read_each(reply)))
    return found[0] - found[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--no-examples", action="store_true", help="a shorter prompt")
    arguments = parser.parse_args()
    pair = made_up_pair(arguments.model, not arguments.no_examples)
    print("Tokens:", {name: len(ids) for name, ids in pair.items()})
    *prompt, last = pair["opening_ids"] + pair["request_ids"]
    reply = [last, *pair["chosen_ids"][:-1]]
    with tempfile.TemporaryDirectory() as name:
        add_record(Path(name), "learned", "0", 0, {"pairs": [pair] * arguments.steps})
        adapter, expected = in_peft(arguments.checkpoint, Path(name), prompt, reply)
        gc.collect()
        print(f"Adapter: {adapter.path.stat().st_size / 1e6:.0f} MB")
        moved = in_llama(arguments.model, adapter, prompt, reply)
    # What moves all of a token's logits alike changes no probability.
    expected, moved = ((each - each.mean(1, keepdims=True)).ravel() for each in (expected, moved))
    sizes = f"PEFT {abs(expected).mean():.3f}, llama.cpp {abs(moved).mean():.3f}"
    print(f"Mean change of a logit: {sizes}")
    correlation, slope = (
        np.corrcoef(expected, moved)[0, 1],
        expected @ moved / (expected @ expected),
    )
    print(f"Correlation {correlation:.3f}, slope {slope:.3f}")


if __name__ == "__main__":
    main()
