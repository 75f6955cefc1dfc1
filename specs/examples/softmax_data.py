"""Saves the input and the expected output of softmax.yaml beside this file."""

from pathlib import Path

import numpy as np

folder = Path(__file__).parent

# Values near 100 overflow a softmax that does not take away the row's largest.
logits = np.random.RandomState(0).normal(100, 3, size=(9, 250)).astype(np.float32)
powers = np.exp(logits.astype(np.float64))
np.save(folder / "softmax_in.npy", logits)
np.save(folder / "softmax_out.npy", (powers / powers.sum(axis=1, keepdims=True)).astype(np.float32))
