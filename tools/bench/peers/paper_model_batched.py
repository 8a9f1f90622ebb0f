"""Times the paper's model with its encoder batched and in float16, for batches.ts: paper_model_batched.py ENCODER [DEVICE]

It reads one JSON request a line and answers with seconds. If `tokenized` is true, tokenization is not timed.
"""

import json
import sys
import time

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import logging

from paper_model import PaperModel

WINDOWS_PER_BATCH = 64
DOCUMENTS_PER_GROUP = 128
PAIR_BATCH_SIZE = 65536


def encode_windows(model, windows, device):
    """The word vectors of each window, from batches of similar length."""
    vectors = [None] * len(windows)
    order = sorted(range(len(windows)), key=lambda index: windows[index][0].shape[1])
    pad_id = model.tokenizer.pad_token_id
    for start in range(0, len(order), WINDOWS_PER_BATCH):
        batch = order[start : start + WINDOWS_PER_BATCH]
        ids = pad_sequence([windows[index][0][0] for index in batch], batch_first=True, padding_value=pad_id)
        rows = [row * ids.shape[1] + token for row, index in enumerate(batch) for token in windows[index][1]]
        ids = ids.to(device)
        states = model.encoder(ids, attention_mask=ids != pad_id).last_hidden_state.flatten(0, 1)
        words = states[torch.tensor(rows).to(device)].split([len(windows[index][1]) for index in batch])
        for index, each in zip(batch, words):
            vectors[index] = each
    return vectors


@torch.inference_mode()
def time_resolution(model, documents, device, is_tokenized):
    start = time.perf_counter()
    windows = [model.split_windows(document["sentences"]) for document in documents]
    if is_tokenized:
        start = time.perf_counter()
    for first in range(0, len(documents), DOCUMENTS_PER_GROUP):
        group = list(zip(documents, windows))[first : first + DOCUMENTS_PER_GROUP]
        vectors = iter(encode_windows(model, [window for _, own in group for window in own], device))
        for document, own in group:
            words = torch.cat([next(vectors) for _ in own])
            with torch.device(device):
                scores = model.score_spans(words, document["sentences"], document["keep"], PAIR_BATCH_SIZE)[3]
            entities = []
            for choice in scores.argmax(1).tolist():
                entities.append(entities[choice - 1] if choice else len(entities))
    return time.perf_counter() - start


if __name__ == "__main__":
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    target = sys.argv[2] if len(sys.argv) > 2 else "cuda"
    resolver = PaperModel(sys.argv[1]).eval().to(target, torch.float16)
    for line in sys.stdin:
        request = json.loads(line)
        print(time_resolution(resolver, request["documents"], target, request.get("tokenized")), flush=True)
