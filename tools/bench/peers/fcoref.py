"""Times fastcoref's F-coref for tools/bench/peers.ts. It reads one JSON request per line and prints the elapsed seconds.

Without a model's name or directory it times the same network with untrained heads, which keep as many spans as trained ones.
"""

import functools
import json
import logging
import sys
import tempfile
import time

import datasets
import spacy
import torch
from fastcoref import FCoref
from fastcoref.coref_models.modeling_fcoref import FCorefModel
from transformers import AutoConfig, AutoModel, AutoTokenizer

ENCODER = "distilbert/distilroberta-base"
# The defaults of fastcoref's trainer, except for the share of spans kept, which F-coref's paper lowers from 0.4.
HEAD = {"max_span_length": 30, "top_lambda": 0.25, "ffnn_size": 1024, "dropout_prob": 0.3, "max_segment_len": 512}

# Version 5 of transformers expects this of every model.
FCorefModel.all_tied_weights_keys = {}

load_splitter = functools.cache(spacy.blank)


def load_resolver(source):
    return FCoref(source, device="cpu", nlp=load_splitter("en"), enable_progress_bar=False)


def create_untrained_resolver():
    config = AutoConfig.from_pretrained(ENCODER)
    config.coref_head = HEAD
    model = FCorefModel(config)
    model.roberta.load_state_dict(AutoModel.from_pretrained(ENCODER).state_dict())
    with tempfile.TemporaryDirectory() as directory:
        model.save_pretrained(directory)
        AutoTokenizer.from_pretrained(ENCODER).save_pretrained(directory)
        return load_resolver(directory)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    datasets.disable_progress_bars()
    resolver = load_resolver(sys.argv[1]) if len(sys.argv) > 1 else create_untrained_resolver()
    for line in sys.stdin:
        request = json.loads(line)
        torch.set_num_threads(request["threads"])
        resolver.nlp = load_splitter(request.get("lang", "en"))
        texts = [document["text"] for document in request["documents"]]
        start = time.perf_counter()
        # Its default batches of 10,000 tokens are the fastest for short texts. For whole documents on a CPU they gain nothing.
        for result in resolver.predict(texts) if request.get("batched") else map(resolver.predict, texts):
            result.get_clusters()
        print(time.perf_counter() - start, flush=True)
