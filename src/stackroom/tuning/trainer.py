"""A child process: DPO (Rafailov et al., 2023) on the pairs that the adapter has not yet seen.

As in `TunableChat`, the plain model reads the prompt, and the adapter acts from its last token on.
So a fixed opening is read once in all, a request once a pair, and only replies need gradients.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig, get_peft_model_state_dict, set_peft_model_state_dict
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, TrainerCallback
from trl.trainer.dpo_config import DPOConfig
from trl.trainer.dpo_trainer import DataCollatorForPreference, DPOTrainer

from stackroom.core.checksums import file_hash
from stackroom.core.errors import LibraryError
from stackroom.core.files import replacing
from stackroom.models.adapters import Adapter
from stackroom.models.convert.lora import write_lora
from stackroom.tuning.records import CHECKPOINT, stored_pairs
from stackroom.tuning.subprocesses import Send, serve

RANK, ALPHA = 8, 16
_LEARNING_RATE = 3e-4
_BETA = 0.1
# Alone, DPO may make the chosen reply less likely too (Pang et al., 2024).
_LOSSES = {"sigmoid": 1.0, "sft": 1.0}
_SAVING_SECONDS = 30


def main(order: dict[str, Any], send: Send) -> None:
    """Sends `pairs` after each step, and at the end the `adapter`'s name."""
    model, pairs = train(order, send)
    send({"pairs": pairs, "adapter": export(model, Path(order["folder"])).name})


def train(order: dict[str, Any], send: Send) -> tuple[Any, int]:
    """The model, and how many pairs it has now been trained on."""
    folder, checkpoint = Path(order["folder"]), order["checkpoint"]
    state = _saved_state(folder)
    done, pairs = state.get("pairs", 0), stored_pairs(folder)
    dtype = getattr(torch, order["dtype"])
    model = AutoModelForCausalLM.from_pretrained(
        checkpoint, dtype=dtype, device_map=order["device"]
    )
    trainer = _Trainer(
        model=model,
        args=_settings(folder, order["device"]),
        processing_class=AutoTokenizer.from_pretrained(checkpoint),
        # TRL refuses an empty set, where a run was stopped after its last step.
        train_dataset=Dataset.from_list(pairs[done:] or pairs),
        data_collator=_batch,
        peft_config=LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules="all-linear"),
    )
    optimiser = trainer.create_optimizer()
    if state:
        set_peft_model_state_dict(trainer.model, state["weights"])
        optimiser.load_state_dict(state["optimiser"])
    steps = _Steps(trainer, folder, done, order["until"], send)
    if done < len(pairs):
        # Beforehand, so that each step's time foretells the next one's.
        openings = {tuple(pair["opening_ids"]) for pair in pairs[done:]}
        trainer.openings = {ids: read_plainly(trainer.model, ids) for ids in openings}
        trainer.add_callback(steps)
        trainer.train()
        steps.save()
    return trainer.model, steps.pairs


def _settings(folder: Path, device: str) -> DPOConfig:
    return DPOConfig(
        output_dir=str(folder),
        use_cpu=device == "cpu",
        bf16=False,
        activation_checkpointing=False,  # It would drop the prompt's state.
        per_device_train_batch_size=1,
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        learning_rate=_LEARNING_RATE,
        lr_scheduler_type="constant",  # A run may end, and another go on, at any step.
        beta=_BETA,
        loss_type=list(_LOSSES),
        loss_weights=list(_LOSSES.values()),
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        save_strategy="no",
        logging_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )


def _batch(pairs: list[dict[str, Any]]) -> dict[str, Any]:
    """TRL is given the prompt's last token, and `compute_loss` the state after the others."""
    (pair,) = pairs
    replies = DataCollatorForPreference(0)([pair | {"prompt_ids": pair["request_ids"][-1:]}])
    return {**replies, "opening_ids": pair["opening_ids"], "request_ids": pair["request_ids"]}


class PromptState(DynamicCache):
    """A prompt's keys and values, which any number of passes can follow without adding to them."""

    def update(
        self, key_states: Tensor, value_states: Tensor, layer_idx: int, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, Tensor]:
        own: Any = self.layers[layer_idx]
        shape = len(key_states), -1, -1, -1
        return (
            torch.cat([own.keys.expand(shape), key_states], dim=2),
            torch.cat([own.values.expand(shape), value_states], dim=2),
        )


def read_plainly(model: Any, ids: Sequence[int], after: PromptState | None = None) -> PromptState:
    cache = DynamicCache(after)
    with torch.no_grad(), model.disable_adapter():
        tokens = torch.tensor([ids], device=model.device)
        model.get_base_model().model(input_ids=tokens, cache=cache, use_cache=True)
    return PromptState(cache)


class _Trainer(DPOTrainer):
    openings: dict[tuple[int, ...], PromptState]

    def _prepare_dataset(self, dataset: Any, *arguments: Any) -> Any:
        return dataset  # It is already tokens.

    def compute_loss(self, model: Any, inputs: Any, *arguments: Any, **options: Any) -> Any:
        opening, request = tuple(inputs.pop("opening_ids")), inputs.pop("request_ids")
        state = read_plainly(model, request[:-1], self.openings[opening])
        mask = inputs["attention_mask"]
        seen = mask.new_ones(len(mask), state.get_seq_length())
        inputs |= {"cache": state, "attention_mask": torch.cat([seen, mask], dim=1)}
        return super().compute_loss(model, inputs, *arguments, **options)  # type: ignore[no-untyped-call]


class _Steps(TrainerCallback):
    def __init__(self, trainer: Any, folder: Path, pairs: int, until: float, send: Send) -> None:
        self.pairs = pairs
        self._trainer, self._folder, self._until, self._send = trainer, folder, until, send
        self._saved = self._began = time.time()

    def on_step_begin(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        self._began = time.time()

    def on_step_end(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        now = time.time()
        self.pairs += 1
        # Before saving: with its parent gone, this fails, and the library may change.
        self._send({"pairs": self.pairs})
        if now - self._saved >= _SAVING_SECONDS:
            self.save()
        control.should_training_stop = now + (now - self._began) > self._until

    def save(self) -> None:
        state = {
            "pairs": self.pairs,
            "weights": get_peft_model_state_dict(self._trainer.model),
            "optimiser": self._trainer.optimizer.state_dict(),
        }
        with replacing(self._folder / CHECKPOINT) as draft, draft.open("wb") as file:
            torch.save(state, file)
        self._saved = time.time()


def _saved_state(folder: Path) -> dict[str, Any]:
    if not (path := folder / CHECKPOINT).exists():
        return {}
    try:
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    except Exception as error:  # torch's errors have no narrower base.
        raise LibraryError(f"{path} is damaged. Delete it, to train from the first pair") from error


def export(model: Any, folder: Path) -> Adapter:
    weights = {k: v.float().cpu().numpy() for k, v in get_peft_model_state_dict(model).items()}
    with replacing(unnamed := folder / "new.gguf") as draft:
        write_lora(weights, ALPHA, model.config.to_dict(), draft)
    adapter = Adapter.named(folder, file_hash(unnamed))
    unnamed.replace(adapter.path)
    return adapter


if __name__ == "__main__":
    serve(main)
