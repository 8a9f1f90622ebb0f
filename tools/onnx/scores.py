"""Scores words with an exported model, and compares each stage with the trace that compare.ts gives on standard input.

Needs onnxruntime, tokenizers<1 and numpy. Every vector is computed here. The trace gives only whole numbers: the spans
that the decoder kept, their attributes and their chosen antecedents.
"""

import json
import os
import sys
from pathlib import Path

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

TOLERANCE = 1e-3

directory = Path(sys.argv[1])
tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
implicit_kinds = json.loads((directory / "settings.json").read_text())["architecture"]["implicitKinds"]
sessions = {path.stem: InferenceSession(path, providers=["CPUExecutionProvider"]) for path in directory.glob("*.onnx")}


def tokenize_words(words):
    encoding = tokenizer.encode(words, is_pretokenized=True)
    first, after = np.int32([encoding.word_to_tokens(word) for word in range(len(words))]).T
    return {"ids": np.int32(encoding.ids), "first": first, "last": after - 1}


def to_int_array(feed):
    return np.int32(feed["data"]).reshape(feed["shape"]) if isinstance(feed, dict) else np.int32(feed)


def compute_differences(trace):
    """The largest difference of each stage. In a text of one block, every span is an anaphor too."""
    known, cached, found = tokenize_words(trace["words"]), {}, {}

    def get_span_feeds(stage, side):
        feeds = trace["stages"][stage]["feeds"]
        return list(zip(feeds[f"{side}.start"], feeds[f"{side}.end"], feeds[f"{side}.kind"]))

    kept = get_span_feeds("pairs", "anaphors")

    def get_feed_value(stage, name):
        side, _, part = name.partition(".")
        if part in cached:
            return cached[part][[kept.index(span) for span in get_span_feeds(stage, side)]]
        return known[name] if name in known else to_int_array(trace["stages"][stage]["feeds"][name])

    def run_stage(stage):
        session = sessions[stage]
        [result] = session.run(None, {each.name: get_feed_value(stage, each.name) for each in session.get_inputs()})
        found[stage] = np.abs(result - np.reshape(trace["stages"][stage]["result"], result.shape)).max()
        return result

    starts, ends, kinds = np.int32(kept).T
    known.update(words=run_stage("words"), starts=starts, ends=ends, kinds=kinds)
    # By kind: an overt span's column, the first column, and the last.
    columns = np.choose(kinds, [ends - starts - 1 + ("zero" in implicit_kinds), 0, -1])
    cached["mentionScores"] = run_stage("mentions")[starts, columns]
    cached["vectors"] = run_stage("spans")
    if "coarse" in trace["stages"]:
        run_stage("coarse")
    if "refine" in sessions:
        cached["refined"] = run_stage("refine")
    run_stage("pairs")
    return found


failed = False
for trace in json.load(sys.stdin):
    found = compute_differences(trace)
    print(trace["file"], *(f"{stage} {difference:.1e}" for stage, difference in found.items()), sep="  ")
    failed |= not all(difference <= TOLERANCE for difference in found.values())
sys.exit(f"A difference is above {TOLERANCE}" if failed else 0)
