"""Trains low-rank adapters and the fusion network, over the states of an encoder's frozen layers.

Usage: tune.py describe | tune.py tune FOLDER THREADS. work.go writes the folder and reads the result.
"""

import json
import math
import os
import random
import sys
import time
from array import array
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.adamw import adamw

CAUSES, PROJECTED = 5, 128
SECONDS_BETWEEN_CHECKPOINTS = 30
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def tell(**event: object) -> None:
    print(json.dumps(event), flush=True)


def uniform(fan_in: int, *shape: int) -> Tensor:
    return (2 * torch.rand(shape) - 1) / math.sqrt(max(fan_in, 1))


def learnt(values: Tensor) -> Tensor:
    return values.to(DEVICE).requires_grad_()


class Numbers:
    """The job's file of tensors, mapped into memory."""

    def __init__(self, path: Path) -> None:
        self.values = torch.from_file(str(path), size=path.stat().st_size // 4, dtype=torch.float32)
        self.position = 0

    def take(self, *shape: int) -> Tensor:
        start, self.position = self.position, self.position + math.prod(shape)
        return self.values[start : self.position].view(shape).to(DEVICE)


class Map:
    """A frozen linear map with its adapter, which starts at zero."""

    def __init__(self, numbers: Numbers, inputs: int, outputs: int, rank: int) -> None:
        self.weight, self.bias = numbers.take(inputs, outputs), numbers.take(outputs)
        self.down, self.up = learnt(uniform(inputs, inputs, rank)), learnt(torch.zeros(rank, outputs))

    def __call__(self, x: Tensor) -> Tensor:
        return torch.addmm(self.bias, x, self.weight).addmm_(x @ self.down, self.up)


class Layer:
    """A layer of the transformer, over sequences that lie one after another without padding between them."""

    def __init__(self, numbers: Numbers, job: dict[str, Any]) -> None:
        hidden, wide, rank = job["hidden"], job["intermediate"], job["shape"]["rank"]
        self.heads, self.epsilon = job["heads"], job["epsilon"]
        self.joined, self.attended = Map(numbers, hidden, 3 * hidden, rank), Map(numbers, hidden, hidden, rank)
        self.attention_norm = numbers.take(2, hidden)
        self.expand, self.contract = Map(numbers, hidden, wide, rank), Map(numbers, wide, hidden, rank)
        self.output_norm = numbers.take(2, hidden)

    def adapters(self) -> list[Tensor]:
        return [half for m in (self.joined, self.attended, self.expand, self.contract) for half in (m.down, m.up)]

    def normalise(self, x: Tensor, norm: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[1:], norm[0], norm[1], self.epsilon)

    def attend(self, joined: Tensor, mask: Tensor | None) -> Tensor:
        query, key, value = joined.view(1, len(joined), 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        return functional.scaled_dot_product_attention(query, key, value, mask)[0].transpose(0, 1).flatten(1)

    def __call__(self, x: Tensor, lengths: list[int], masks: list[Tensor | None]) -> Tensor:
        attended = torch.cat(list(map(self.attend, self.joined(x).split(lengths), masks)))
        x = self.normalise(x + self.attended(attended), self.attention_norm)
        return self.normalise(x + self.contract(functional.gelu(self.expand(x))), self.output_norm)


class Encoder:
    """The tuned layers, and the states that enter them."""

    def __init__(self, folder: Path, job: dict[str, Any]) -> None:
        self.job, self.numbers = job, Numbers(folder / "numbers.f32")
        self.layers = [Layer(self.numbers, job) for _ in range(job["shape"]["layers"])]
        self.adapters = [half for layer in self.layers for half in layer.adapters()]

    def __call__(self, batch: list[int]) -> Tensor:
        sequences = [self.job["sequences"][example] for example in batch]
        states: list[Tensor] = []
        masks: list[Tensor | None] = []
        for s in sequences:
            self.numbers.position = s["start"]
            states.append(self.numbers.take(s["slots"], self.job["hidden"]))
            masks.append(self.numbers.take(s["slots"], s["slots"]) if s["slots"] > s["code"] else None)
        x, lengths = torch.cat(states), list(map(len, states))
        for layer in self.layers:
            x = layer(x, lengths, masks)
        pooled = [1 if self.job["settings"]["first_token"] else s["code"] for s in sequences]
        return torch.stack([part[:count].mean(0) for part, count in zip(x.split(lengths), pooled, strict=True)])


class Network:
    """The fusion network and its loss, as in the package model. Its weights are in the order of a model file."""

    def __init__(self, job: dict[str, Any]) -> None:
        self.settings = job["settings"]
        symbols, hidden = self.settings["symbols"], self.settings["hidden"]
        initial = [uniform(symbols, symbols, hidden), uniform(symbols, hidden)]
        initial += [uniform(hidden, hidden, PROJECTED), uniform(hidden, PROJECTED)]
        initial += [torch.ones(PROJECTED), torch.zeros(PROJECTED)]
        initial += [torch.zeros(CAUSES + 1, PROJECTED + job["hidden"]), torch.zeros(CAUSES + 1)]
        self.weights = list(map(learnt, initial))
        examples = job["examples"]
        self.columns = {name: torch.tensor([e[name] for e in examples], device=DEVICE) for name in examples[0]}

    def loss(self, batch: list[int], embedding: Tensor) -> Tensor:
        first, first_bias, second, second_bias, gain, shift, heads, head_bias = self.weights
        given = {name: column[batch] for name, column in self.columns.items()}
        projected = (given["symbols"].float() @ first + first_bias).relu() @ second + second_bias
        fused = torch.cat([functional.layer_norm(projected, [PROJECTED], gain, shift).relu(), embedding], 1)
        scores = functional.linear(functional.dropout(fused, self.settings["dropout"]), heads, head_bias)
        right = torch.where(given["flaky"], scores[:, CAUSES], -scores[:, CAUSES])
        focal = -(self.settings["focal_gamma"] * functional.logsigmoid(-right)).exp() * functional.logsigmoid(right)
        cause = functional.cross_entropy(scores[:, :CAUSES], given["cause"], reduction="none")
        return (given["risk_weight"] * focal + given["cause_weight"] * cause).mean()


class AdamW:
    """PyTorch's AdamW by its function, since its class takes seconds to import a compiler."""

    def __init__(self, weights: list[Tensor], rate: float, decay: float) -> None:
        self.weights, self.rate, self.decay = weights, rate, decay
        self.means, self.squares = list(map(torch.zeros_like, weights)), list(map(torch.zeros_like, weights))
        self.steps = [torch.zeros(()) for _ in weights]

    def state(self) -> list[Tensor]:
        return self.weights + self.means + self.squares + self.steps

    def step(self, pace: float) -> None:
        gradients = [weight.grad for weight in self.weights]
        if gradients[0] is None:
            return
        usual = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False, "maximize": False}
        settings: dict[str, Any] = {"lr": pace * self.rate, "weight_decay": self.decay, **usual}
        with torch.no_grad():
            adamw(self.weights, gradients, self.means, self.squares, [], self.steps, **settings)
        for weight in self.weights:
            weight.grad = None


class Training:
    """Each step draws from a seed of its own, so a run that resumes equals one that never stopped."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.job = folder, json.loads((folder / "job.json").read_bytes())
        self.settings, self.count = self.job["settings"], len(self.job["examples"])
        self.seed("start")
        self.encoder, self.network = Encoder(folder, self.job), Network(self.job)
        self.optimisers = [
            AdamW(self.network.weights, self.settings["network_rate"], self.settings["weight_decay"]),
            AdamW(self.encoder.adapters, self.settings["adapter_rate"], self.settings["weight_decay"]),
        ]
        self.steps_per_epoch = math.ceil(self.count / self.settings["batch"])
        # One pass finds the frozen embeddings, and their scale.
        self.total = (1 + self.settings["epochs"]) * self.steps_per_epoch
        self.saved = time.monotonic()

    def seed(self, purpose: str) -> random.Random:
        source = random.Random(f"{self.settings['seed']} {purpose}")
        torch.manual_seed(source.getrandbits(63))
        return source

    def batches(self, order: list[int]) -> list[list[int]]:
        return [order[start : start + self.settings["batch"]] for start in range(0, self.count, self.settings["batch"])]

    def shuffled(self, purpose: str) -> list[list[int]]:
        return self.batches(self.seed(purpose).sample(range(self.count), self.count))

    def learn(self, batch: list[int], embedding: Tensor, pace: float) -> float:
        loss = self.network.loss(batch, (embedding - self.mean) / self.deviation)
        if not math.isfinite(value := float(loss.item())):
            sys.exit("the loss is not finite; lower the learning rate")
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.encoder.adapters, 1.0)
        for optimiser in self.optimisers:
            optimiser.step(pace)
        return value

    def start(self) -> None:
        """Fits the network to the frozen embeddings, so that its first errors do not wreck the encoder."""
        parts = []
        for step, batch in enumerate(self.batches(list(range(self.count)))):
            tell(done=step, total=self.total)
            with torch.no_grad():
                parts.append(self.encoder(batch))
        frozen = torch.cat(parts)
        self.mean, self.deviation = frozen.mean(0), frozen.std(0, correction=0).clamp(min=0.01)
        for epoch in range(self.settings["frozen_epochs"]):
            for batch in self.shuffled(f"frozen epoch {epoch}"):
                self.learn(batch, frozen[batch], 1)

    def state(self) -> list[Tensor]:
        return [tensor for optimiser in self.optimisers for tensor in optimiser.state()]

    def save(self, done: int, losses: list[float]) -> None:
        draft = self.folder / f"checkpoint-{os.getpid()}"
        with draft.open("wb") as file:
            torch.save((done, losses, self.mean, self.deviation, self.state()), file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.folder / "checkpoint")
        self.saved = time.monotonic()

    def resume(self) -> tuple[int, list[float]]:
        """Returns the number of steps done, and the losses of the epoch so far."""
        if not (self.folder / "checkpoint").exists():
            self.start()
            self.save(0, [])
            return 0, []
        done, losses, self.mean, self.deviation, state = torch.load(
            self.folder / "checkpoint", DEVICE, weights_only=True
        )
        for own, saved in zip(self.state(), state, strict=True):
            own.data.copy_(saved.data)
        tell(say=f"resuming after step {done} of {self.total - self.steps_per_epoch}")
        return done, losses

    def run(self) -> None:
        done, losses = self.resume()
        steps = self.total - self.steps_per_epoch
        for step in range(done, steps):
            tell(done=self.steps_per_epoch + step, total=self.total)
            epoch, place = divmod(step, self.steps_per_epoch)
            batch = self.shuffled(f"epoch {epoch}")[place]
            self.seed(f"step {step}")
            # The rates rise over the first tenth of the steps, and then fall to zero.
            losses.append(self.learn(batch, self.encoder(batch), min(10 * (step + 1), (steps - step) / 0.9) / steps))
            if place + 1 == self.steps_per_epoch:
                loss, losses = sum(losses) / len(losses), []
                self.save(step + 1, losses)
                tell(say=f"epoch {epoch + 1} of {self.settings['epochs']}: loss {loss:.4f}")
            elif time.monotonic() - self.saved > SECONDS_BETWEEN_CHECKPOINTS:
                self.save(step + 1, losses)

    def write_result(self) -> None:
        with torch.no_grad():
            probes = self.encoder(list(range(self.job["probes"])))
        with (self.folder / "result.f32").open("wb") as file:
            for tensor in (*self.encoder.adapters, self.mean, self.deviation, probes, *self.network.weights):
                array("f", tensor.flatten().tolist()).tofile(file)


def main() -> None:
    if sys.argv[1] == "describe":
        tell(version=torch.__version__, device=DEVICE)
        return
    if threads := int(sys.argv[3]):
        torch.set_num_threads(threads)
    if DEVICE == "cuda":
        torch.use_deterministic_algorithms(True)
    training = Training(Path(sys.argv[2]))
    training.run()
    training.write_result()


if __name__ == "__main__":
    main()
