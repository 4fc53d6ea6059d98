# The oldest Rust that a standalone build script supports.
conda --no-deps rust=1.70.0 rust-std-x86_64-unknown-linux-gnu=1.70.0
