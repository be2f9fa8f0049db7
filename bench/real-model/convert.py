"""Downloads a SmolLM2 chat model or a BERT embedding model and writes it as GGUF, the format llama.cpp reads.

Usage: convert.py REPOSITORY OUTPUT.gguf
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import deserialize

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def read_tensors(folder: Path):
    for name, tensor in deserialize((folder / "model.safetensors").read_bytes()):
        if tensor["dtype"] == "BF16":
            values = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        elif tensor["dtype"] == "F32":
            values = np.frombuffer(tensor["data"], np.float32)
        else:
            continue
        yield name, values.reshape(tensor["shape"])


def interleave(weights: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates the two halves of a head; llama.cpp rotates neighbouring pairs."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def describe_chat(writer: gguf.GGUFWriter, config: dict, tokens: list[str], folder: Path) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def describe_embedder(writer: gguf.GGUFWriter, config: dict, tokens: list[str]) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    # WordPiece marks the pieces that continue a word; llama.cpp marks those that start one.
    writer.add_token_list(
        [t if t[0] == "[" and t[-1] == "]" else t[2:] if t.startswith("##") else f"\u2581{t}" for t in tokens]
    )


def convert(repository: str, output: str) -> None:
    folder = [Path(hf_hub_download(repository, name)).parent for name in FILES][0]
    config = json.loads((folder / "config.json").read_text("utf-8"))
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    is_chat = config["model_type"] == "llama"

    writer = gguf.GGUFWriter(output, config["model_type"], use_temp_file=True)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    if is_chat:
        describe_chat(writer, config, tokens, folder)
    else:
        describe_embedder(writer, config, tokens)

    architecture = gguf.MODEL_ARCH.LLAMA if is_chat else gguf.MODEL_ARCH.BERT
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, values in read_tensors(folder):
        if name.startswith("pooler."):
            continue
        if name.endswith("q_proj.weight"):
            values = interleave(values, config["num_attention_heads"])
        if name.endswith("k_proj.weight"):
            values = interleave(values, config["num_key_value_heads"])
        # Q8_0 is the fastest type where llama.cpp is built without AVX, as conda-forge builds it.
        kind = gguf.GGMLQuantizationType.Q8_0 if is_chat and values.ndim == 2 else gguf.GGMLQuantizationType.F32
        target = names.get_name(name, try_suffixes=(".weight", ".bias"))
        writer.add_tensor(target, gguf.quantize(values, kind), raw_dtype=kind)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
