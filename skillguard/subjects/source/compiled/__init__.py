"""Go, Rust, C# and Java. Their syntax differs; one evaluator runs all four."""
