"""Serve SmolLM2-135M-Instruct on loopback with an OpenAI-compatible API, through llama.cpp.

The model is too small to judge anything. It shows that recording works against a real server,
with no key and no GPU. Needs `llama-server` (conda-forge and Homebrew: llama.cpp) and:

    pip install gguf huggingface_hub safetensors
    python scripts/serve_local_model.py --port 8135
    skillguard triggers --record --base-url http://127.0.0.1:8135/v1 --model SmolLM2-135M-Instruct

The first run downloads the publisher's weights (270 MB) and converts them to llama.cpp's format.
"""

import argparse
import json
import os
import shutil
import sys
from pathlib import Path

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
NAME = REPOSITORY.partition("/")[2]


def download(name):
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(REPOSITORY, name))


def read_json(name):
    return json.loads(download(name).read_text(encoding="utf-8"))


def write_architecture(writer, config):
    writer.add_name(NAME)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def write_tokenizer(writer, config):
    from gguf import TokenType

    tokenizer = read_json("tokenizer.json")
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [TokenType.CONTROL if t in special else TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json("tokenizer_config.json")["chat_template"])


def write_weights(writer, config):
    import gguf
    import numpy
    from safetensors import deserialize

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in sorted(deserialize(download("model.safetensors").read_bytes())):
        # NumPy has no bfloat16, which is the upper half of a float32.
        halves = numpy.frombuffer(tensor["data"], numpy.uint16).reshape(tensor["shape"])
        values = (halves.astype(numpy.uint32) << 16).view(numpy.float32)
        if heads := rotated.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows of a head; these weights pair its two halves.
            paired = values.reshape(heads, 2, -1, values.shape[1])
            values = paired.swapaxes(1, 2).reshape(values.shape)
        kinds = gguf.GGMLQuantizationType
        kind = kinds.Q8_0 if values.ndim == 2 else kinds.F32
        target = names.get_name(name, try_suffixes=(".weight",))
        writer.add_tensor(target, gguf.quantize(values, kind), raw_dtype=kind)


def convert(target):
    from gguf import GGUFWriter

    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_suffix(".part")
    writer = GGUFWriter(unfinished, "llama")
    config = read_json("config.json")
    for write in (write_architecture, write_tokenizer, write_weights):
        write(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(target)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--port", default="8135")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--folder", type=Path, default=Path.home() / ".cache/skillguard-models")
    arguments = parser.parse_args()
    server = shutil.which("llama-server") or sys.exit("llama-server is not on PATH; see --help.")
    model = arguments.folder / f"{NAME}.gguf"
    if not model.exists():
        try:
            convert(model)
        except ImportError as error:
            sys.exit(f"{error}. Run: pip install gguf huggingface_hub safetensors")
    options = {
        "--model": str(model),
        "--alias": NAME,
        "--host": "127.0.0.1",
        "--port": arguments.port,
        "--threads": arguments.threads,
        "--ctx-size": "8192",
        "--parallel": "1",
        "--n-predict": "1024",
    }
    os.execv(server, [server, "--jinja", *(part for pair in options.items() for part in pair)])


if __name__ == "__main__":
    main()
