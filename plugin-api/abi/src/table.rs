//! Tables of functions, passed with their layout so that the receiver can check it.

use abi_stable::StableAbi;
use abi_stable::abi_stability::check_layout_compatibility;
use abi_stable::std_types::RBoxError;
use abi_stable::type_layout::TypeLayout;

/// A `repr(C)` table that a plugin can offer.
pub trait Table: StableAbi + Sync + 'static {
    /// A name and a version, such as `describe/1`. Another layout takes another id.
    const ID: &'static str;
}

/// A table whose type is not yet known to match.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct RawTable {
    layout: &'static TypeLayout,
    table: *const (),
}

impl RawTable {
    /// Erases a table's type.
    pub fn new<T: StableAbi + Sync>(table: &'static T) -> Self {
        Self {
            layout: T::LAYOUT,
            table: std::ptr::from_ref(table).cast(),
        }
    }

    /// The table as a `T`, if the other side's layout matches ours.
    pub fn check<T: StableAbi + Sync>(self) -> Result<&'static T, RBoxError> {
        check_layout_compatibility(T::LAYOUT, self.layout).into_result()?;
        // SAFETY: `new` took the pointer from a `'static` value of the type that
        // `layout` describes, and that layout has just been found to be `T`'s.
        Ok(unsafe { &*self.table.cast() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    mod released {
        #[repr(C)]
        #[derive(abi_stable::StableAbi)]
        pub struct Numbers {
            pub first: u32,
        }
    }

    mod edited {
        #[repr(C)]
        #[derive(abi_stable::StableAbi)]
        pub struct Numbers {
            pub first: f32,
        }
    }

    impl Table for released::Numbers {
        const ID: &str = "numbers/1";
    }

    impl Table for edited::Numbers {
        const ID: &str = "numbers/1";
    }

    #[test]
    fn only_a_matching_layout_is_handed_over() {
        let raw = RawTable::new(&released::Numbers { first: 7 });
        assert_eq!(raw.check::<released::Numbers>().unwrap().first, 7);
        assert!(raw.check::<edited::Numbers>().is_err());
    }
}
