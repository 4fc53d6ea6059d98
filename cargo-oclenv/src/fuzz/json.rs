//! Changes one value or key of a JSON document, which stays well formed.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

/// `None` if the input is no JSON object. `mutate_text` changes a string or a key.
pub fn mutate(input: &[u8], seed: u32, mut mutate_text: impl FnMut(Vec<u8>) -> Vec<u8>) -> Option<Vec<u8>> {
    let mut document: Value = input.starts_with(b"{").then(|| serde_json::from_slice(input).ok())??;
    let mut state = DefaultHasher::new();
    let mut below = |bound: usize| {
        seed.hash(&mut state);
        state.finish() as usize % bound.max(1)
    };
    let mut edit = |text: &str| String::from_utf8_lossy(&mutate_text(text.into())).into_owned();
    let other = descend(&mut document, &mut below).clone();
    let value = descend(&mut document, &mut below);
    match (below(4), &mut *value) {
        (0, _) => *value = other,
        (_, Value::Bool(it)) => *it = !*it,
        (_, Value::Number(_)) => *value = (u64::MAX.checked_shr(below(65) as u32).unwrap_or(0)).into(),
        (_, Value::String(text)) => *text = edit(text),
        (1, Value::Array(items)) if !items.is_empty() => _ = items.remove(below(items.len())),
        (2, Value::Array(items)) => items.extend(items.get(below(items.len())).cloned()),
        (_, Value::Array(items)) => items.push(other),
        (choice, Value::Object(fields)) => {
            let key = fields.keys().nth(below(fields.len()))?.clone();
            match choice {
                1 => fields.swap_remove(&key),
                _ => fields.insert(edit(&key), fields[&key].clone()),
            };
        }
        (_, Value::Null) => *value = edit("1").into(),
    }
    Some(document.to_string().into())
}

/// A value at random, mostly a deep one.
fn descend<'a>(value: &'a mut Value, below: &mut impl FnMut(usize) -> usize) -> &'a mut Value {
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
    if count == 0 || below(10) == 0 {
        return value;
    }
    // Nearly all of a snapshot is under one key.
    let answers = value.as_object().and_then(|fields| fields.keys().position(|key| key == "answers"));
    let at = answers.filter(|_| below(20) > 0).unwrap_or_else(|| below(count));
    match value {
        Value::Object(fields) => descend(fields.values_mut().nth(at).expect("it is counted"), below),
        _ => descend(&mut value[at], below),
    }
}
