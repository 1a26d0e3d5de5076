//! The plugin's side of the boundary. Only [`export!`](crate::export!) uses this
//! module; it is not part of the API.

use crate::Plugin;
use abi_stable::library::{CheckTypeLayout, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::std_types::{ROption, RResult, RStr, RString};
use dotbsp_abi::describe::{Describe, Description};
use dotbsp_abi::{RawTable, Root, RootRef, Table};

pub use abi_stable::library::LibHeader;
pub use dotbsp_abi::{LEVEL, marker};

/// Makes a [`Plugin`] loadable. Call it once, in a `cdylib` crate.
#[macro_export]
macro_rules! export {
    ($plugin:ty) => {
        const _: () = {
            struct ThisLibrary;

            impl $crate::export::Library for ThisLibrary {
                type Plugin = $plugin;
                const VERSION: &'static str = ::core::env!("CARGO_PKG_VERSION");
            }

            #[unsafe(no_mangle)]
            static DOTBSP_PLUGIN_MARKER: [u8; $crate::export::marker::SIZE] =
                $crate::export::marker::of_level($crate::export::LEVEL);

            #[unsafe(no_mangle)]
            static DOTBSP_PLUGIN_LEVEL: u32 = $crate::export::LEVEL;

            #[unsafe(no_mangle)]
            static DOTBSP_PLUGIN_HEADER: $crate::export::LibHeader =
                $crate::export::header::<ThisLibrary>();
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
        let name = RStr::from_str(L::Plugin::NAME);
        Root {
            name,
            query: query::<L>,
        }
        .leak_into_prefix()
    })
}

extern "C" fn query<L: Library>(id: RStr<'_>) -> ROption<RawTable> {
    let table = const {
        &Describe {
            describe: describe::<L>,
        }
    };
    (id == Describe::ID).then(|| RawTable::new(table)).into()
}

extern "C" fn describe<L: Library>() -> RResult<Description, RString> {
    guard(|| Description {
        version: L::VERSION.into(),
        ..L::Plugin::describe().0
    })
}

/// A panic that crossed the boundary would end the host's process.
fn guard<T>(call: impl FnOnce() -> T + std::panic::UnwindSafe) -> RResult<T, RString> {
    let outcome = std::panic::catch_unwind(call).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        text.or(payload.downcast_ref::<&str>().copied())
            .unwrap_or("no message")
            .into()
    });
    outcome.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Faulty;

    impl Plugin for Faulty {
        const NAME: &str = "faulty";

        fn describe() -> crate::Description {
            panic!("no rules today")
        }
    }

    impl Library for Faulty {
        type Plugin = Self;
        const VERSION: &str = "1";
    }

    #[test]
    fn a_panic_crosses_the_boundary_as_an_error() {
        let table: &Describe = query::<Faulty>(Describe::ID.into())
            .unwrap()
            .check()
            .unwrap();
        assert_eq!((table.describe)().unwrap_err(), "no rules today");
        assert!(query::<Faulty>("describe/2".into()).is_none());
    }
}
