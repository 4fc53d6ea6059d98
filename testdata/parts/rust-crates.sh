# Rust's GPU crates, those that generated build scripts use, and their dependencies, vendored in vendor/.
mkdir src && touch src/lib.rs
cat >Cargo.toml <<'MANIFEST'
[package]
name = "crates"
edition = "2024"
[workspace]
[dependencies]
ocl = "=0.19.7"
opencl3 = "=0.12.4"
cudarc = "=0.19.10"
older-cudarc = { package = "cudarc", version = "=0.16.6" }
cust_raw = "=0.11.3"
bindgen_cuda = "=0.1.6"
bindgen = "0.73"
cc = "1.7"
pkg-config = "0.3.34"
MANIFEST
cargo vendor --quiet --versioned-dirs >/dev/null
