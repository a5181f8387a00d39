"""Write the student as an int8 ONNX graph, beside the vectors that it is matched against."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import tokenizers
import torch
from onnx import TensorProto, helper, numpy_helper

from swatkit_encoder.network import DATA, WIDEST_WINDOW
from swatkit_encoder.vectors import stepped
from training.encoder import lemma_vectors, meaning_space, student, teacher

# Seven bits: with eight, int8 products overflow on processors that lack VNNI.
WEIGHT_LEVELS = 63
EMBEDDING_LEVELS = 23
OUTPUT_NAMES = ("classes", "sense", "meaning")
Shapes = dict[str, list[int | str]]


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: Any, outputs: Any = 1, **attributes: Any) -> Any:
        """Add a node. Inputs are names or arrays; an operator with a dot is ONNX Runtime's own."""
        domain, _, name = operator.rpartition(".")
        if isinstance(outputs, int):
            outputs = [f"{name}{len(self.nodes)}_{at}" for at in range(outputs)]
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(name, names, outputs, domain=domain, **attributes))
        return outputs if len(outputs) > 1 else outputs[0]

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, source: str, *layers: torch.nn.Linear) -> Any:
        weights, scales = _quantised(torch.cat([layer.weight for layer in layers]), WEIGHT_LEVELS)
        bias = torch.cat([layer.bias for layer in layers])
        return self("com.microsoft.DynamicQuantizeMatMul", source, weights.T, scales, "", bias)

    def residual(self, source: str, skip: str, norm: torch.nn.LayerNorm) -> Any:
        total = self("Add", source, skip)
        return self("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def model(self, inputs: Shapes, outputs: Shapes) -> onnx.ModelProto:
        def declared(shapes: Shapes) -> list[onnx.ValueInfoProto]:
            return [
                helper.make_tensor_value_info(
                    name, TensorProto.INT64 if name == "ids" else TensorProto.FLOAT, shape
                )
                for name, shape in shapes.items()
            ]

        ends = declared(inputs), declared(outputs)
        return helper.make_model(
            helper.make_graph(self.nodes, "swatkit-encoder", *ends, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=8,
        )


def build() -> None:
    DATA.mkdir(parents=True, exist_ok=True)
    model = student.Student()
    model.load_state_dict(torch.load(student.STUDENT)["student"])
    onnx.save(_body(model), DATA / "encoder.onnx")
    onnx.save(_head(model), DATA / "head.onnx")
    tokenizer = tokenizers.Tokenizer.from_file(str(Path(student.MINILM.fetch(), "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(DATA / "tokenizer.json"), pretty=False)

    taught = torch.load(teacher.TEACHER, mmap=True)
    np.save(DATA / "sense-ids.npy", taught["synsets"].numpy().astype(np.uint32))
    np.save(DATA / "senses.npy", stepped(taught["keys"].numpy()))
    lemmas = lemma_vectors.load()
    (DATA / "es-lemmas.txt").write_text("\n".join(lemmas["spanish"]), encoding="utf-8")
    np.save(DATA / "es-lemmas.npy", stepped(lemmas["spanish_vectors"]))
    np.save(DATA / "es-classes.npy", lemmas["classes"])
    centre, axes = meaning_space.english()
    np.savez(
        DATA / "large-heads.npz",
        head=taught["head"].half(),
        bias=taught["bias"],
        centre=centre,
        axes=axes.half(),
    )


def _body(model: student.Student) -> onnx.ModelProto:
    """From word pieces to their states, which all the targets of a sentence can share."""
    graph = Graph()
    embeddings = model.bert.embeddings
    table, scales = _quantised(embeddings.word_embeddings.weight, EMBEDDING_LEVELS)
    words = graph("Cast", graph("Gather", table, "ids"), to=TensorProto.FLOAT)
    words = graph("Mul", words, graph("Gather", scales[:, None], "ids"))
    places = embeddings.position_embeddings.weight[: WIDEST_WINDOW + 2]
    places = places + embeddings.token_type_embeddings.weight[0]
    length = graph("Shape", "ids", start=1)
    states = [
        graph.residual(words, graph("Slice", places[None], [0], length, [1]), embeddings.LayerNorm)
    ]
    for layer in model.bert.encoder.layer:
        attention = layer.attention.self
        joined = graph.linear(states[-1], attention.query, attention.key, attention.value)
        attended = graph(
            "com.microsoft.MultiHeadAttention",
            *graph("Split", joined, outputs=3, axis=2),
            num_heads=attention.num_attention_heads,
        )
        output = layer.attention.output
        mixed = graph.residual(graph.linear(attended, output.dense), states[-1], output.LayerNorm)
        wide = graph("com.microsoft.Gelu", graph.linear(mixed, layer.intermediate.dense))
        narrow = graph.linear(wide, layer.output.dense)
        states.append(graph.residual(narrow, mixed, layer.output.LayerNorm))
    graph("Concat", states[student.TAPPED_LAYER], states[-1], outputs=["states"], axis=2)
    graph("ReduceMean", states[-1], outputs=["whole"], axes=[1])
    width = model.bert.config.hidden_size
    return graph.model(
        {"ids": [1, "length"]}, {"states": [1, "length", 2 * width], "whole": [1, 1, width]}
    )


def _head(model: student.Student) -> onnx.ModelProto:
    graph = Graph()
    pooled = graph("Concat", graph("MatMul", "target", "states"), "whole", axis=2)
    hidden = graph("com.microsoft.Gelu", graph.linear(pooled, model.widen))
    total = graph("Add", graph.linear(pooled, model.direct), graph.linear(hidden, model.narrow))
    graph("Split", total, student.OUTPUTS, outputs=OUTPUT_NAMES, axis=2)
    width = model.bert.config.hidden_size
    return graph.model(
        {"target": [1, "length"], "states": [1, "length", 2 * width], "whole": [1, 1, width]},
        {name: [1, 1, size] for name, size in zip(OUTPUT_NAMES, student.OUTPUTS, strict=True)},
    )


def _quantised(weights: torch.Tensor, levels: int) -> tuple[torch.Tensor, torch.Tensor]:
    scales = weights.abs().amax(1) / levels
    return (weights / scales[:, None]).round().to(torch.int8), scales
