//! Hides the secrets in a line that another program printed, before a report repeats it.

use std::ffi::OsStr;

use crate::text::is_among;

/// What stands in the place of a secret.
pub(crate) const HIDDEN: &str = "HIDDEN";

/// Words after which a secret comes, in lower case and without their punctuation.
const LABELS: &str = "*token *secret *password *passwd *passphrase *key *auth *authorization *credential *credentials \
    *cookie bearer basic";
/// How the tokens of well-known services begin.
const TOKENS: &str = "ghp_* gho_* ghs_* ghu_* github_pat_* glpat-* hf_* sk-* xoxb-* xoxp-* AKIA* ASIA* pypi-* npm_*";
/// From this length on, a run of letters and digits is taken for a token.
const TOKEN_LENGTH: usize = 20;

/// `line` without the values of assignments, the credentials in addresses, and whatever looks like a token.
pub fn secrets(line: &str) -> String {
    let (mut shown, mut follows_label) = (String::new(), false);
    for piece in line.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        if word.is_empty() {
            shown += piece;
            continue;
        }
        let is_scheme = is_among("bearer basic token", word.to_ascii_lowercase());
        shown += &if follows_label && !is_scheme { HIDDEN.into() } else { of_word(word) };
        shown += &piece[word.len()..];
        // A quoted value can go on in the next word.
        let opens_value = word.split_once('=').is_some_and(|(_, value)| value.matches('"').count() == 1);
        follows_label = is_label(word) || (opens_value && word.matches('"').count() == 1);
    }
    shown
}

/// The same for a tool's complaint about its `args`, in which it may quote an option's value by itself.
pub(crate) fn values_of<'a>(args: impl Iterator<Item = &'a OsStr>, complaint: &str) -> String {
    let mut shown = secrets(complaint);
    for (_, value) in args.filter_map(|arg| arg.to_str()?.split_once('=')).filter(|(_, it)| !it.starts_with('/')) {
        for (open, close) in [('\'', '\''), ('(', ')')] {
            shown = shown.replace(&format!("{open}{value}{close}"), &format!("{open}{HIDDEN}{close}"));
        }
    }
    shown
}

fn is_label(word: &str) -> bool {
    let name = word.trim_matches(|c: char| !c.is_ascii_alphanumeric()).to_ascii_lowercase();
    word == "-D" || (is_among(LABELS, &name) && !word.contains(['=', '/']))
}

fn of_word(word: &str) -> String {
    if let Some((start, address)) = word.split_once("://") {
        return format!("{}://{}", of_word(start), of_address(address));
    }
    if let Some((name, value)) = word.split_once('=').filter(|(_, value)| value.contains(char::is_alphanumeric)) {
        // An error's number or a directory.
        let number = value.split('(').next().unwrap_or(value).trim_matches(|c: char| c.is_ascii_punctuation());
        let is_number = number.parse::<u16>().is_ok();
        let is_telling = (is_number || value.starts_with('/')) && !is_label(name) && !name.contains("-D");
        return format!("{name}={}", if is_telling { of_word(value) } else { HIDDEN.into() });
    }
    if let Some((name, _)) = word.split_once(':').filter(|(name, value)| is_label(name) && !value.is_empty()) {
        return format!("{name}:{HIDDEN}");
    }
    if is_token(word) { HIDDEN.into() } else { word.into() }
}

/// An address without its scheme. Credentials stand before the host, in the query, or in the path.
fn of_address(address: &str) -> String {
    let (credentials, rest) = match address.rsplit_once('@') {
        Some((_, rest)) => (format!("{HIDDEN}@"), rest),
        None => (String::new(), address),
    };
    let (path, query) = match rest.split_once('?') {
        Some((path, _)) => (path, format!("?{HIDDEN}")),
        None => (rest, String::new()),
    };
    let mut previous = "";
    let parts = path.split('/').map(|part| {
        // A conda channel has its token after `/t/`.
        let is_secret = std::mem::replace(&mut previous, part) == "t" || is_token(part);
        if is_secret { HIDDEN } else { part }
    });
    format!("{credentials}{}{query}", Vec::from_iter(parts).join("/"))
}

/// Paths and the names of symbols are long too, and are what an error is about.
fn is_token(word: &str) -> bool {
    let word = word.trim_matches(|c: char| c.is_ascii_punctuation() && c != '/' && c != '_');
    let is_random = |run: &str| {
        let digits = run.bytes().filter(u8::is_ascii_digit).count();
        run.len() >= TOKEN_LENGTH && digits >= 3 && digits < run.len()
    };
    is_among(TOKENS, word)
        || (!is_among("/* ./* _* lib* *.o *.so* *.rlib *.a", word)
            && word.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_wherever_they_stand_in_a_line() {
        let mut random = fastrand::Rng::with_seed(4);
        let forms = "-DKEY=@|-D KEY=@|TOKEN=@|--api-key @|\"password\": \"@\"|token:@|Authorization: Bearer @|ghp_@|\
            https://me:@@host/a|https://host/a?sig=@|https://host/t/@/a|NAME=\"a @\"|(@1a2b3c4d5e6f7a)|URL=https://@@host";
        for form in forms.split('|') {
            let secret: String = (0..8).map(|_| random.lowercase()).collect();
            let line = format!("ld: {} cannot find -lOpenCL", form.replacen('@', &secret, 1));
            let shown = secrets(&line);
            assert!(!shown.contains(&secret) && shown.ends_with(" cannot find -lOpenCL"), "{line}\n{shown}");
        }
    }

    #[test]
    fn what_an_error_is_about_stays() {
        for line in [
            "app.c:(.text+0x1a): undefined reference to `clCreateCommandQueueWithProperties@OPENCL_2.0'",
            "/nix/store/0c0x2xw1f3p1kq7hx5b9zc8vkl4a1d2m-ocl/lib/libOpenCL.so.1: no version information available",
            "undefined symbol: _ZN4sycl3_V15queue10wait_proxyERKNS0_6detail13code_locationE",
            "cc1: error: bad value 'nonsense' for '-march=' switch",
            "CUDA error at a.cu:12 code=35(cudaErrorInsufficientDriver) err=-1001 LD_LIBRARY_PATH=/opt/a:/opt/b",
        ] {
            assert_eq!(secrets(line), line);
        }
    }
}
