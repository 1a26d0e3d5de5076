//! The frozen root: all that a host and a plugin of any two levels must agree on.

use crate::RawTable;
use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::{ROption, RStr};
use abi_stable::{StableAbi, declare_root_module_statics, package_version_strings};

/// What a plugin library exports.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = RootRef)))]
#[sabi(missing_field(panic))]
pub struct Root {
    /// The plugin's name, by which a `game.toml` lists it.
    pub name: RStr<'static>,
    /// Returns the table with this id, if the plugin has it. Never panics.
    #[sabi(last_prefix_field)]
    pub query: extern "C" fn(id: RStr<'_>) -> ROption<RawTable>,
}

impl RootModule for RootRef {
    declare_root_module_statics! {RootRef}

    const BASE_NAME: &'static str = "dotbsp_plugin";
    const NAME: &'static str = "dotbsp plugin";
    const VERSION_STRINGS: VersionStrings = package_version_strings!();
}
