//! Asks before anything is downloaded.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use oclenv::text::{distinct, fits, list};

use crate::install::plan::Package;
use crate::output::{Page, STRONG};

/// Where vendors publish their terms, by a pattern of the licence's name in lower case. A channel's index has no address.
const TERMS: [(&str, &str); 3] = [
    ("*cudnn*", "https://docs.nvidia.com/deeplearning/cudnn/sla/index.html"),
    ("*nvidia*end*user*", "https://docs.nvidia.com/cuda/eula/index.html"),
    ("*intel*", "https://www.intel.com/content/www/us/en/developer/articles/license/end-user-license-agreement.html"),
];

#[derive(clap::Args)]
pub struct Consent {
    /// Go ahead without asking. This accepts no licence
    #[arg(long, short)]
    yes: bool,
    /// Accept the proprietary licences that the plan lists
    #[arg(long, alias = "accept-license")]
    accept_licence: bool,
}

impl Consent {
    pub fn obtain(&self, packages: &[&Package]) -> Result<()> {
        let proprietary = || packages.iter().filter(|package| package.needs_consent() && !self.accept_licence);
        for licence in distinct(proprietary().map(|package| &package.licence), |licence| *licence) {
            let names = list(proprietary().filter(|package| package.licence == *licence).map(|package| &*package.name));
            let terms = format!("the licence of {names} is {licence}. Read it at {}", place_of(licence));
            ensure!(!self.yes && can_ask(), "{terms} and pass --accept-licence if you accept it");
            ensure!(
                ask(&format!("{terms} and type `accept` to accept it:"), &["accept"])?,
                "the licence was not accepted"
            );
        }
        if !self.yes {
            ensure!(can_ask(), "there is no terminal to ask on. Pass --yes to go ahead");
            ensure!(ask("Go ahead? [y/N]", &["y", "yes"])?, "nothing was changed, as you chose");
        }
        Ok(())
    }
}

fn place_of(licence: &str) -> &'static str {
    let known = TERMS.iter().find(|(pattern, _)| fits(pattern, licence.to_lowercase()));
    known.map_or("its maker's site", |(_, address)| address)
}

fn can_ask() -> bool {
    io::stdin().is_terminal()
}

fn ask(question: &str, agreements: &[&str]) -> Result<bool> {
    Page::for_stderr().put(STRONG, format_args!("{question} ")).print_to_stderr();
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(agreements.iter().any(|word| answer.trim().eq_ignore_ascii_case(word)))
}
