"""What Hugging Face's tokenizer and transformers make of the encoder's inputs.

Usage: reference.py JOB < cases.json, where JOB is ids, vectors, minilm, speed or padded-speed.
The Go tests and benchmarks of package encoder run it. It needs torch and transformers.
"""

import json
import resource
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypedDict

import torch
from transformers import AutoModel, AutoTokenizer

MODEL = "FacebookAI/roberta-base"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
START, PAD, END, UNKNOWN = 0, 1, 2, 3


class Window(TypedDict):
    """The tokens of one window, with their leading spaces, and its edges as (from, to)."""

    texts: list[str]
    flow: list[tuple[int, int]]


def embed_window(model: Any, leaves: list[list[int]], flow: list[tuple[int, int]]) -> Any:
    """Returns the last states of the code, without those of the nodes."""
    ids, spans = [START], []
    for leaf in leaves:
        spans.append(slice(len(ids), len(ids) + len(leaf)))
        ids += leaf
    ids.append(END)
    if not flow:
        return model(torch.tensor([ids])).last_hidden_state[0]

    code = len(ids)
    nodes = {leaf: code + i for i, leaf in enumerate(sorted({leaf for edge in flow for leaf in edge}))}
    inputs = model.embeddings.word_embeddings(torch.tensor(ids + [UNKNOWN] * len(nodes)))
    sees = torch.zeros(len(inputs), len(inputs), dtype=torch.bool)
    sees[:code, :code] = sees[0] = sees[code - 1] = True
    for index, node in nodes.items():
        sees[node, spans[index]] = sees[spans[index], node] = True
        inputs[node] = inputs[spans[index]].mean(0)
    for source, target in flow:
        sees[nodes[target], nodes[source]] = True
    return model(
        inputs_embeds=inputs[None],
        position_ids=torch.tensor([list(range(2, code + 2)) + [0] * len(nodes)]),
        attention_mask=torch.where(sees, 0.0, torch.finfo(torch.float32).min)[None, None],
    ).last_hidden_state[0, :code]


def embed(model: Any, tokenizer: Any, windows: list[Window]) -> list[float]:
    states = [embed_window(model, [encode(tokenizer, text) for text in w["texts"]], w["flow"]) for w in windows]
    total = sum(len(s) for s in states)
    pooled = torch.stack([torch.cat([s[0] * len(s), s.sum(0)]) for s in states]).sum(0) / total
    return [round(value, 5) for value in pooled.tolist()]


def encode(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer.encode(text, add_special_tokens=False, verbose=False))


def embed_with_minilm(texts: list[str]) -> list[list[float]]:
    tokenizer, model = AutoTokenizer.from_pretrained(MINILM), AutoModel.from_pretrained(MINILM).eval()
    with torch.no_grad():
        states = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0] for text in texts]
    return [[round(value, 5) for value in torch.cat([s[0], s.mean(0)]).tolist()] for s in states]


def time_model(model: Any, sequences: list[list[int]], length: int, workers: int) -> list[float]:
    """Returns wall and processor seconds, with the cores divided among concurrent single-sequence runs."""

    def run(ids: list[int]) -> None:
        padding = max(0, length - len(ids))
        mask = torch.tensor([[1] * len(ids) + [0] * padding]) if padding else None
        with torch.inference_mode():
            model(torch.tensor([ids + [PAD] * padding]), attention_mask=mask)

    cores = torch.get_num_threads()
    torch.set_num_threads(cores // workers)
    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(run, sequences[:workers]))
        wall, processor = time.perf_counter(), time.process_time()
        list(pool.map(run, sequences))
        seconds = [time.perf_counter() - wall, time.process_time() - processor]
    torch.set_num_threads(cores)
    return seconds


def answer(job: str, cases: Any) -> object:
    if job == "minilm":
        return embed_with_minilm(cases)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    if job == "ids":
        return [encode(tokenizer, text) for text in cases]
    model = AutoModel.from_pretrained(MODEL, add_pooling_layer=False).eval()
    if job == "vectors":
        with torch.no_grad():
            return [embed(model, tokenizer, windows) for windows in cases]
    length = {"speed": 0, "padded-speed": 512}[job]
    ways = {"sequential": 1, "concurrent": torch.get_num_threads()}
    seconds = {way: time_model(model, cases, length, workers) for way, workers in ways.items()}
    return {"seconds": seconds, "peak_kib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}


if __name__ == "__main__":
    json.dump(answer(sys.argv[1], json.load(sys.stdin)), sys.stdout)
