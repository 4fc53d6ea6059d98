//! Cargo's options for choosing what is built.

use std::ffi::OsString;
use std::path::PathBuf;

/// It is set on each option, since `next_help_heading` would also take in those that follow.
const HEADING: &str = "Cargo project";

/// Which project, packages, features and target are meant.
#[derive(clap::Args, Default, PartialEq)]
#[command( about = None, long_about = None)]
pub struct Selection {
    /// The project's Cargo.toml. By default, the nearest one above
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    pub(super) manifest_path: Option<PathBuf>,
    /// A package of the workspace. Can be repeated
    #[arg(short, long = "package", value_name = "SPEC", help_heading = HEADING)]
    pub(super) packages: Vec<String>,
    /// Every package of the workspace
    #[arg(long, help_heading = HEADING)]
    pub(super) workspace: bool,
    /// Leave a package out of --workspace
    #[arg(long, value_name = "SPEC", requires = "workspace", help_heading = HEADING)]
    pub(super) exclude: Vec<String>,
    /// Features to enable, separated by commas or spaces
    #[arg(short = 'F', long, value_name = "FEATURES", help_heading = HEADING)]
    features: Vec<String>,
    /// Enable every feature
    #[arg(long, help_heading = HEADING)]
    pub(super) all_features: bool,
    /// Do not enable the `default` feature
    #[arg(long, help_heading = HEADING)]
    pub(super) no_default_features: bool,
    /// Include the dependencies of tests, examples and benchmarks
    #[arg(long, help_heading = HEADING)]
    pub(super) all_targets: bool,
    /// The target to build for
    #[arg(long, value_name = "TRIPLE", help_heading = HEADING)]
    pub(super) target: Option<String>,
}

impl Selection {
    /// The package of this manifest, as Cargo builds it by default.
    pub(super) fn of_manifest(path: PathBuf) -> Selection {
        Selection { manifest_path: Some(path), ..Selection::default() }
    }

    /// Whether any of these options was given, so that there must be a project.
    pub fn is_given(&self) -> bool {
        *self != Selection::default()
    }

    /// These same options, for another of our commands.
    pub fn args(&self) -> Vec<OsString> {
        let manifest = self.manifest_path.iter().flat_map(|path| ["--manifest-path".into(), path.into()]);
        let target = self.target.iter().map(|triple| format!("--target={triple}"));
        let words = self.cargo_args().into_iter().chain(target).chain(self.all_targets.then(|| "--all-targets".into()));
        manifest.chain(words.map(OsString::from)).collect()
    }

    pub(super) fn features(&self) -> impl Iterator<Item = &str> {
        self.features.iter().flat_map(|list| list.split([',', ' '])).filter(|word| !word.is_empty())
    }

    /// The choice of packages and features, as Cargo takes it.
    pub(super) fn cargo_args(&self) -> Vec<String> {
        let lists = [("package", &self.packages), ("exclude", &self.exclude), ("features", &self.features)];
        let values = lists.into_iter().flat_map(|(name, list)| list.iter().map(move |it| format!("--{name}={it}")));
        let switches = [
            ("--workspace", self.workspace),
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
        ];
        values.chain(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_owned())).collect()
    }
}
