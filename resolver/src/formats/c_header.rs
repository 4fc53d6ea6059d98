//! C headers, reduced to their conditionals, macros, includes and OpenCL prototypes.
//!
//! A header is scanned once, and can then be preprocessed for each target at almost no cost.

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Overrun;
use super::c_condition::{evaluate, split_word};
use crate::fact::{Fact, Value, enum_fact};

/// The most headers that one run includes, and so the deepest nesting.
const MAX_INCLUDES: usize = 200;
/// How many bytes of directives and macros one run goes through. What comes after them is passed over.
const MAX_WORK: usize = 64 << 20;

/// The parts of one header that decide what it declares.
#[derive(Debug, Default)]
pub struct Header(Vec<Item>);

#[derive(Clone, Debug)]
enum Item {
    If(String),
    /// `#ifdef` if true, and `#ifndef` if false.
    IfDefined(String, bool),
    ElseIf(String),
    EndIf,
    Define(String, String),
    Undefine(String),
    Include(String),
    Function(Arc<str>),
}

impl Header {
    /// Scans a header's text.
    pub fn scan(text: &[u8]) -> Header {
        let text = without_comments(text);
        let text = String::from_utf8_lossy(&text);
        let mut items = Vec::new();
        let mut in_prototype = false;
        let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_ascii);
        while let Some(line) = lines.next() {
            if let Some(directive) = line.strip_prefix('#') {
                let mut directive = directive.to_owned();
                while directive.ends_with('\\') {
                    directive.pop();
                    directive.push_str(lines.next().unwrap_or_default());
                }
                items.extend(Item::directive(&directive));
            } else if in_prototype
                || (["extern", "CL_API_ENTRY"].iter().any(|start| line.starts_with(start)) && !line.contains('"'))
            {
                let function = function_name(line);
                in_prototype = function.is_none() && !line.contains(';');
                items.extend(function.map(|name| Item::Function(name.into())));
            }
        }
        Header(items)
    }

    /// The number that the first `#define` of `name` gives it.
    pub fn number(&self, name: &str) -> Option<i64> {
        self.0.iter().find_map(|item| match item {
            Item::Define(defined, value) if defined == name => evaluate(value, &|_| None, &Overrun::default()),
            _ => None,
        })
    }
}

impl Header {
    /// The words in its conditions.
    pub(crate) fn tested_macros(&self) -> impl Iterator<Item = &str> {
        let conditions = self.0.iter().filter_map(|item| match item {
            Item::If(text) | Item::ElseIf(text) | Item::IfDefined(text, _) => Some(text),
            _ => None,
        });
        conditions.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
    }

    /// The facts about it: its functions, its versions, and the macros and conditions that decide those.
    pub(crate) fn digest(&self, tested: &FxHashSet<&str>) -> Value {
        let counts = |name: &str| {
            tested.contains(name) || ["VERSION", "MAJOR", "MINOR", "PATCH"].iter().any(|word| name.contains(word))
        };
        let mut items: Vec<Item> = Vec::new();
        for item in &self.0 {
            let last_unbranched = || items.iter().rposition(|item| !matches!(item, Item::ElseIf(_)));
            match (item, matches!(item, Item::EndIf).then(last_unbranched).flatten()) {
                (Item::Define(name, _) | Item::Undefine(name), _) if !counts(name) => {}
                (Item::EndIf, Some(at)) if matches!(items[at], Item::If(_) | Item::IfDefined(..)) => items.truncate(at),
                _ => items.push(item.clone()),
            }
        }
        items.to_value()
    }
}

impl Fact for Header {
    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: &Value) -> Option<Header> {
        Fact::from_value(value).map(Header)
    }
}

enum_fact!(Item { If(text), IfDefined(name, is), ElseIf(text), EndIf, Define(name, text), Undefine(name), Include(name), Function(name) });

impl Item {
    /// About how many bytes it takes to go through it.
    fn size(&self) -> usize {
        size_of::<Item>()
            + match self {
                Item::If(text) | Item::ElseIf(text) | Item::Include(text) => text.len(),
                Item::IfDefined(name, _) | Item::Define(name, _) | Item::Undefine(name) => name.len(),
                Item::EndIf | Item::Function(_) => 0,
            }
    }

    fn directive(text: &str) -> Option<Item> {
        let (keyword, rest) = split_word(text);
        let (name, value) = split_word(rest);
        Some(match keyword {
            "if" => Item::If(rest.into()),
            "ifdef" => Item::IfDefined(name.into(), true),
            "ifndef" => Item::IfDefined(name.into(), false),
            "elif" => Item::ElseIf(rest.into()),
            "else" => Item::ElseIf("1".into()),
            "endif" => Item::EndIf,
            "define" => Item::Define(name.into(), value.trim().into()),
            "undef" => Item::Undefine(name.into()),
            "include" => Item::Include(rest.trim().trim_matches(['<', '>', '"']).into()),
            _ => return None,
        })
    }
}

/// The word like `clFinish` on a line of a prototype.
fn function_name(line: &str) -> Option<&str> {
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.find(|word| super::is_opencl_function(word.as_bytes()))
}

/// The text with each comment replaced by a space.
pub(crate) fn without_comments(mut text: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(text.len());
    let comment_end = memchr::memmem::Finder::new("*/");
    while let Some(slash) = memchr::memchr(b'/', text) {
        let (before, rest) = text.split_at(slash);
        kept.extend_from_slice(before);
        let (replacement, length) = match rest {
            [_, b'*', body @ ..] => (b' ', comment_end.find(body).map_or(rest.len(), |end| end + 4)),
            [_, b'/', ..] if before.last().is_none_or(|byte| byte.is_ascii_whitespace() || b";)".contains(byte)) => {
                (b' ', memchr::memchr(b'\n', rest).unwrap_or(rest.len()))
            }
            _ => (b'/', 1),
        };
        kept.push(replacement);
        text = &rest[length..];
    }
    kept.extend_from_slice(text);
    kept
}

/// One translation unit: the macros and functions that its includes have brought in so far.
pub struct Preprocessor<'a> {
    find: &'a dyn Fn(&str) -> Option<&'a Header>,
    macros: FxHashMap<&'a str, &'a str>,
    includes: usize,
    work: Cell<usize>,
    /// Where it notes that a part of the headers was passed over.
    pub overrun: Overrun,
    /// The functions declared, in order.
    pub functions: Vec<Arc<str>>,
}

/// Where the preprocessor stands in one `#if`.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taking,
    Waiting,
    Done,
}

impl<'a> Preprocessor<'a> {
    /// Starts a unit. `find` gives the header for an included name, or `None` to pass over it.
    pub fn new(find: &'a dyn Fn(&str) -> Option<&'a Header>, defines: &[(&'a str, &'a str)]) -> Self {
        Preprocessor {
            find,
            macros: defines.iter().copied().collect(),
            includes: 0,
            work: Cell::new(0),
            overrun: Overrun::default(),
            functions: Vec::new(),
        }
    }

    /// The value of a macro that is defined. One that is not a number counts as 0.
    pub fn value(&self, name: &str) -> Option<i64> {
        self.macros.get(name).map(|text| {
            self.affords(text.len()).then(|| evaluate(text, &|_| None, &self.overrun)).flatten().unwrap_or(0)
        })
    }

    fn affords(&self, bytes: usize) -> bool {
        self.work.set(self.work.get().saturating_add(bytes));
        if self.work.get() > MAX_WORK {
            self.overrun.note("more directives than the limit");
        }
        self.work.get() <= MAX_WORK
    }

    /// Does what `#include <name>` does.
    pub fn include(&mut self, name: &str) {
        let Some(header) = (self.find)(name) else { return };
        if self.includes == MAX_INCLUDES {
            return self.overrun.note("more includes than the limit");
        }
        self.includes += 1;
        let mut open: Vec<Branch> = Vec::new();
        for item in &header.0 {
            if !self.affords(item.size()) {
                return;
            }
            let innermost = open.last().copied().unwrap_or(Branch::Taking);
            match item {
                Item::If(condition) if innermost == Branch::Taking => open.push(self.branch(condition)),
                Item::IfDefined(name, wanted) if innermost == Branch::Taking => {
                    let holds = self.macros.contains_key(name.as_str()) == *wanted;
                    open.push(if holds { Branch::Taking } else { Branch::Waiting });
                }
                Item::If(_) | Item::IfDefined(..) => open.push(Branch::Done),
                Item::ElseIf(condition) => {
                    if let Some(branch) = open.last_mut() {
                        *branch = if innermost == Branch::Waiting { self.branch(condition) } else { Branch::Done };
                    }
                }
                Item::EndIf => drop(open.pop()),
                _ if innermost != Branch::Taking => {}
                Item::Define(name, value) => drop(self.macros.insert(name, value)),
                Item::Undefine(name) => drop(self.macros.remove(name.as_str())),
                Item::Include(name) => self.include(name),
                Item::Function(name) => self.functions.push(name.clone()),
            }
        }
    }

    fn branch(&self, condition: &str) -> Branch {
        match evaluate(condition, &|name| self.value(name), &self.overrun) {
            None | Some(0) => Branch::Waiting,
            Some(_) => Branch::Taking,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "#include <self.h>\n#if T >= 200 && \\\n  !defined(X) /* new */\nextern int\nclNew(int a);\n\
        #else // old\nextern int clOld(void);\n#endif\n/* extern int clHidden(void); */\n#define V 12090\n";

    #[test]
    fn the_way_a_header_is_saved_changes_nothing() {
        for text in [HEADER.to_owned(), HEADER.replace('\n', "\r\n"), format!("\u{feff}{HEADER}")] {
            let header = Header::scan(text.as_bytes());
            let find = |_: &str| Some(&header);
            for (target, expected) in [("120", "clOld"), ("300", "clNew")] {
                let mut unit = Preprocessor::new(&find, &[("T", target)]);
                unit.include("self.h");
                unit.functions.dedup();
                assert_eq!(unit.functions, [expected.into()]);
            }
            assert_eq!(header.number("V"), Some(12090));
        }
    }

    #[test]
    fn a_header_that_includes_itself_is_not_gone_through_without_end() {
        let header = Header::scan(format!("{}#include <self.h>", "extern clA\n".repeat(20_000)).as_bytes());
        let find = |_: &str| Some(&header);
        let mut unit = Preprocessor::new(&find, &[]);
        unit.include("self.h");
        assert!((20_000..=MAX_WORK / size_of::<Item>()).contains(&unit.functions.len()));
    }
}
