//! Text for people. What comes from files never reaches a terminal as control codes.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write as _};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::Result;

use super::print;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const HELPFUL: Style = AnsiColor::Cyan.on_default().bold();

/// The value of `--color`.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

impl Color {
    pub fn apply(self) {
        match self {
            Color::Auto => ColorChoice::Auto,
            Color::Always => ColorChoice::Always,
            Color::Never => ColorChoice::Never,
        }
        .write_global();
    }
}

/// Text for people, built up in memory.
#[derive(Clone)]
pub struct Page {
    text: String,
    has_color: bool,
}

impl Page {
    pub fn for_stdout() -> Page {
        Page { text: String::new(), has_color: AutoStream::choice(&io::stdout()) != ColorChoice::Never }
    }

    pub fn for_stderr() -> Page {
        Page { text: String::new(), has_color: AutoStream::choice(&io::stderr()) != ColorChoice::Never }
    }

    pub fn plain() -> Page {
        Page { text: String::new(), has_color: false }
    }

    pub fn first_line(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }

    /// Adds text to the current line, with its control characters spelt out.
    pub fn put(&mut self, style: Style, text: impl Display) -> &mut Page {
        let style = if self.has_color { style } else { PLAIN };
        let is_styled = style != PLAIN;
        self.text.extend(is_styled.then(|| style.to_string()));
        write!(Escaping(&mut self.text), "{text}").expect("a string takes any text");
        self.text.extend(is_styled.then(|| format!("{style:#}")));
        self
    }

    /// Adds plain text, and ends the line.
    pub fn line(&mut self, text: impl Display) -> &mut Page {
        self.put(PLAIN, text).end()
    }

    /// Adds a line that is only worth knowing.
    pub fn note(&mut self, text: impl Display) -> &mut Page {
        self.put(GOOD, "note").line(format_args!(": {text}"))
    }

    pub fn end(&mut self) -> &mut Page {
        self.text.push('\n');
        self
    }

    pub fn append(&mut self, other: &Page) {
        self.text.push_str(&other.text);
    }

    pub fn print(&self) -> Result<()> {
        print(self.text.as_bytes())
    }

    /// With stderr closed there is nobody left to tell.
    pub fn print_to_stderr(&self) {
        io::stderr().write_all(self.text.as_bytes()).ok();
    }
}

/// The text with its control characters spelt out.
pub fn printable(text: &str) -> String {
    let mut page = Page::plain();
    page.put(PLAIN, text);
    page.text
}

struct Escaping<'a>(&'a mut String);

impl fmt::Write for Escaping<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            self.0.push_str(text);
        } else {
            text.chars().for_each(|c| if c.is_control() { self.0.extend(c.escape_default()) } else { self.0.push(c) });
        }
        Ok(())
    }
}
