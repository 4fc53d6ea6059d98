//! Installs GPU software for one user, from a conda channel.
//!
//! A plan is made by [`diagnosis`] → [`recipes`] → [`solve`]. It is carried out by [`downloads`] → [`archive`] →
//! [`tree`] → [`repairs`] → [`prefix`], and [`proof`] then shows that the result works.

mod archive;
mod carry;
pub mod channel;
mod cuda;
mod diagnosis;
pub mod downloads;
mod index;
mod lock;
mod manual;
mod offer;
pub mod plan;
pub mod planner;
pub mod prefix;
pub mod proof;
pub mod receipt;
pub mod recipes;
mod relocate;
mod repairs;
mod solve;
pub mod store;
mod stored;
mod supply;
mod tree;
pub mod views;

pub use offer::offer_install;
pub use supply::Supply;
