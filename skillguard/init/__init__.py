"""`skillguard init`: one module for each part that it sets up."""
