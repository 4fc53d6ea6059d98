//! `not-judged`

use super::{Finding, Judge, Rule};
use crate::host::Omission;

pub(super) const RULE: Rule = Rule {
    code: "not-judged",
    title: "Something was seen, and could not be judged",
    explanation: "\
A verdict covers only what was judged, and names the rest. These are left out:

- What only a program of the project's could tell, since a check runs nothing that a project's configuration chooses.
  If you trust that linker or compiler, name it yourself: in `CARGO_TARGET_<TRIPLE>_LINKER`, `CC` or `RUSTFLAGS`.
- What dependencies need, until `cargo fetch` has downloaded them.
- A directory whose file system does not answer.
- A link that leads nowhere, or to another directory, below one that `--binary` names.
- The part of a file that is past one of the limits on input.

`--deny not-judged` makes an error of it.",
    symptoms: &[],
    judge: Judge::Omission(judge),
};

fn judge(omission: &Omission) -> Vec<Finding> {
    vec![Finding::note(format!("not judged: {}", omission.what)).because(&omission.why)]
}
