"""Runs a converted encoder with ONNX Runtime, and converts it the first time."""

import logging
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from filelock import FileLock
from tokenizers import Encoding, Tokenizer

from pipeline.models.loading import as_text
from pipeline.models.memo import Floats
from pipeline.models.plans import CONVERSION_SECONDS, GRAPH_FILE, MAX_TOKENS, TOKENIZER_FILE, Plan

log = logging.getLogger(__name__)


def converted(plan: Plan) -> Path:
    folder = plan.folder
    if folder.exists():
        return folder
    log.warning("Converting %s into %s. This happens once.", plan.model, folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock", timeout=CONVERSION_SECONDS):
        if not folder.exists():
            from pipeline.models.conversion import convert

            unfinished = Path(f"{folder}.part")
            unfinished.mkdir(exist_ok=True)
            try:
                convert(plan, unfinished)
                unfinished.rename(folder)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)
    return folder


class Encoder:
    """Sequences go one at a time, so that an answer never depends on what was read beside it."""

    def __init__(self, plan: Plan, most_tokens: int = MAX_TOKENS) -> None:
        folder = converted(plan)
        try:
            self._load(plan, folder, most_tokens)
        except Exception as error:
            # Neither library has a class of error for a damaged file.
            log.warning("%s could not be loaded: %s", folder, error)
            shutil.rmtree(folder)
            self._load(plan, converted(plan), most_tokens)

    def _load(self, plan: Plan, folder: Path, most_tokens: int) -> None:
        options = onnxruntime.SessionOptions()
        # PyTorch's count heeds OMP_NUM_THREADS, by which Ray shares out a machine.
        cores = torch.get_num_threads()
        options.intra_op_num_threads, self._abreast = (1, cores) if plan.is_small else (cores, 1)
        # Each encoder has its own threads, which would otherwise spin while the next one works.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]
        if not plan.start:
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self.tokenizer.no_padding()
            self.tokenizer.enable_truncation(most_tokens)
            # A text that spells out "[SEP]" must stay text.
            self.tokenizer.encode_special_tokens = True

    def tokens(self, text: str, second: str | None = None) -> Encoding:
        return self.tokenizer.encode(as_text(text), None if second is None else as_text(second))

    def each(self, inputs: Sequence[Sequence[str]], depths: Sequence[int] = ()) -> list[Floats]:
        """For each text or pair, the states at the first of `depths`, or else the last."""
        tokens = [self.tokens(*texts) for texts in inputs]
        with ThreadPoolExecutor(self._abreast, "encoder") as threads:
            return [states[0] for states in threads.map(partial(self, depths=depths), tokens)]

    def __call__(self, given: Encoding | Floats, depths: Sequence[int] = ()) -> list[Floats]:
        """The states at each of `depths`, then the last. Upper layers are given states."""
        if isinstance(given, np.ndarray):
            inputs = {"states": given}
        else:
            known = {"ids": given.ids, "types": given.type_ids}
            inputs = {name: np.array(known[name], np.int64) for name in self._inputs}
        outputs: list[Floats] = self._session.run([*map(str, depths), "last"], inputs)
        return outputs
