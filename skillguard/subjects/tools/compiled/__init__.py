"""Tools in Go, Rust, C# and Java source."""
