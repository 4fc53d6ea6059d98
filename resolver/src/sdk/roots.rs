//! The toolkit that build scripts and makefiles find by convention: through a variable, or in its usual place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::Stack;
use super::{Install, Inventory, Place, Role};
use crate::text::distinct;

/// A variable that is set, and is meant to name an SDK's root.
pub struct RootVariable {
    /// Its name.
    pub name: &'static str,
    /// Its value.
    pub path: PathBuf,
    /// The SDK that is there, if one is.
    pub install: Option<Arc<Install>>,
}

impl Stack {
    /// The variables that name the root of one of its SDKs, in the order in which they count.
    pub fn root_variables(self) -> Vec<&'static str> {
        let places = super::layouts().filter(|layout| layout.stack == self && layout.role == Role::Toolkit);
        let names = places.flat_map(|layout| layout.roots).filter_map(|place| match *place {
            Place::Variable(name) => Some(name),
            // Builds for CUDA and ROCm do not read the variable of a suite that has a toolkit inside.
            Place::Below(name, _) if name != "HOME" && self.conventional_roots().is_empty() => Some(name),
            _ => None,
        });
        distinct(names, |name| *name)
    }

    /// Where builds look for its toolkit when no variable says. Empty if they look only where the linker does.
    pub fn conventional_roots(self) -> &'static [&'static str] {
        match self {
            Stack::Cuda => &["/usr/local/cuda", "/opt/cuda"],
            Stack::Rocm => &["/opt/rocm", "/opt/rocm/core"],
            Stack::OpenCl | Stack::OneApi => &[],
        }
    }
}

impl Install {
    /// The value with which a root variable leads to it.
    pub fn root_for(&self, variable: &str) -> &Path {
        let depth = self.layout.roots.iter().find_map(|place| match place {
            Place::Below(name, pattern) if *name == variable => Some(pattern.split('/').count()),
            _ => None,
        });
        self.root.ancestors().nth(depth.unwrap_or(0)).unwrap_or(&self.root)
    }
}

impl Inventory {
    /// The installs of one stack.
    pub fn of_stack(&self, stack: Stack) -> impl Iterator<Item = &Arc<Install>> {
        self.installs.iter().filter(move |install| install.layout.stack == stack)
    }

    /// The install of this stack whose root is `dir`.
    pub fn at(&self, stack: Stack, dir: &Path) -> Option<&Arc<Install>> {
        self.of_stack(stack).find(|install| self.host.same_file(&install.root, dir))
    }

    /// Those of a stack's root variables that are set.
    pub fn root_variables(&self, stack: Stack) -> Vec<RootVariable> {
        let variable = |name| {
            let path = self.host.absolute(self.host.path_variable(name)?);
            let names_a_parent = |layout: &super::Layout| {
                layout.roots.iter().any(|place| matches!(place, Place::Below(parent, _) if *parent == name))
            };
            let is_below = |install: &&Arc<Install>| {
                names_a_parent(install.layout)
                    && self.host.real_path(&install.root).starts_with(self.host.real_path(&path))
            };
            let install = self.at(stack, &path).or_else(|| self.of_stack(stack).find(is_below)).cloned();
            self.heed_if_unrecognised(&path, install.as_ref());
            Some(RootVariable { name, path, install })
        };
        stack.root_variables().into_iter().filter_map(variable).collect()
    }

    /// The toolkit that a root variable chooses for builds, with that variable.
    pub fn chosen_toolkit(&self, stack: Stack) -> Option<(&'static str, Arc<Install>)> {
        let variables = self.root_variables(stack).into_iter().filter(|_| !stack.conventional_roots().is_empty());
        variables.into_iter().find_map(|variable| Some((variable.name, variable.install?)))
    }

    /// The chosen toolkit, or else the one at a conventional root.
    pub fn conventional_toolkit(&self, stack: Stack) -> Option<Arc<Install>> {
        let at = |root: &Path| {
            let install = self.at(stack, root);
            self.heed_if_unrecognised(root, install);
            install.cloned()
        };
        let usual = || stack.conventional_roots().iter().map(Path::new).find_map(at);
        self.chosen_toolkit(stack).map(|(_, install)| install).or_else(usual)
    }

    /// In a snapshot, a root that builds use may seem to hold nothing only because its marks were not recorded.
    fn heed_if_unrecognised(&self, root: &Path, install: Option<&Arc<Install>>) {
        if install.is_none() && self.host.is_snapshot() && self.host.is_dir(root) {
            self.host.heed_leads();
        }
    }
}
