//! The plugin's end of the boundary, and the messages and services that both ends share.
//! Only [`export!`](crate::export!) and dotbsp itself use this module; it is not part of the API.
//!
//! A plugin that is built with this crate speaks level 2 alone. The loader keeps level 1.

#![allow(missing_docs)]

pub mod message;

mod components;
mod game;
mod guard;
mod remote;
mod service_list;
mod services;

pub use abi_stable::library::LibHeader;
pub use dotbsp_abi::{LEVEL, marker};
pub use services::{ServiceTable, query_host, serve, write_reply};

use crate::game::Game;
use crate::inference::Inferences;
use crate::map::Findings;
use crate::{Plugin, SavedState};
use abi_stable::library::{CheckTypeLayout, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::std_types::{RNone, ROption, RSlice, RSome, RStr, RString, RVec};
use dotbsp_abi::describe::{Describe, Description};
use dotbsp_abi::level2::components::{ComponentHooks, ComponentKinds, ComponentState};
use dotbsp_abi::level2::game::{GameCallables, GameHooks, GameState};
use dotbsp_abi::level2::infer::Inference;
use dotbsp_abi::level2::inspect::Inspection;
use dotbsp_abi::level2::{Answer, Saved};
use dotbsp_abi::{Outcome, RawTable, Root, RootRef, Table};
use guard::{answer, guard};
use std::any::TypeId;

/// A link's parameter, the allowed cvars, and whether the receiver's script was recognised.
pub type SendingMessage = (String, Vec<String>, bool);

/// Makes a [`Plugin`] loadable. Call it once, in a `cdylib` crate.
#[macro_export]
macro_rules! export {
    ($plugin:ty) => {
        const _: () = {
            struct ThisLibrary;

            impl $crate::boundary::Library for ThisLibrary {
                type Plugin = $plugin;
                const VERSION: &'static str = ::core::env!("CARGO_PKG_VERSION");
            }

            #[unsafe(no_mangle)]
            static DOTBSP_PLUGIN_MARKER: [u8; $crate::boundary::marker::SIZE] =
                $crate::boundary::marker::of_level($crate::boundary::LEVEL);

            #[unsafe(no_mangle)]
            static DOTBSP_PLUGIN_LEVEL: u32 = $crate::boundary::LEVEL;

            #[unsafe(no_mangle)]
            static DOTBSP_PLUGIN_HEADER: $crate::boundary::LibHeader =
                $crate::boundary::header::<ThisLibrary>();
        };
    };
}

pub trait Library: 'static {
    type Plugin: Plugin;
    const VERSION: &'static str;
}

#[expect(
    unsafe_code,
    reason = "what abi_stable's own export macro does, without the plugin naming that crate"
)]
pub const fn header<L: Library>() -> LibHeader {
    // SAFETY: `root` returns a `RootRef`, the type that the header is told to expect.
    unsafe { LibHeader::from_constructor::<RootRef>(root::<L>, CheckTypeLayout::Yes) }
}

extern "C" fn root<L: Library>() -> RootModuleResult {
    abi_stable::library::__call_root_module_loader(|| {
        guard::keep_panics_quiet();
        let root = Root {
            name: RStr::from_str(L::Plugin::NAME),
            query: query::<L, L::Plugin>,
        };
        root.leak_into_prefix()
    })
}

/// The plugin's tables, by id.
extern "C" fn query<L: Library, P: Plugin>(id: RStr<'_>) -> ROption<RawTable> {
    let has_game = TypeId::of::<P::Game>() != TypeId::of::<()>();
    RSome(match id.as_str() {
        Describe::ID => RawTable::new(
            const {
                &Describe {
                    describe: describe::<L>,
                }
            },
        ),
        Inspection::ID if P::INSPECTS => RawTable::new(
            const {
                &Inspection {
                    inspect: inspect::<P>,
                }
            },
        ),
        Inference::ID if !P::INFERS.is_empty() => RawTable::new(
            const {
                &Inference {
                    roles: inferred_roles::<P>,
                    infer: infer::<P>,
                }
            },
        ),
        ComponentKinds::ID => RawTable::new(&components::KINDS),
        ComponentHooks::ID => RawTable::new(&components::HOOKS),
        ComponentState::ID => RawTable::new(&components::STATE),
        GameState::ID if has_game => RawTable::new(const { &game::state_table::<P::Game>() }),
        GameHooks::ID if has_game => RawTable::new(&game::HOOKS),
        GameCallables::ID if P::Game::GIVES_CALLABLES => RawTable::new(&game::CALLABLES),
        _ => return RNone,
    })
}

extern "C" fn describe<L: Library>() -> Outcome<Description> {
    guard(|| Description {
        version: L::VERSION.into(),
        ..L::Plugin::describe().0
    })
}

extern "C" fn inspect<P: Plugin>(map: RSlice<'_, u8>) -> Answer<RVec<u8>> {
    answer(|| {
        let mut findings = Findings::default();
        P::inspect(&message::decode(&map).ok()?, &mut findings);
        Some(message::encode(&findings).into())
    })
}

extern "C" fn inferred_roles<P: Plugin>() -> RVec<RString> {
    P::INFERS.iter().map(|&role| role.into()).collect()
}

extern "C" fn infer<P: Plugin>(map: RSlice<'_, u8>, regions: RSlice<'_, u8>) -> Answer<RVec<u8>> {
    answer(|| {
        let mut inferences = Inferences::default();
        let (map, regions) = (message::decode(&map).ok()?, message::decode(&regions).ok()?);
        P::infer(&map, &regions, &mut inferences);
        Some(message::encode(&inferences).into())
    })
}

fn to_saved(state: Option<SavedState>) -> Saved {
    let state = state.expect("the state cannot be saved");
    Saved {
        version: state.version,
        bytes: state.bytes.into(),
    }
}
