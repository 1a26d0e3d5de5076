//! `describe/1`: who a plugin is, its rule tier and its roles. Every plugin has it.

use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RString, RVec};

/// The table.
#[repr(C)]
#[derive(StableAbi)]
pub struct Describe {
    /// Called once, after loading.
    pub describe: extern "C" fn() -> crate::Outcome<Description>,
}

impl crate::Table for Describe {
    const ID: &str = "describe/1";
}

/// What a plugin gives to a game.
#[repr(C)]
#[derive(StableAbi, Debug, Clone, Default)]
pub struct Description {
    /// The plugin's own version, for people to read.
    pub version: RString,
    /// The game that it serves; none for a plugin that any game may list.
    pub game: ROption<RString>,
    /// The game's settings, in the form of a `game.toml` without `plugins`.
    pub settings: RString,
    /// Its part of the game tier.
    pub tables: RVec<RuleTable>,
    /// The roles that the game looks for.
    pub roles: RVec<Role>,
}

/// One rule table.
#[repr(C)]
#[derive(StableAbi, Debug, Clone)]
pub struct RuleTable {
    /// `textures`, `materials`, `models`, `sounds`, `classes` or `roles`.
    pub name: RString,
    /// The file as it was saved; the host decodes it.
    pub bytes: RVec<u8>,
}

/// A role that the game looks for in its maps.
#[repr(C)]
#[derive(StableAbi, Debug, Clone)]
pub struct Role {
    /// As a row of `roles.tsv` gives it.
    pub name: RString,
    /// What happens when a map has none.
    pub need: Need,
}

/// What happens when a map lacks a role.
#[repr(u8)]
#[derive(StableAbi, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Generic spawns stand in, and coverage says so.
    Spawn,
    /// Coverage lists it.
    Required,
    /// Nothing.
    Optional,
}
