"""Serve a SmolLM2 model on loopback with an OpenAI-compatible API, through llama.cpp.

These models are too small to judge anything. They show that recording works against a real server,
with no key and no GPU. Needs `llama-server` (conda-forge and Homebrew: llama.cpp) and:

    pip install gguf huggingface_hub safetensors
    python scripts/serve_local_model.py --port 8135
    skillguard triggers --record --base-url http://127.0.0.1:8135/v1 --model SmolLM2-135M-Instruct

Only the larger one calls tools, as an agent needs:

    python scripts/serve_local_model.py --size 1.7B
    skillguard test --agent opencode --runs 1 --concurrency 1 \\
        --base-url http://127.0.0.1:8135/v1 --model SmolLM2-1.7B-Instruct

The first run downloads the publisher's weights (270 MB or 3.4 GB) and converts them for llama.cpp.
Other flags go to llama-server. An agent's long prompts need a build that uses AVX, which
conda-forge's does not.
"""

import argparse
import json
import os
import shutil
import sys
from pathlib import Path

# The publisher's template leaves tools out. Each is cut to a line and its required parameters,
# because an agent's own would fill the context of 8,192 tokens.
TEMPLATE_WITH_TOOLS = r"""
{{- '<|im_start|>system\n' }}
{%- for message in messages if message.role == 'system' %}{{ message.content + '\n' }}{% endfor %}
{%- if tools %}
  {{- 'You have access to the following tools:\n<tools>[' }}
  {%- for tool in tools %}
    {%- set given = tool.function %}
    {{- {'name': given.name, 'description': given.description[:120],
         'parameters': given.parameters.required or []} | tojson }}{{ '' if loop.last else ', ' }}
  {%- endfor %}
  {{- ']</tools>\nTo call tools, reply in this format and with no other text:\n<tool_call>' }}
  {{- '[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>\n' }}
{%- endif %}
{{- '<|im_end|>\n' }}
{%- for message in messages if message.role != 'system' %}
  {{- '<|im_start|>' + ('user' if message.role == 'tool' else message.role) + '\n' }}
  {{- message.content or '' }}
  {%- if message.tool_calls %}
    {{- '<tool_call>[' }}
    {%- for call in message.tool_calls %}
      {{- {'name': call.function.name, 'arguments': call.function.arguments} | tojson }}
      {{- '' if loop.last else ', ' }}
    {%- endfor %}
    {{- ']</tool_call>' }}
  {%- endif %}
  {{- '<|im_end|>\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"""


def download(model, name):
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(f"HuggingFaceTB/{model}", name))


def read_json(model, name):
    return json.loads(download(model, name).read_text(encoding="utf-8"))


def write_architecture(writer, model, config):
    writer.add_name(model)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def write_tokenizer(writer, model, config):
    from gguf import TokenType

    tokenizer = read_json(model, "tokenizer.json")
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
    writer.add_chat_template(read_json(model, "tokenizer_config.json")["chat_template"])


def write_weights(writer, model, config):
    import gguf
    import numpy
    from safetensors import deserialize

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in sorted(deserialize(download(model, "model.safetensors").read_bytes())):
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

    model = target.stem
    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_suffix(".part")
    writer = GGUFWriter(unfinished, "llama")
    config = read_json(model, "config.json")
    for write in (write_architecture, write_tokenizer, write_weights):
        write(writer, model, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(target)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--size", choices=("135M", "1.7B"), default="135M")
    parser.add_argument("--port", default="8135")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--folder", type=Path, default=Path.home() / ".cache/skillguard-models")
    arguments, passed_on = parser.parse_known_args()
    server = shutil.which("llama-server") or sys.exit("llama-server is not on PATH; see --help.")
    model = arguments.folder / f"SmolLM2-{arguments.size}-Instruct.gguf"
    if not model.exists():
        try:
            convert(model)
        except ImportError as error:
            sys.exit(f"{error}. Run: pip install gguf huggingface_hub safetensors")
    options = {
        "--model": str(model),
        "--alias": model.stem,
        "--host": "127.0.0.1",
        "--port": arguments.port,
        "--threads": arguments.threads,
        "--ctx-size": "8192",
        "--parallel": "1",
        "--n-predict": "1024",
    }
    if arguments.size == "1.7B":
        options["--chat-template"] = TEMPLATE_WITH_TOOLS
    words = (part for pair in options.items() for part in pair)
    os.execv(server, [server, "--jinja", *words, *passed_on])


if __name__ == "__main__":
    main()
