//! `$ORIGIN` and its kin in run paths.

use std::ffi::{OsStr, OsString};

use crate::text::os;

/// `text` with each `$NAME` or `${NAME}` replaced by `value(NAME)`. Other dollar signs stay.
pub(crate) fn expand(text: &OsStr, value: impl Fn(&[u8]) -> Option<OsString>) -> OsString {
    let mut pieces = text.as_encoded_bytes().split(|&byte| byte == b'$');
    let mut expanded = os(pieces.next().unwrap_or_default());
    for piece in pieces {
        let braced = piece
            .strip_prefix(b"{")
            .and_then(|inner| memchr::memchr(b'}', inner).map(|end| (&inner[..end], &inner[end + 1..])));
        let length = piece.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        let (name, rest) = braced.unwrap_or(piece.split_at(length));
        match value(name) {
            Some(value) => expanded.extend([value, os(rest)]),
            None => expanded.extend(["$".into(), os(piece)]),
        }
    }
    expanded
}

/// `text` with `origin` for `$ORIGIN`. Other tokens stay.
pub(crate) fn with_origin(text: impl AsRef<OsStr>, origin: impl AsRef<OsStr>) -> OsString {
    expand(text.as_ref(), |token| (token == b"ORIGIN").then(|| origin.as_ref().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_tokens_expand() {
        let expanded = |text: &str| expand(text.as_ref(), |name| (name == b"ORIGIN").then(|| "/o".into()));
        assert_eq!(expanded("$ORIGIN/a:${ORIGIN}b"), "/o/a:/ob");
        assert_eq!(expanded("$ORIGINAL/${ORIGIN/$$X"), "$ORIGINAL/${ORIGIN/$$X");
    }
}
