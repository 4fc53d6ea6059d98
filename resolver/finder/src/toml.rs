//! Lists the values in a TOML document. Cargo has read the manifest already, so this does not look for mistakes.

/// A string, a boolean or another plain value. Each item of an array is one of these, under the array's keys.
pub struct Entry {
    /// The keys that lead to it.
    pub keys: Vec<String>,
    pub value: String,
}

/// Every value, in order. Gives `None` if the text is not TOML.
pub fn entries(text: &str) -> Option<Vec<Entry>> {
    let mut parser = Parser { rest: text.strip_prefix('\u{feff}').unwrap_or(text), entries: Vec::new() };
    let mut table = Vec::new();
    loop {
        parser.skip_blanks();
        if parser.rest.is_empty() {
            return Some(parser.entries);
        }
        if parser.eat("[") {
            let closing = if parser.eat("[") { "]]" } else { "]" };
            table = parser.keys(&[], closing)?;
        } else {
            parser.assignment(&table)?;
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    entries: Vec<Entry>,
}

impl Parser<'_> {
    fn assignment(&mut self, table: &[String]) -> Option<()> {
        let keys = self.keys(table, "=")?;
        self.value(&keys)
    }

    /// `table`, followed by the dotted keys that stand before `end`.
    fn keys(&mut self, table: &[String], end: &str) -> Option<Vec<String>> {
        let mut keys = table.to_vec();
        loop {
            keys.push(self.word(" \t\r\n.=]")?);
            if !self.eat(".") {
                return if self.eat(end) { Some(keys) } else { None };
            }
        }
    }

    fn value(&mut self, keys: &[String]) -> Option<()> {
        if self.eat("[") {
            while !self.eat("]") {
                self.value(keys)?;
                self.eat(",");
            }
        } else if self.eat("{") {
            while !self.eat("}") {
                self.assignment(keys)?;
                self.eat(",");
            }
        } else {
            let value = self.word("\r\n,]}#")?;
            self.entries.push(Entry { keys: keys.to_vec(), value });
        }
        Some(())
    }

    /// A quoted string, or else the text up to one of the characters in `ends`.
    fn word(&mut self, ends: &str) -> Option<String> {
        for quote in &["\"\"\"", "'''", "\"", "'"] {
            if self.eat(quote) {
                return self.string(quote);
            }
        }
        let length = self.rest.find(|character| ends.contains(character)).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        if word.is_empty() {
            None
        } else {
            Some(word.trim().to_owned())
        }
    }

    /// The rest of a string that `quote` has opened.
    fn string(&mut self, quote: &str) -> Option<String> {
        let mut text = String::new();
        // A string of several lines may end in quotes of its own, so the last three close it.
        while !self.rest.starts_with(quote) || (quote.len() == 3 && self.rest[1..].starts_with(quote)) {
            let character = self.next()?;
            if character != '\\' || quote.starts_with('\'') {
                text.push(character);
                continue;
            }
            match self.next()? {
                'u' => text.push(self.code_point(4)?),
                'U' => text.push(self.code_point(8)?),
                escaped @ ('"' | '\\') => text.push(escaped),
                // No setting holds a control character or a line break.
                _ => text.push(' '),
            }
        }
        self.rest = &self.rest[quote.len()..];
        Some(text)
    }

    fn code_point(&mut self, digits: usize) -> Option<char> {
        let mut number = 0;
        for _ in 0..digits {
            number = (number << 4) | self.next()?.to_digit(16)?;
        }
        char::from_u32(number)
    }

    /// Takes `token`, if it comes next after blanks and comments.
    fn eat(&mut self, token: &str) -> bool {
        self.skip_blanks();
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').unwrap_or_default().1.trim_start();
        }
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }
}
