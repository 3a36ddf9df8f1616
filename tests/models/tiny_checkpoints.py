"""Checkpoints with random weights, laid out as the real ones are on the hub."""

import json
import string

import torch
import transformers
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
_LETTERS = string.ascii_lowercase + string.digits + ".,:?"


def embedder(folder, pooling="mean_tokens"):
    _save_bert(transformers.BertModel, folder)
    modules = [("", "Transformer"), ("1_Pooling", "Pooling"), ("2_Normalize", "Normalize")]
    listed = [{"path": p, "type": f"sentence_transformers.models.{t}"} for p, t in modules]
    write_json(folder / "modules.json", listed)
    write_json(folder / "1_Pooling/config.json", {f"pooling_mode_{pooling}": True})
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": 48})
    return folder


def reranker(folder):
    return _save_bert(transformers.BertForSequenceClassification, folder)


def entailment(folder):
    labels = dict(enumerate(["contradiction", "ENTAILMENT", "neutral"]))
    return _save_bert(transformers.BertForSequenceClassification, folder, labels)


def t5(folder):
    pieces = ["<pad>", "</s>", "<unk>", "▁", "▁yes", "▁Yes", "▁no", "▁No", *_LETTERS]
    tokenizer = transformers.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)
    config = transformers.T5Config(
        vocab_size=len(pieces),
        d_model=32,
        d_kv=16,
        d_ff=32,
        num_layers=1,
        num_heads=2,
        decoder_start_token_id=0,
    )
    return _save(transformers.T5ForConditionalGeneration, config, tokenizer, folder)


def llama(folder):
    splitting = [pre_tokenizers.Digits(individual_digits=True), pre_tokenizers.ByteLevel(False)]
    return _chat(transformers.LlamaForCausalLM, splitting, folder, width=64, layers=2, spread=0.15)


def smollm3(folder):
    """Wide enough for Q4_K, and deep enough to have a layer without positions."""
    words = pre_tokenizers.Split(Regex(r" ?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+|\s+"), "isolated")
    splitting = [words, pre_tokenizers.ByteLevel(False, use_regex=False)]
    model_class = transformers.SmolLM3ForCausalLM
    return _chat(model_class, splitting, folder, width=256, layers=4, spread=0.06)


def siglip(folder):
    pieces = ["<pad>", "</s>", "<unk>", "▁", *_LETTERS]
    tokenizer = transformers.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)
    tower = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1}
    tower["num_attention_heads"] = 2
    words = {"vocab_size": len(pieces), "max_position_embeddings": 16}
    config = transformers.SiglipConfig(
        text_config=tower | words | {"bos_token_id": None, "eos_token_id": 1},
        vision_config=tower | {"image_size": 32, "patch_size": 8},
    )
    transformers.SiglipImageProcessor(size={"height": 32, "width": 32}).save_pretrained(folder)
    return _save(transformers.SiglipModel, config, tokenizer, folder)


def last_logits(folder, text):
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt").input_ids
    with torch.no_grad():
        logits = transformers.AutoModelForCausalLM.from_pretrained(folder)(tokens).logits
    return tokens[0].tolist(), logits[0, -1].numpy()


def _chat(model_class, splitting, folder, *, width, layers, spread):
    alphabet = [*sorted(pre_tokenizers.ByteLevel.alphabet()), "th", "the"]
    vocabulary = {piece: index for index, piece in enumerate(alphabet)}
    backend = Tokenizer(models.BPE(vocabulary, [("t", "h"), ("th", "e")]))
    backend.pre_tokenizer = pre_tokenizers.Sequence(splitting)
    backend.decoder = decoders.ByteLevel()
    backend.add_special_tokens(["<|im_start|>", "<|im_end|>"])
    backend.add_tokens(["<think>", "</think>"])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend,
        bos_token="<|im_start|>",
        eos_token="<|im_end|>",
        chat_template=CHATML,
    )
    config = model_class.config_class(
        vocab_size=len(tokenizer),
        hidden_size=width,
        intermediate_size=width,
        num_hidden_layers=layers,
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=1024,
        rope_theta=500.0,
        initializer_range=spread,  # Enough for a mistake in attention to show in the logits.
        pad_token_id=None,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    return _save(model_class, config, tokenizer, folder)


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def _save_bert(model_class, folder, labels=None):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[", "]", *_LETTERS]
    pieces += [f"##{letter}" for letter in _LETTERS]
    tokenizer = transformers.BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)})
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=64,
        id2label=labels or {0: "score"},
        initializer_range=0.2,
    )
    return _save(model_class, config, tokenizer, folder)


def _save(model_class, config, tokenizer, folder):
    torch.manual_seed(0)
    model_class(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
