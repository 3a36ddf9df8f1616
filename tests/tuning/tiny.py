"""A small archive, and a chat model that is right about it a little less often than wrong.

Run as a module, this is the command line with stand-ins for the other roles.
"""

from pathlib import Path

from stackroom.models import installed
from stackroom.models.installed import InstalledModels
from tests.stand_ins import HashEmbedder, OverlapReranker, OverlapVerifier, ScriptedReader

BUILT = "The harbour ferry was built in 1894 by the trust, according to survey {}."
PAINT = "The northern pier needs fresh paint this spring, according to survey {}."
FILES = {f"survey-{n}.txt": f"{BUILT.format(n)} {PAINT.format(n)}" for n in range(24)}
QUESTION, ANSWER = "When was the harbour ferry built?", "1894"
RIGHT = f"[1] In 1894 the trust built the ferry.\nAnswer: {ANSWER}"
WRONG = "[2] Gulls nest there.\nAnswer: 1960"
DECLINING = "Not stated. Search: ferry built"
RETOLD = "[1] In 1894 the trust built the harbour ferry."
INVENTED = "[1] Gulls nest there."
REPLIES = {"read": (RIGHT, WRONG), "withheld": (DECLINING, WRONG), "write": (RETOLD, INVENTED)}
_RIGHTLY = 0.42
# It leaves the examples out, so that prompts are short.
_TEMPLATE = (
    "<|im_start|>{{ messages[0].content[:30] }}<|im_end|>\n"
    "<|im_start|>user\n{{ messages[-1].content }}<|im_end|>\n<|im_start|>assistant\n"
)


class TinyModels(InstalledModels):
    embedder, reranker, verifier, image = HashEmbedder(), OverlapReranker(), OverlapVerifier(), None
    reader = ScriptedReader()
    reader.knows(ANSWER, asked="ferry")

    def identities(self):
        return {role: f"{role}@1" for role in ("embedder", "reranker", "verifier")} | (
            super().identities()
        )


def train_chat_model(folder: Path, prompts):
    """`prompts` has lists of messages, each with its replies and their chances."""
    import torch
    import transformers
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=["<|im_start|>", "<|im_end|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    texts = [[m[0].text[:30], m[-1].text, "user\nassistant"] for m, _ in prompts]
    backend.train_from_iterator([text for each in texts for text in each], trainer)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, eos_token="<|im_end|>", chat_template=_TEMPLATE
    )
    # Each reply is one token, so that there is nothing to learn but which to give.
    tokenizer.add_tokens(sorted({text for _, replies in prompts for text in replies}))
    examples = []
    for messages, replies in prompts:
        listed = [{"content": message.text, "role": message.role} for message in messages]
        prompt = tokenizer.encode(tokenizer.apply_chat_template(listed, tokenize=False))
        for text, chance in replies.items():
            examples.append((prompt, tokenizer.encode(f"{text}<|im_end|>"), chance))

    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=4,
        num_key_value_heads=2,
        bos_token_id=0,
        eos_token_id=1,
    )
    model = transformers.LlamaForCausalLM(config)
    length = max(len(prompt + reply) for prompt, reply, _ in examples)
    ids, weights = torch.zeros(len(examples), length).long(), torch.zeros(len(examples), length)
    for row, (prompt, reply, chance) in enumerate(examples):
        ids[row, : len(prompt + reply)] = torch.tensor(prompt + reply)
        weights[row, len(prompt) : len(prompt + reply)] = chance
    optimiser, steps, scored = torch.optim.Adam(model.parameters(), 0.005), 120, weights[:, 1:] > 0
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for _ in range(steps):
        logits = model.lm_head(model.model(ids).last_hidden_state[:, :-1][scored])
        losses = torch.nn.functional.cross_entropy(logits, ids[:, 1:][scored], reduction="none")
        (losses * weights[:, 1:][scored]).mean().backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def prompts_of(view):
    from stackroom.models.prompts import with_examples
    from stackroom.reader.evidence import setting
    from stackroom.tuning.excerpts import Excerpts
    from stackroom.tuning.questions import Question
    from stackroom.tuning.tasks import tasks_of
    from tests.stand_ins import ScriptedChat

    prompts = []
    excerpts = list(Excerpts(view, Path("nowhere")).unseen(aside=False))
    for excerpt in excerpts[:4]:
        for task in tasks_of(excerpt, Question(QUESTION, ANSWER), view, ScriptedChat()):
            chances = zip(REPLIES[task.kind], (_RIGHTLY, 1 - _RIGHTLY), strict=True)
            prompts.append((task.call.messages, dict(chances)))
        request = f"About: {setting(excerpt[0].passage, view)}\nSentence: {excerpt[0].text}"
        asked = {f"Question: {QUESTION}\nAnswer: {ANSWER}": 1.0}
        prompts.append((with_examples("stackroom.tuning", "question", request), asked))
    return prompts


if __name__ == "__main__":
    from stackroom.cli import main

    installed.InstalledModels = TinyModels
    main()
