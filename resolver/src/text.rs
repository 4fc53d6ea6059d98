//! Paths and names as text: in prose, in search lists and in shell commands.

use std::borrow::Borrow;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

/// The file name that these bytes spell.
pub fn os(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).to_owned();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// The entries of a list such as `LD_LIBRARY_PATH`, empty ones included.
pub fn split<'a>(list: &'a OsStr, separators: &'a [u8]) -> impl Iterator<Item = PathBuf> + 'a {
    list.as_encoded_bytes().split(|byte| separators.contains(byte)).map(|entry| os(entry).into())
}

/// The entries as one list, separated by colons.
pub fn join(entries: impl IntoIterator<Item = impl AsRef<OsStr>>) -> OsString {
    entries.into_iter().map(|entry| entry.as_ref().to_owned()).collect::<Vec<_>>().join(OsStr::new(":"))
}

/// One word of a POSIX shell command that stands for exactly this text, and is safe to paste.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    match word.to_str() {
        Some(text) if !text.is_empty() && text.bytes().all(is_plain) => text.to_owned(),
        Some(text) if !text.contains(char::is_control) => shlex::try_quote(text).expect("NUL is a control").into(),
        _ => {
            let bytes = word.as_encoded_bytes();
            // Command substitution drops final newlines, so those are written literally.
            let (body, newlines) = bytes.split_at(bytes.iter().rposition(|&byte| byte != b'\n').map_or(0, |i| i + 1));
            let escape = |&byte: &u8| match byte {
                b'/' | b'.' | b'_' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            format!("\"$(printf '{}'){}\"", body.iter().map(escape).collect::<String>(), "\n".repeat(newlines.len()))
        }
    }
}

/// These words as one line for a POSIX shell.
pub fn shell_line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// An option with its value attached, such as `-lm`.
pub fn attached(option: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_iter([option.as_ref(), value.as_ref()])
}

fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+,-./:=@_".contains(&byte)
}

/// `a, b and c`, or `a, b, c, d and 9 more`.
pub fn list<S: Borrow<str>>(items: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 4;
    let items: Vec<S> = items.into_iter().collect();
    match &items[..] {
        [] => String::new(),
        [only] => only.borrow().to_owned(),
        _ if items.len() > SHOWN + 1 => format!("{} and {} more", items[..SHOWN].join(", "), items.len() - SHOWN),
        [rest @ .., last] => format!("{} and {}", rest.join(", "), last.borrow()),
    }
}

/// `a, b, c`, none left out.
pub(crate) fn list_all(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// Whether `name` fits `pattern`, in which `*` stands for any text.
pub fn fits(pattern: &str, name: impl AsRef<OsStr>) -> bool {
    let name = name.as_ref().as_encoded_bytes();
    // Most names differ from a pattern within its first few bytes.
    if pattern.bytes().zip(name).take_while(|&(wanted, _)| wanted != b'*').any(|(wanted, &found)| wanted != found) {
        return false;
    }
    let Some((head, last)) = pattern.rsplit_once('*') else { return name == pattern.as_bytes() };
    let mut pieces = head.split('*').map(str::as_bytes);
    let rest = name.strip_prefix(pieces.next().unwrap_or_default()).and_then(|rest| rest.strip_suffix(last.as_bytes()));
    let after = |rest: &'_ [u8], piece: &[u8]| memchr::memmem::find(rest, piece).map(|at| at + piece.len());
    rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(&rest[after(rest, piece)?..]))).is_some()
}

/// Whether `word` [`fits`] one of the patterns, which are separated by spaces.
pub fn is_among(patterns: &str, word: impl AsRef<OsStr>) -> bool {
    patterns.split(' ').any(|pattern| fits(pattern, &word))
}

/// Whether the last name of `path` [`fits`] `pattern`.
pub fn is_named(pattern: &str, path: impl AsRef<Path>) -> bool {
    path.as_ref().file_name().is_some_and(|name| fits(pattern, name))
}

/// `path` with each `..` taken at its word, whatever links it leads through.
pub fn normal(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut normal, component| {
        match component {
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
        normal
    })
}

/// Whether a file begins as one in UTF-16 does, which is how Windows PowerShell saves a command's output.
pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..])
}

/// The items without repeats of the same `key`, first ones kept.
pub fn distinct<T, K: std::hash::Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(key(item))).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_come_back_from_the_real_shell() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = b"a7 '\"`$\\!*?,;=%~#-\n\t\x1b\xff\xc3\xa9(){}";
        let words: Vec<OsString> = (0..500)
            .map(|_| os(&(0..random.usize(0..8)).map(|_| *random.choice(alphabet).unwrap()).collect::<Vec<_>>()))
            .collect();
        let script = format!("printf '%s\\0' {}", words.iter().map(quote).collect::<Vec<_>>().join(" "));
        for shell in ["sh", "bash"] {
            let output = std::process::Command::new(shell).args(["-c", &script]).output().unwrap().stdout;
            let echoed: Vec<_> = output[..output.len() - 1].split(|&byte| byte == 0).map(os).collect();
            assert_eq!(echoed, words, "{shell}");
        }
    }

    #[test]
    fn patterns() {
        assert!(fits("libpocl.so*", "libpocl.so.2") && fits("*", "") && fits("cuda-*-*.json", "cuda-1-x.json"));
        assert!(!fits("a*a", "a") && !fits("lib", "lib64") && !fits("a*b*c", "acb"));
    }
}
