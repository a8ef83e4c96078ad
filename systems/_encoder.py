"""A pretrained Hugging Face encoder with its tokeniser: loading, choosing a device, and cutting texts into windows."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import harness

try:
    import torch
    import transformers
except ImportError as error:
    raise harness.HarnessError(
        'a pretrained encoder needs torch and transformers. Install with: pip install "shared-task-harness[neural]"'
    ) from error

_TOKENISE_AT_ONCE = 256


@dataclass
class Encoder:
    """The network, and what it takes to give it a text of any length."""

    network: Any
    tokeniser: Any
    before: list[int]
    after: list[int]
    room: int  # tokens of text in one window

    @classmethod
    def load(cls, name: str, window: int) -> "Encoder":
        """By hub name or folder. No code that comes with a model is run."""
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity(logging.ERROR)  # or it lists the unused weights at length
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            network = transformers.AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
            tokeniser = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise harness.HarnessError(
                f'cannot load the encoder "{name}". Give the name of a model on the Hugging Face hub, or a folder that '
                f"save_pretrained wrote. The cause: {str(error).strip().splitlines()[0]}"
            ) from error
        finally:
            transformers.logging.set_verbosity(verbosity)
        if network.config.is_encoder_decoder:
            raise harness.HarnessError(f'"{name}" has a decoder too. Give an encoder, such as FacebookAI/roberta-base.')
        if len(tokeniser) <= len(tokeniser.all_special_ids):
            raise harness.HarnessError(f'"{name}" has no tokeniser. Save one into that folder with save_pretrained.')

        marked, bare = tokeniser("a")["input_ids"], tokeniser("a", add_special_tokens=False)["input_ids"]
        start = marked.index(bare[0])
        before, after = marked[:start], marked[start + len(bare) :]
        # RoBERTa and its kin number positions from 2.
        limit = min(
            window, tokeniser.model_max_length, getattr(network.config, "max_position_embeddings", window + 2) - 2
        )
        return cls(network.eval(), tokeniser, before, after, limit - len(before) - len(after))

    def __getstate__(self) -> dict[str, Any]:
        # A network that has given its hidden states holds hooks, which do not pickle.
        return vars(self) | {"network": (self.network.config, self.network.state_dict())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        config, weights = state["network"]
        with torch.random.fork_rng([]):
            network = transformers.AutoModel.from_config(config)  # type: ignore[no-untyped-call]
        network.load_state_dict(weights, assign=True)
        vars(self).update(state, network=network.eval())

    def windows(self, texts: list[str]) -> list[list[list[int]]]:
        """For each text, the fewest windows that hold all of it, of near-equal length. An empty text has one too."""
        every = []
        for start in range(0, len(texts), _TOKENISE_AT_ONCE):
            valid = [text.encode(errors="replace").decode() for text in texts[start : start + _TOKENISE_AT_ONCE]]
            for tokens in self.tokeniser(valid, add_special_tokens=False, verbose=False)["input_ids"]:
                count = max(1, -(-len(tokens) // self.room))
                pieces = (tokens[len(tokens) * n // count : len(tokens) * (n + 1) // count] for n in range(count))
                every.append([[*self.before, *piece, *self.after] or [0] for piece in pieces])
        return every

    def pooled(self, windows: list[list[int]], *, every_layer: bool = False) -> torch.Tensor:
        """Each window's mean state in the last layer, or in all layers side by side."""
        rows = [torch.tensor(window, device=self.network.device) for window in windows]
        pad = torch.nn.utils.rnn.pad_sequence
        ids = pad(rows, batch_first=True, padding_value=self.tokeniser.pad_token_id or 0)
        mask = pad([torch.ones_like(row) for row in rows], batch_first=True)
        output = self.network(input_ids=ids, attention_mask=mask, output_hidden_states=every_layer)
        states = torch.cat(output.hidden_states[1:], dim=2) if every_layer else output.last_hidden_state
        return (states.float() * mask[:, :, None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def vectors(
        self,
        texts: list[str],
        device: str,
        threads: int,
        *,
        every_layer: bool = False,
        progress: Callable[[str], None] = lambda _: None,
    ) -> torch.Tensor:
        """A row per text: the mean over its windows. Texts never share a batch, so none affects another's rounding."""
        target, windows = choose_device(device), self.windows(texts)
        width = self.network.config.hidden_size * (self.network.config.num_hidden_layers if every_layer else 1)
        rows = torch.empty(len(texts), width)
        threads_before = torch.get_num_threads()
        torch.set_num_threads(threads)
        for parameter in self.network.to(target).parameters():  # not the buffers: tables of positions need their digits
            parameter.data = parameter.data.to(torch.bfloat16 if has_bfloat16(target) else torch.float32)
        try:
            # In order of shape, since torch prepares its kernels for each shape and remembers only the latest.
            for done, row in enumerate(sorted(range(len(texts)), key=lambda row: sum(map(len, windows[row])))):
                progress(f"text {done + 1:,} of {len(texts):,}")
                batches = (windows[row][at : at + 8] for at in range(0, len(windows[row]), 8))
                with torch.no_grad():
                    rows[row] = torch.cat([self.pooled(batch, every_layer=every_layer) for batch in batches]).mean(0)
        finally:
            self.network.cpu()  # so that a saved model loads on a machine with no GPU
            torch.set_num_threads(threads_before)
        return rows


def choose_device(name: str) -> torch.device:
    """`auto` is the GPU if there is one."""
    if name == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise harness.HarnessError(
            f'cannot use the device "{name}". Give auto, cpu, or a GPU that torch sees.'
        ) from error


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware has bfloat16 arithmetic. With it that is several times faster, and without it slower."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
