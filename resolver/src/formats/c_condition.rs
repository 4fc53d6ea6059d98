//! The conditions of `#if` lines, as far as version guards use them.

use super::Overrun;

/// Deeper than any real guard. A condition past it is false.
const MAX_DEPTH: usize = 64;

/// Binary operators, loosest first.
const PRECEDENCE: &[&[&str]] = &[&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*"]];

/// The value of `condition`, or `None` if it uses more of C than guards do. `lookup` gives a macro's value if it is
/// defined.
pub(super) fn evaluate(condition: &str, lookup: &dyn Fn(&str) -> Option<i64>, overrun: &Overrun) -> Option<i64> {
    let mut parser = Parser { rest: condition, lookup, depth: 0 };
    let value = parser.binary(0);
    if value.is_none() && parser.depth == MAX_DEPTH {
        overrun.note("a condition that is nested deeper than the limit");
    }
    if parser.rest.trim().is_empty() { value } else { None }
}

struct Parser<'a> {
    rest: &'a str,
    lookup: &'a dyn Fn(&str) -> Option<i64>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn binary(&mut self, level: usize) -> Option<i64> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while !self.rest.is_empty()
            && let Some(&operator) = operators.iter().find(|operator| self.take(operator))
        {
            let right = self.binary(level + 1)?;
            left = match operator {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                _ => left.wrapping_mul(right),
            };
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<i64> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MAX_DEPTH)?;
        let value = if self.take("!") {
            (self.unary()? == 0).into()
        } else if self.take("(") {
            self.binary(0).filter(|_| self.take(")"))?
        } else {
            match self.word()? {
                "defined" => {
                    let parenthesised = self.take("(");
                    let name = self.word().filter(|_| !parenthesised || self.take(")"))?;
                    (self.lookup)(name).is_some().into()
                }
                number if number.starts_with(|c: char| c.is_ascii_digit()) => {
                    let digits = number.trim_end_matches(['u', 'U', 'l', 'L']);
                    digits.strip_prefix("0x").map_or(digits.parse(), |hex| i64::from_str_radix(hex, 16)).ok()?
                }
                name => (self.lookup)(name).unwrap_or(0),
            }
        };
        self.depth -= 1;
        Some(value)
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_ascii_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> Option<&'a str> {
        let (word, rest) = split_word(self.rest);
        self.rest = rest;
        (!word.is_empty()).then_some(word)
    }
}

/// The leading identifier or number, and what follows it.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guards() {
        let value =
            |condition: &str| evaluate(condition, &|name| (name == "TARGET").then_some(120), &Overrun::default());
        assert_eq!(value("TARGET >= 120 && !defined(OTHER)"), Some(1));
        assert_eq!(value("defined TARGET && (OTHER || TARGET != 0x78L)"), Some(0));
        assert_eq!(value("1 + 2 * 3 == 7"), Some(1));
        assert_eq!(value("__has_include(<x.h>)"), None);
        assert_eq!(value(&"(".repeat(100_000)), None);
    }
}
