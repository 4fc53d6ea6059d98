//! The build scripts whose effect is known: what they link, and which packages get their run path.

use std::collections::BTreeSet;

use oclenv::rules::Location;
use oclenv::text::normal;
use oclenv::{Host, KnownScript, Need, ScriptedNeed};

use super::features::Built;
use super::graph::UsedCrate;

/// What the first line of each script of `init` says.
const MARK: &str = "Written by `cargo oclenv init`";
const LIBRARY_CALL: &str = "BuildScript::new";

/// What a build script's source says that it links, if it is of a known kind.
pub fn read_script(text: &str) -> Option<KnownScript> {
    let is_standalone = !text.contains(LIBRARY_CALL);
    let (needs, is_static) = if is_standalone {
        text.contains(MARK).then_some(())?;
        (needs_in(text, "need: \""), text.contains("is_static: true"))
    } else {
        text.contains(".link()").then_some(())?;
        (needs_in(text, "\""), text.contains(".statically(true)"))
    };
    Some(KnownScript { needs, is_standalone, is_static })
}

/// The needs in the string literals that `opening` starts.
fn needs_in(text: &str, opening: &str) -> Vec<Need> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.flat_map(|line| line.split(opening).skip(1)).filter_map(|rest| rest.split('"').next()?.parse().ok()).collect()
}

/// The declared needs whose library a known script of the declaring package links.
pub fn scripted_needs(
    host: &Host,
    built: &[Built],
    declared: &[(Need, Location)],
    crates: &[UsedCrate],
) -> Vec<ScriptedNeed> {
    let linker_of = |(need, location): &(Need, Location)| {
        let owner = built.iter().find(|built| built.package.manifest.path == location.path)?;
        Some((owner, read_script(&script_text(host, owner)?).filter(|script| script.links(need))?))
    };
    let inferred = crates.iter().flat_map(|it| it.used.demands(host).needs).filter(|(_, stages)| stages.builds());
    let mut searched: Vec<_> = inferred.map(|(need, _)| need.linked_library()).collect();
    searched.extend(declared.iter().filter(|it| linker_of(it).is_none()).map(|(need, _)| need.linked_library()));

    let scripted = |declaration: &(Need, Location)| {
        let ((owner, script), need) = (linker_of(declaration)?, declaration.0.clone());
        let is_only_scripted = !searched.contains(&need.linked_library());
        let users = built.iter().filter(|it| it.is_selected && (!is_only_scripted || depends_on(it, owner, built)));
        let lacking = users.filter(|user| !has_run_path(host, user, owner, &need));
        let without_run_path = lacking.map(|user| user.package.name.clone()).collect();
        Some(ScriptedNeed { need, script, is_only_scripted, without_run_path })
    };
    declared.iter().filter_map(scripted).collect()
}

fn script_text(host: &Host, built: &Built) -> Option<String> {
    let manifest = &built.package.manifest;
    host.text(manifest.dir().join(manifest.get(&["package"])?.text("build").unwrap_or("build.rs")))
}

/// Cargo gives link arguments to one package alone, so each needs a script that links the library or adds its path.
fn has_run_path(host: &Host, user: &Built, owner: &Built, need: &Need) -> bool {
    let Some(text) = script_text(host, user) else { return false };
    let links = owner.package.manifest.get(&["package"]).and_then(|package| package.text("links"));
    let is_direct = user.dependencies().any(|dependency| dependency.package == owner.package.name);
    let variable = links.filter(|_| is_direct).map(|links| format!("DEP_{}_RUN_PATH", links_in_variables(links)));
    let is_named = || needs_in(&text, "\"").iter().any(|named| named.linked_library() == need.linked_library());
    read_script(&text).is_some_and(|script| script.links(need))
        || variable.is_some_and(|variable| text.contains(&variable))
        || (text.contains(".add_run_path()") && is_named())
}

/// A value of `links`, as Cargo spells it in the `DEP_` variables.
pub fn links_in_variables(links: &str) -> String {
    links.to_uppercase().replace('-', "_")
}

/// Whether `user` is `owner`, or depends on it.
fn depends_on(user: &Built, owner: &Built, all: &[Built]) -> bool {
    if let Some((_, dependents)) = &owner.downloaded {
        return dependents.contains(&user.package.name);
    }
    let (mut pending, mut reached) = (vec![user], BTreeSet::new());
    while let Some(built) = pending.pop() {
        if reached.insert(built.package.manifest.dir()) {
            let dirs = built.dependencies().filter_map(|dependency| dependency.path.as_deref()).map(normal);
            pending.extend(dirs.filter_map(|dir| all.iter().find(|it| it.package.manifest.dir() == dir)));
        }
    }
    reached.contains(owner.package.manifest.dir())
}
