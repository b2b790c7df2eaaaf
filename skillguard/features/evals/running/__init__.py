"""Records scenarios, and replays them."""
