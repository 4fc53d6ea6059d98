//! Times every command and the library against the tools that people use for the same jobs, and prints Markdown tables.
//!
//! `cargo bench` runs every row, and `cargo bench -- tree` those whose name contains `tree`. The rows need `gdb`,
//! `cmake` 3.24 or later and `micromamba`; the other peers are fetched.
//! A new row is a line in one module's `ROWS`.

#[cfg(target_os = "linux")]
mod tables;

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("the benchmark's peers are Linux programs");
}

#[cfg(target_os = "linux")]
fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    match args.split_first() {
        Some((first, job)) if first == tables::library::OPTION => tables::library::do_job(job),
        // `cargo test --all-targets` also starts this program, without the option.
        _ if args.iter().any(|arg| arg == "--bench") => {
            tables::print(&Vec::from_iter(args.into_iter().filter(|arg| !arg.starts_with('-'))))
        }
        _ => {}
    }
}
