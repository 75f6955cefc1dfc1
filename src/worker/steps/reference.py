"""Calls a spec's Python reference. python.c runs this text, and shows what it prints on failure."""

from __future__ import annotations

import dataclasses
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import mmap
import pathlib
import sys
import traceback
from typing import Any, Callable

# NumPy's, ml_dtypes' and PyTorch's names agree.
DTYPES = {
    "struct": "uint8",
    "bool": "bool",
    "signed char": "int8",
    "short": "int16",
    "int": "int32",
    "long long": "int64",
    "unsigned char": "uint8",
    "unsigned short": "uint16",
    "unsigned int": "uint32",
    "unsigned long long": "uint64",
    "__nv_fp8_e4m3": "float8_e4m3fn",
    "__nv_fp8_e5m2": "float8_e5m2",
    "__half": "float16",
    "__nv_bfloat16": "bfloat16",
    "float": "float32",
    "double": "float64",
}
COMPLEX = {"float32": "complex64", "float64": "complex128"}
# CUDA's conversions to these saturate.
LARGEST = {"float8_e4m3fn": 448.0, "float8_e5m2": 57344.0}


def need(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        sys.exit(f"{error}; install {module} for {sys.executable}, or set JITBENCH_PYTHON")


@dataclasses.dataclass
class Buffer:
    name: str
    type: str
    is_complex: bool
    offset: int
    size: int  # in bytes
    is_output: bool
    is_needed: bool
    may_be_short: bool

    @property
    def dtype(self) -> str:
        if self.type not in DTYPES:
            sys.exit(f"'{self.name}' is a buffer of {self.type}, which Python's arrays cannot hold")
        plain = DTYPES[self.type]
        return COMPLEX.get(plain, plain) if self.is_complex else plain


class NumpyArrays:
    def __init__(self) -> None:
        self.np = need("numpy")

    def dtype(self, name: str) -> Any:
        is_foreign = name == "bfloat16" or name in LARGEST
        return getattr(need("ml_dtypes"), name) if is_foreign else self.np.dtype(name)

    def read(self, raw: Any, dtype: str) -> Any:
        return raw.copy().view(self.dtype(dtype))

    def narrow(self, values: Any, dtype: str) -> Any:
        if dtype in LARGEST:
            values = values.astype("float64").clip(-LARGEST[dtype], LARGEST[dtype])
        with self.np.errstate(all="ignore"):
            return values.astype(self.dtype(dtype))


class TorchArrays(NumpyArrays):
    def __init__(self, device: int) -> None:
        super().__init__()
        self.torch = need("torch")
        if not self.torch.cuda.is_available():
            sys.exit("'arrays: torch' needs a PyTorch that can use this GPU")
        self.torch.cuda.set_device(device)

    def read(self, raw: Any, dtype: str) -> Any:
        kind = getattr(self.torch, dtype)
        if raw.size == 0:
            return self.torch.empty(0, dtype=kind, device="cuda")
        return self.torch.from_numpy(raw).cuda().view(kind)

    def narrow(self, values: Any, dtype: str) -> Any:
        if dtype != "bfloat16" and dtype not in LARGEST:
            return super().narrow(values, dtype)
        wide = self.torch.from_numpy(values.astype("float64"))
        wide = wide.clamp(-LARGEST[dtype], LARGEST[dtype]) if dtype in LARGEST else wide
        return wide.to(getattr(self.torch, dtype)).view(self.torch.uint8).numpy()


def flatten(np: Any, result: Any) -> Any:
    """A flat NumPy array, of a type that holds the values of a tensor's own."""
    torch = sys.modules.get("torch")
    if torch and isinstance(result, torch.Tensor):
        tensor = result.detach().resolve_conj().resolve_neg().cpu()
        is_narrow = tensor.is_floating_point() and tensor.element_size() < 4
        result = (tensor.float() if is_narrow else tensor).numpy()
    return np.ascontiguousarray(result).reshape(-1)


def encode(arrays: NumpyArrays, buffer: Buffer, result: Any) -> Any:
    np, dtype = arrays.np, buffer.dtype
    values = flatten(np, result)
    if values.dtype.kind in "OSU":
        sys.exit(f"the output '{buffer.name}' is {result!r:.60}, not an array of numbers")
    if buffer.type == "struct":
        return values.view("uint8")
    if values.dtype.kind == "c" and not dtype.startswith("complex"):
        sys.exit(f"the output '{buffer.name}' is complex, but its buffer holds {buffer.type}")
    narrowed = arrays.narrow(values, dtype)
    if "float" not in dtype and "complex" not in dtype and not (narrowed == values).all():
        stray = values[narrowed != values][0]
        sys.exit(f"the output '{buffer.name}' has {stray}, which {buffer.type} cannot hold")
    return narrowed.view("uint8")


def store(arrays: NumpyArrays, buffer: Buffer, result: Any, raw: Any) -> None:
    encoded = encode(arrays, buffer, result)
    if encoded.size > raw.size or (encoded.size < raw.size and not buffer.may_be_short):
        count = flatten(arrays.np, result).size
        wanted = f", not {count * raw.size // encoded.size}" if count else ""
        sys.exit(f"the output '{buffer.name}' has {count} elements{wanted}")
    raw[: encoded.size] = encoded


def load(path: str, name: str) -> Callable[..., Any]:
    """Imports the file as a module that can import its neighbours."""
    file = pathlib.Path(path).resolve()
    sys.path.insert(0, str(file.parent))
    sys.argv = [path]
    loader = importlib.machinery.SourceFileLoader("jitbench_reference", str(file))
    spec = importlib.machinery.ModuleSpec(loader.name, loader, origin=str(file))
    spec.has_location = True
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        sys.exit(f"{path} has no function '{name}'")
    return function


def choose_names(function: Callable[..., Any], offered: list[str]) -> list[str]:
    names = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind == parameter.VAR_KEYWORD:
            return offered
        if name in offered:
            names.append(name)
        elif parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL:
            sys.exit(f"its parameter '{name}' is no buffer, value or size of the spec")
    return names


def name_outputs(result: Any, given: dict[str, Any], buffers: list[Buffer]) -> dict[str, Any]:
    outputs = [buffer.name for buffer in buffers if buffer.is_output]
    needed = [buffer.name for buffer in buffers if buffer.is_needed]
    if result is None:
        result = {name: given[name] for name in outputs if name in given}
    elif not isinstance(result, dict):
        if len(needed) > 1:
            sys.exit(f"it must return a dict with the outputs {', '.join(needed)}")
        result = dict.fromkeys(needed, result)
    for name in result:
        if name not in outputs:
            sys.exit(f"it returned {name!r}, but the outputs are {', '.join(outputs)}")
    for name in needed:
        if name not in result:
            sys.exit(f"it did not return the output '{name}'")
    return dict(result)


def main(order_text: str, buffers_text: str, path: str, device: str) -> None:
    sys.path[:] = filter(None, sys.path)  # -c adds the working folder
    order = json.loads(order_text)
    buffers = [Buffer(**fields) for fields in json.loads(buffers_text)]
    arrays = TorchArrays(int(device)) if order["torch"] else NumpyArrays()
    with open(path, "r+b") as file:
        memory = arrays.np.frombuffer(mmap.mmap(file.fileno(), 0), "uint8")
    raw = {buffer.name: memory[buffer.offset :][: buffer.size] for buffer in buffers}
    try:
        function = load(order["file"], order["function"])
        names = choose_names(function, [*raw, *order["values"]])
        given = {name: value for name, value in order["values"].items() if name in names}
        given |= {b.name: arrays.read(raw[b.name], b.dtype) for b in buffers if b.name in names}
        result = function(**given)
    except Exception as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename.startswith("<"):
            trace = trace.tb_next
        sys.stdout.flush()
        sys.exit("".join(traceback.format_exception(type(error), error, trace)))
    except SystemExit as ending:
        sys.exit(ending.code or "it called exit before it had returned")
    outputs = name_outputs(result, given, buffers)
    for buffer in buffers:
        if buffer.name in outputs:
            store(arrays, buffer, outputs[buffer.name], raw[buffer.name])


main(*sys.argv[1:])
