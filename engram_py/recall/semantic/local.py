"""A sentence model on ONNX Runtime, from Hugging Face or from a folder."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from engram_py.recall.semantic.settings import DEFAULT_MODEL, DEFAULT_REVISION, EmbedderFailed
from engram_py.text.lines import clip

_MOST_TOKENS = 256
_MODEL_FILES = ("onnx/model.onnx", "model.onnx")


class LocalModel:
    def __init__(self, model: str, root: str) -> None:
        from importlib.util import find_spec

        if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub", "numpy"))):
            raise EmbedderFailed(
                "the local embedder is not installed",
                hint="Add the `semantic` extra: pipx install --force '.[semantic]'.",
            )
        self._name = model
        # Only a path can be a folder, so that a branch cannot plant one under a model's name.
        is_path = model.startswith((".", "~")) or os.path.isabs(model)
        folder = os.path.join(root, os.path.expanduser(model)) if is_path else None
        self._weights = self._file(folder, _MODEL_FILES)
        self._tokenizer_file = self._file(folder, ("tokenizer.json",))
        stamps = [
            (os.path.realpath(p), os.stat(p).st_mtime_ns)
            for p in (self._weights, self._tokenizer_file)
        ]
        self.identity = f"{model} {hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]}"

    def _file(self, folder: str | None, names: Sequence[str]) -> str:
        if folder:
            for path in (os.path.join(folder, name) for name in names):
                if os.path.isfile(path):
                    return path
            raise self._failed(f"there is no {names[-1]} in it")
        import huggingface_hub

        revision = DEFAULT_REVISION if self._name == DEFAULT_MODEL else None
        failure = None
        try:
            for name in names:
                path = huggingface_hub.try_to_load_from_cache(self._name, name, revision=revision)
                if isinstance(path, str):
                    return path
        except ValueError as error:
            raise self._failed(str(error)) from None
        for name in names:
            try:
                return str(huggingface_hub.hf_hub_download(self._name, name, revision=revision))
            except Exception as error:  # the library's errors share no narrower base
                failure = failure or error
        raise self._failed(str(failure))

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        settings = Tokenizer.from_file(self._tokenizer_file)
        settings.truncation, settings.padding = Truncation(_MOST_TOKENS), None
        tokenizer = settings.compile()
        onnxruntime.set_default_logger_severity(3)
        options = onnxruntime.SessionOptions()
        # Threads that spin while they wait starve each other on a busy machine.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        cpu = ["CPUExecutionProvider"]
        return tokenizer, onnxruntime.InferenceSession(self._weights, options, providers=cpu)

    def embed(self, texts: Sequence[str], prefix: str) -> list[list[float]]:
        """Embed one text at a time: on a CPU, padding a batch costs more than batching saves."""
        import numpy

        vectors = []
        try:
            tokenizer, session = self._loaded
            for encoded in tokenizer.encode_batch([prefix + text for text in texts]):
                given = {
                    "input_ids": encoded.ids,
                    "attention_mask": encoded.attention_mask,
                    "token_type_ids": encoded.type_ids,
                }
                inputs = {
                    i.name: numpy.array([given[i.name]], numpy.int64) for i in session.get_inputs()
                }
                vectors.append(session.run(None, inputs)[0][0].mean(axis=0).tolist())
        except Exception as error:  # neither library has an error type of its own
            raise self._failed(str(error)) from None
        return vectors

    def _failed(self, why: str) -> EmbedderFailed:
        return EmbedderFailed(
            f"the model {self._name} cannot be used: {clip(why, 200)}",
            hint="Name a Hugging Face model with an ONNX export, or a folder such as ./model.",
        )
