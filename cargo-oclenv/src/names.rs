//! Reads the names that users type, and suggests one for a name that is mistyped.

use oclenv::rules::Rule;
use oclenv::{Need, NeedError};

/// What else people call some needs.
const ALIASES: [(&str, &str); 4] =
    [("hip", "rocm"), ("level-zero", "ze_loader"), ("dpcpp", "oneapi"), ("nvidia", "cuda")];

pub fn parse_need(text: &str) -> Result<Need, String> {
    text.parse().map_err(|error| match &error {
        NeedError::UnknownName(name) if name.contains('/') => "a path is not a need; a command goes after `--`".into(),
        NeedError::UnknownName(name) => {
            let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
            format!("{error}{}", suggestion(alias.map_or(name, |(_, need)| need), Need::names()))
        }
        NeedError::BadVersion(..) => error.to_string(),
    })
}

/// Stands for every warning, where a finding's code is expected.
pub const WARNINGS: &str = "warnings";

/// A finding's code, or `warnings`.
pub fn parse_code(text: &str) -> Result<&'static str, String> {
    code_among(text, oclenv::rules::all().map(|rule| rule.code).chain([WARNINGS]).collect())
}

/// The rule with this code.
pub fn parse_rule(text: &str) -> Result<&'static Rule, String> {
    let code = code_among(text, oclenv::rules::all().map(|rule| rule.code).collect())?;
    Ok(oclenv::rules::all().find(|rule| rule.code == code).expect("the code is a rule's"))
}

fn code_among(text: &str, codes: Vec<&'static str>) -> Result<&'static str, String> {
    let known = codes.iter().copied().find(|code| code.eq_ignore_ascii_case(text));
    known.ok_or_else(|| format!("no finding has the code `{text}`{}", suggestion(text, codes)))
}

/// `; did you mean …?` if one of `known` is close to `typed`, and otherwise nothing.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed.to_lowercase(), name), name));
    let best = scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(String::new(), |(_, name)| format!("; did you mean `{name}`?"))
}
