//! The words that start this tool in the user's shell, for the commands that fixes offer.

use std::sync::OnceLock;

const USUAL: &str = "cargo oclenv";

static FINDER: OnceLock<fn() -> Option<String>> = OnceLock::new();

/// Lets `find` give other words than the usual ones. It is called when they are first needed.
pub fn find_with(find: fn() -> Option<String>) {
    FINDER.get_or_init(|| find);
}

/// Such as `cargo oclenv`, quoted for a POSIX shell.
pub fn words() -> &'static str {
    static WORDS: OnceLock<String> = OnceLock::new();
    WORDS.get_or_init(|| FINDER.get().and_then(|find| find()).unwrap_or(USUAL.into()))
}
