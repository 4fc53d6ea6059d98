# The oldest Rust that the workspace supports.
conda --no-deps rust=1.88.0 rust-std-x86_64-unknown-linux-gnu=1.88.0
