"""llama.cpp under a converted adapter against PEFT, on both architectures."""

from contextlib import closing

import numpy as np
import pytest

from stackroom.models.runtimes.gguf.llama import Llama


@pytest.mark.parametrize("family", ["llama", "smollm3"])
def test_the_adapter_moves_the_logits_as_it_does_in_training(family, tmp_path, monkeypatch):
    import gguf
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM

    from stackroom.models.convert import llama as converter
    from stackroom.tuning import trainer
    from tests.models import tiny_checkpoints

    # Coarser weights would drown a small mistake in a model so small.
    monkeypatch.setitem(converter._FILE_TYPES, family, gguf.LlamaFileType.MOSTLY_F16)
    checkpoint = getattr(tiny_checkpoints, family)(tmp_path / "checkpoint")
    converter.convert_llama(checkpoint, tmp_path)
    model = get_peft_model(
        AutoModelForCausalLM.from_pretrained(checkpoint),
        LoraConfig(r=trainer.RANK, lora_alpha=trainer.ALPHA, target_modules="all-linear"),
    )
    for name, weights in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weights, std=0.03)
    adapter = trainer.export(model, tmp_path)
    opening, request, reply = range(30, 60), range(70, 90), list(range(100, 112))

    with torch.no_grad():
        state = trainer.read_plainly(model, request, trainer.read_plainly(model, opening))
        adapted = model(torch.tensor([reply] * 2), cache=state).logits[1].numpy()
        with model.disable_adapter():
            plain = model(torch.tensor([[*opening, *request, *reply]])).logits[0, -12:].numpy()
    found = []
    with closing(Llama(tmp_path / "model.gguf")) as llama:
        for path in adapter.path, None:
            llama.clear()
            llama.use_adapter(None)
            llama.read([*opening, *request])
            llama.use_adapter(path)
            found.append(np.array(llama.read_each(reply)))

    moved, expected = found[0] - found[1], adapted - plain
    assert np.abs(expected).mean() > 0.05
    assert np.linalg.norm(moved - expected) < 0.05 * np.linalg.norm(expected)
