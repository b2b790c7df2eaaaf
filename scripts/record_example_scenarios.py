"""Records examples/scenarios/orders.yaml again, from a scripted model and the example server."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from skillguard.cli.main import main
from tests.evals_support import shop_assistant
from tests.model_support import ModelServer
from tests.server_support import EXAMPLE, flag
from tests.support import PROJECT

if __name__ == "__main__":
    scenarios = str(PROJECT / "examples/scenarios/orders.yaml")
    server = [*flag(EXAMPLE), "--server-env", "ORDERS_SEED={seed}/orders.json"]
    with ModelServer(shop_assistant) as model:
        # A script answers the same every time, so one run says all.
        sys.exit(
            main(["eval", scenarios, "--record", "--again", "--runs", "1", *server, *model.flags()])
        )
