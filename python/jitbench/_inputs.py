"""Python's values as the binary takes them: options as words, a dict as JSON, arrays as files."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from jitbench._errors import SpecError


def _plain(value: Any) -> Any:
    """A NumPy or PyTorch value as Python's own, and a path as text."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


def _word(value: Any) -> str:
    value = _plain(value)
    if _is_list(value):
        return ",".join(map(_word, value))
    return json.dumps(value) if isinstance(value, bool) else str(value)


def option_words(options: Mapping[str, Any]) -> list[str]:
    words = []
    for keyword, value in options.items():
        option = "--" + keyword.replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            words.append(option)
        elif isinstance(value, Mapping):
            words += [f"{option}={name}={_word(each)}" for name, each in value.items()]
        elif keyword.endswith("flags") and _is_list(value):
            words.append(f"{option}={shlex.join(map(_word, value))}")
        else:
            words.append(f"{option}={_word(value)}")
    return words


def _on_host(array: Any) -> Any:
    if hasattr(array, "detach"):  # PyTorch
        import torch

        tensor = array.detach().cpu().resolve_conj().resolve_neg().contiguous()
        if str(tensor.dtype).startswith(("torch.bfloat16", "torch.float8")):  # NumPy has neither
            return tensor.reshape(-1).view(torch.uint8).numpy().view(f"V{tensor.element_size()}")
        return tensor.numpy()
    return array.get() if hasattr(array, "__cuda_array_interface__") else array  # CuPy


class _SpecWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[int, tuple[Any, str]] = {}  # holding an array keeps its id its own

    def convert(self, value: Any, keys: tuple[str, ...]) -> Any:
        is_contents = keys[-1:] in (("init",), ("expect",))
        if is_contents and getattr(value, "ndim", 0) > 0:
            return {"file": self._save(value, keys)}
        value = _plain(value)
        if isinstance(value, Mapping):
            return {str(key): self.convert(each, (*keys, str(key))) for key, each in value.items()}
        if _is_list(value):
            return [self.convert(each, (*keys, str(at))) for at, each in enumerate(value)]
        if value is None or isinstance(value, (str, int, float)):
            return value
        raise SpecError(
            f"{'.'.join(keys)} is of type {type(value).__name__}; a spec holds numbers, text, "
            "lists and dicts, and arrays as 'init' and 'expect'"
        )

    def _save(self, array: Any, keys: tuple[str, ...]) -> str:
        import numpy

        if id(array) not in self._files:
            # Messages about the file then say which array is meant.
            path = self._folder / (".".join(keys).replace("/", "_") + ".npy")
            numpy.save(path, numpy.ascontiguousarray(_on_host(array)), allow_pickle=False)
            self._files[id(array)] = array, str(path)
        return self._files[id(array)][1]


def spec_text(spec: Mapping[str, Any], folder: Path) -> str:
    """Saves the spec's arrays in `folder`."""
    plain = _SpecWriter(folder).convert({"name": "spec", **spec}, ())
    return json.dumps(plain, indent=1, ensure_ascii=False)
