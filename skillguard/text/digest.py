"""Short, stable digests for cache keys and fingerprints."""

import sys

if sys.implementation.name == "cpython":
    # The same function as hashlib's, without the milliseconds that loading OpenSSL costs a hook.
    from _blake2 import blake2b
else:
    from hashlib import blake2b


def digest(*parts: str | bytes) -> str:
    state = blake2b(digest_size=12)
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        state.update(b"%d:" % len(data))
        state.update(data)
    return state.hexdigest()
