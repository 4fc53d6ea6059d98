//! Rules about the instruction sets of AMD's GPUs.

mod gfx_override_invalid;
mod gfx_override_mismatch;
mod gfx_without_code;
mod hip_targets;

use super::{Rule, Survey};
use crate::Host;
use crate::sdk::gfx::Gfx;
use crate::sdk::gpus::Gpu;

pub(super) const RULES: &[Rule] =
    &[gfx_override_invalid::RULE, gfx_override_mismatch::RULE, gfx_without_code::RULE, hip_targets::RULE];

const OVERRIDE: &str = "HSA_OVERRIDE_GFX_VERSION";

/// A variable that makes AMD's runtime take a GPU for another.
struct Override {
    variable: String,
    value: String,
}

impl Override {
    /// The one that applies to a GPU, or to any if none is given. A node's own wins over the general one.
    fn of(host: &Host, gpu: Option<&Gpu>) -> Option<Override> {
        let own = gpu.and_then(|gpu| gpu.kfd).map(|node| format!("{OVERRIDE}_{}", node.index));
        own.into_iter().chain([OVERRIDE.to_owned()]).find_map(|variable| {
            Some(Override { value: host.variable(&variable)?.to_string_lossy().into_owned(), variable })
        })
    }

    fn gfx(&self) -> Option<Gfx> {
        Gfx::of_override(&self.value)
    }
}

fn has_override(host: &Host) -> bool {
    host.variables().any(|(name, _)| name.as_encoded_bytes().starts_with(OVERRIDE.as_bytes()))
}

/// The GPUs that AMD's runtime can reach. A container sees the others in sysfs too.
fn usable_gpus(survey: &Survey) -> impl Iterator<Item = &Gpu> {
    let gpus = survey.gpus().iter().filter(|gpu| gpu.gfx().is_some());
    let opens = |gpu: &&Gpu| gpu.render_node.as_ref().is_some_and(|node| survey.host.may_open(node));
    let is_any_open = gpus.clone().any(|gpu| opens(&gpu));
    gpus.filter(move |gpu| !is_any_open || opens(gpu))
}
