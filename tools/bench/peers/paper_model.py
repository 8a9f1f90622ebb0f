"""Section 2.1 of Lai and Ji (2022) in PyTorch, as the paper writes it, for peers.ts and training.ts to time.

It reads one JSON request a line and answers each with the seconds that the work took. Its heads are untrained, so it
keeps as many spans as it is told to, and not those with a positive score.
"""

import json
import sys
import time

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer, logging

ENCODER = "FacebookAI/xlm-roberta-base"
L, FEATURE, HIDDEN, WINDOW = 30, 20, 500, 510
PAIRS_AT_ONCE = 4096


def create_ffnn(inputs):
    first = [nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Dropout(0.15)]
    return nn.Sequential(*first, nn.Linear(HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 1))


class LoraLinear(nn.Module):
    def __init__(self, base, rank):
        super().__init__()
        self.base = base
        self.down = nn.Linear(base.in_features, rank, bias=False)
        self.up = nn.Linear(rank, base.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, x):
        return self.base(x) + self.up(self.down(x))


class PaperModel(nn.Module):
    def __init__(self, encoder=ENCODER):
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.encoder = AutoModel.from_pretrained(encoder, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        width = self.encoder.config.hidden_size
        self.attention = nn.Linear(width, 1)
        self.widths = nn.Embedding(L, FEATURE)
        self.distances = nn.Embedding(10, FEATURE)
        self.mention = create_ffnn(3 * width + FEATURE)
        self.pair = create_ffnn(3 * (3 * width + FEATURE) + FEATURE)

    def split_windows(self, sentences):
        """Whole sentences up to 512 tokens: the token ids, and the index of each word's first token."""
        result = [([], [])]
        encoded = self.tokenizer(sentences, is_split_into_words=True, add_special_tokens=False)
        for index, ids in enumerate(encoded["input_ids"]):
            if len(result[-1][0]) + len(ids) > WINDOW:
                result.append(([], []))
            words = encoded.word_ids(index)
            result[-1][1].extend(len(result[-1][0]) + 1 + words.index(word) for word in range(len(sentences[index])))
            result[-1][0].extend(ids)
        opening, closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        return [(torch.tensor([[opening, *ids, closing]]), firsts) for ids, firsts in result]

    def score_spans(self, x, sentences, keep, pair_batch_size=PAIRS_AT_ONCE):
        """Equations 1 to 3: the candidates, their scores, the kept ones, and their [kept, 1 + kept] antecedent scores."""
        lengths = torch.tensor([len(sentence) for sentence in sentences])
        limits = lengths.cumsum(0).repeat_interleave(lengths)
        starts, widths = (torch.arange(len(x))[:, None] + torch.arange(L) < limits[:, None]).nonzero(as_tuple=True)
        ends = starts + widths
        positions = torch.arange(len(x))
        outside = (positions < starts[:, None]) | (positions > ends[:, None])
        attended = self.attention(x).T.expand_as(outside).masked_fill(outside, -torch.inf).softmax(1) @ x
        g = torch.cat([x[starts], x[ends], attended, self.widths(widths)], 1)
        mention_scores = self.mention(g).squeeze(1)

        kept = mention_scores.topk(keep).indices.sort().values
        g = g[kept]
        scores = torch.full((keep, 1 + keep), -torch.inf)
        scores[:, 0] = 0
        for i, j in torch.tril_indices(keep, keep, -1).split(pair_batch_size, 1):
            anaphor, antecedent = g[i], g[j]
            distance = self.distances((i - j).log2().long().clamp(max=9))
            scores[i, 1 + j] = self.pair(torch.cat([anaphor, antecedent, anaphor * antecedent, distance], 1)).squeeze(1).float()
        return torch.stack([starts, ends + 1], 1), mention_scores, kept, scores


@torch.inference_mode()
def resolve(model, documents):
    model.eval()
    start = time.perf_counter()
    for document in documents:
        sentences = document["sentences"]
        x = torch.cat([model.encoder(ids).last_hidden_state[0, firsts] for ids, firsts in model.split_windows(sentences)])
        _, _, _, scores = model.score_spans(x, sentences, document["keep"])
        entities = []
        for choice in scores.argmax(1).tolist():
            entities.append(entities[choice - 1] if choice else len(entities))
    return time.perf_counter() - start


def train(documents, tuning):
    """Times a step on each document, after one to warm up. Frozen layers run beforehand, untimed."""
    model = PaperModel()
    layers = model.encoder.encoder.layer
    frozen = len(layers) - tuning.get("layers", len(layers))
    model.encoder.requires_grad_(tuning["method"] == "all")
    for layer in layers[frozen:]:
        layer.requires_grad_(tuning["method"] != "adapters")
        for parent in list(layer.modules()) if tuning["method"] == "adapters" else []:
            for name, child in list(parent.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(parent, name, LoraLinear(child, tuning["rank"]))
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=1e-5, fused=True)

    windows = [model.split_windows(document["sentences"]) for document in documents]
    with torch.no_grad():
        lower = [[model.encoder(ids, output_hidden_states=True).hidden_states[frozen] for ids, _ in each] for each in windows]
    model.train()

    def run_upper_layers(ids, states):
        states = model.encoder.embeddings(ids) if tuning["method"] == "all" else states
        for layer in layers[frozen:]:
            states = layer(states)
        return states[0]

    def train_step(document, own_windows, own_states):
        x = torch.cat([run_upper_layers(ids, states)[firsts] for (ids, firsts), states in zip(own_windows, own_states)])
        spans, mention_scores, kept, scores = model.score_spans(x, document["sentences"], document["keep"])
        numbers = {tuple(span): 1 + number for number, cluster in enumerate(document["clusters"]) for span in cluster}
        entities = torch.tensor([numbers.get(tuple(span), 0) for span in spans.tolist()])
        same = ((entities[kept, None] == entities[kept]) & (entities[kept] > 0)).tril(-1)
        gold = torch.cat([~same.any(1, keepdim=True), same], 1)
        cluster = (scores.logsumexp(1) - scores.masked_fill(~gold, -torch.inf).logsumexp(1)).sum()
        detection = functional.binary_cross_entropy_with_logits(mention_scores, (entities > 0).float(), reduction="sum")
        optimizer.zero_grad()
        ((cluster + detection) / len(x)).backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()

    train_step(documents[0], windows[0], lower[0])
    start = time.perf_counter()
    for parts in zip(documents, windows, lower):
        train_step(*parts)
    return time.perf_counter() - start


if __name__ == "__main__":
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    resolver = PaperModel()
    for line in sys.stdin:
        request = json.loads(line)
        torch.set_num_threads(request["threads"])
        print(train(request["documents"], request["tuning"]) if "tuning" in request else resolve(resolver, request["documents"]), flush=True)
