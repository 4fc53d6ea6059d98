//! Compares machines.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Profile;
use super::profile::Topic;

/// One thing in which two machines differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// What kind of thing it is.
    pub topic: Topic,
    /// A finding's code, or the name of a library, device or variable.
    pub subject: String,
    /// What each machine has, if anything.
    pub sides: [Option<String>; 2],
}

/// Machines that are alike.
pub struct Group {
    /// What they are like.
    pub profile: Profile,
    /// Their places among those given.
    pub members: Vec<usize>,
}

/// The likely cause first: the findings, in the order of their rules, and then the things that they name.
pub fn differences(first: &Profile, second: &Profile) -> Vec<Difference> {
    let keys: BTreeSet<_> = first.lines.keys().chain(second.lines.keys()).collect();
    let mut keys: Vec<_> = keys.into_iter().filter(|key| first.lines.get(key) != second.lines.get(key)).collect();
    let sides = |key: &(Topic, String)| [first, second].map(|profile| profile.lines.get(key).cloned());
    let said: Vec<_> =
        keys.iter().filter(|key| key.0 <= Topic::Warning).flat_map(|&key| sides(key)).flatten().collect();
    keys.sort_by_cached_key(|&key| {
        let (topic, subject) = key;
        let is_named = *topic <= Topic::Warning || said.iter().any(|message| message.contains(subject));
        let rule = crate::rules::all().position(|rule| rule.code == subject);
        let is_on_both = sides(key).iter().all(|side| side.as_ref().is_some_and(|value| value != "not found"));
        (!is_named, *topic, rule, is_on_both)
    });
    let difference = |key: &(Topic, String)| Difference { topic: key.0, subject: key.1.clone(), sides: sides(key) };
    keys.into_iter().map(difference).collect()
}

/// Puts equal machines together, the largest group first.
pub fn group(profiles: impl IntoIterator<Item = Profile>) -> Vec<Group> {
    let mut members = FxHashMap::<_, Vec<_>>::default();
    profiles.into_iter().enumerate().for_each(|(index, profile)| members.entry(profile).or_default().push(index));
    let mut groups: Vec<_> = members.into_iter().map(|(profile, members)| Group { profile, members }).collect();
    groups.sort_by_key(|group| (Reverse(group.members.len()), group.members[0]));
    groups
}
