//! Both ends of the boundary: a plugin's exported tables, and the messages that cross it.
//! Only [`export!`](crate::export!) and dotbsp's loader use this module; it is not part of the API.

#![allow(missing_docs)]

mod components;
mod game;
mod guard;
mod remote;
mod services;

pub use abi_stable::library::LibHeader;
pub use dotbsp_abi::{LEVEL, marker};
pub use services::{Catalogue, RUN_WRAPPED, catalogue, serve};

use crate::Plugin;
use crate::map::Findings;
use abi_stable::library::{CheckTypeLayout, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::std_types::{ROption, RSlice, RStr, RVec};
use dotbsp_abi::describe::{Describe, Description};
use dotbsp_abi::inspect::Inspect;
use dotbsp_abi::{Outcome, RawTable, Root, RootRef, Table};
use guard::guard;
use postcard::ser_flavors::{Flavor, Slice};
use serde::{Deserialize, Serialize};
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

/// Most messages are short, and these go without an allocation.
#[inline]
pub fn with_encoded<T>(message: &impl Serialize, work: impl FnOnce(&[u8]) -> T) -> T {
    match postcard::serialize_with_flavor(message, Bytewise(Slice::new(&mut [0; 128]))) {
        Ok(bytes) => work(bytes),
        Err(_) => work(&encode(message)),
    }
}

/// A number is a few bytes, which this writes without a call to `memcpy`.
struct Bytewise<'a>(Slice<'a>);

impl<'a> Flavor for Bytewise<'a> {
    type Output = &'a mut [u8];

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.try_push(byte)
    }

    fn finalize(self) -> postcard::Result<Self::Output> {
        self.0.finalize()
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("messages are plain data")
}

#[inline]
pub fn decode<'a, T: Deserialize<'a>>(message: &'a [u8]) -> Option<T> {
    postcard::from_bytes(message).ok()
}

/// A host never sends a plugin what its level does not have.
#[inline]
fn read<'a, T: Deserialize<'a>>(message: &'a [u8]) -> T {
    decode(message).expect("the host's message cannot be read")
}

extern "C" fn root<L: Library>() -> RootModuleResult {
    abi_stable::library::__call_root_module_loader(|| {
        guard::keep_panics_quiet();
        let name = RStr::from_str(L::Plugin::NAME);
        Root {
            name,
            query: query::<L>,
        }
        .leak_into_prefix()
    })
}

extern "C" fn query<L: Library>(id: RStr<'_>) -> ROption<RawTable> {
    fn offer<T: Table>(id: RStr, table: &'static T) -> Option<RawTable> {
        (id == T::ID).then(|| RawTable::new(table))
    }
    let has_game = TypeId::of::<<L::Plugin as Plugin>::Game>() != TypeId::of::<()>();
    let offers = [
        offer(
            id,
            const {
                &Describe {
                    describe: describe::<L>,
                }
            },
        ),
        offer(
            id,
            const {
                &Inspect {
                    inspect: inspect::<L::Plugin>,
                }
            },
        )
        .filter(|_| <L::Plugin as Plugin>::INSPECTS),
        offer(id, &components::TABLE),
        offer(id, const { &game::table::<<L::Plugin as Plugin>::Game>() }).filter(|_| has_game),
    ];
    offers.into_iter().flatten().next().into()
}

extern "C" fn describe<L: Library>() -> Outcome<Description> {
    guard(|| Description {
        version: L::VERSION.into(),
        ..L::Plugin::describe().0
    })
}

extern "C" fn inspect<P: Plugin>(map: RSlice<'_, u8>) -> Outcome<RVec<u8>> {
    guard(|| {
        let mut findings = Findings::default();
        P::inspect(&read(&map), &mut findings);
        encode(&findings).into()
    })
}
