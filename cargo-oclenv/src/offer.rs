//! The commands of ours that a report offers as fixes.

use std::ffi::OsString;
use std::path::PathBuf;

use oclenv::Need;
use oclenv::search::linker::LinkerKind;
use oclenv::text::shell_line;

use crate::options::Stage;
use crate::project::Selection;

#[cfg(all(feature = "installer", target_os = "linux"))]
pub use crate::install::offer_install;

/// This build has no installer to offer.
#[cfg(not(all(feature = "installer", target_os = "linux")))]
pub fn offer_install(_: &oclenv::rules::Survey, _: &mut oclenv::Report) {}

/// Gives the command that repairs this shell for the same question. Finding our own name waits until it is needed.
pub fn env_command(
    needs: &[Need],
    binaries: &[PathBuf],
    stage: Option<Stage>,
    linker: Option<LinkerKind>,
    selection: &Selection,
) -> impl Fn() -> String + use<> {
    let mut words = vec![OsString::from("env")];
    words.extend(needs.iter().map(|need| need.to_string().into()));
    words.extend(binaries.iter().flat_map(|path| ["--binary".into(), path.into()]));
    words.extend(stage.iter().flat_map(|stage| ["--for".into(), stage.name().into()]));
    words.extend(linker.iter().flat_map(|kind| ["--linker".into(), kind.key().into()]));
    words.extend(selection.args());
    move || format!("eval \"$({} {})\"", oclenv::own_command::words(), shell_line(&words))
}
