//! Between level 1's types and today's, field by field.

/// A type of level 1.
pub(super) trait Frozen: Sized {
    /// Today's type for the same thing.
    type Current;

    /// `None` for a value that level 1 has no form for.
    fn freeze(value: &Self::Current) -> Option<Self>;

    fn thaw(self) -> Self::Current;
}

macro_rules! unchanged {
    ($($kind:ty),*) => {$(
        impl Frozen for $kind {
            type Current = Self;

            fn freeze(value: &Self) -> Option<Self> {
                Some(value.to_owned())
            }

            fn thaw(self) -> Self {
                self
            }
        }
    )*};
}

unchanged!(
    (),
    bool,
    u8,
    u32,
    i32,
    usize,
    f32,
    f64,
    &str,
    String,
    std::sync::Arc<str>
);

impl<T: Frozen> Frozen for Option<T> {
    type Current = Option<T::Current>;

    fn freeze(value: &Self::Current) -> Option<Self> {
        match value {
            Some(value) => T::freeze(value).map(Some),
            None => Some(None),
        }
    }

    fn thaw(self) -> Self::Current {
        self.map(T::thaw)
    }
}

impl<T: Frozen> Frozen for Vec<T> {
    type Current = Vec<T::Current>;

    fn freeze(items: &Self::Current) -> Option<Self> {
        items.iter().map(T::freeze).collect()
    }

    fn thaw(self) -> Self::Current {
        self.into_iter().map(T::thaw).collect()
    }
}

impl<T: Frozen, const N: usize> Frozen for [T; N] {
    type Current = [T::Current; N];

    fn freeze(items: &Self::Current) -> Option<Self> {
        let items = items.each_ref().map(T::freeze);
        if items.iter().any(Option::is_none) {
            return None;
        }
        Some(items.map(|item| item.expect("each has been checked")))
    }

    fn thaw(self) -> Self::Current {
        self.map(T::thaw)
    }
}

impl<A: Frozen, B: Frozen> Frozen for (A, B) {
    type Current = (A::Current, B::Current);

    fn freeze((first, second): &Self::Current) -> Option<Self> {
        Some((A::freeze(first)?, B::freeze(second)?))
    }

    fn thaw(self) -> Self::Current {
        (self.0.thaw(), self.1.thaw())
    }
}

/// Declares `Frozen = Current { fields }`, where both have the same fields.
macro_rules! structs {
    ($($name:ident = $current:ty { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Serialize, Deserialize)]
        pub struct $name {
            $($field: $kind),*
        }

        impl Frozen for $name {
            type Current = $current;

            fn freeze(value: &$current) -> Option<Self> {
                Some(Self { $($field: Frozen::freeze(&value.$field)?),* })
            }

            fn thaw(self) -> $current {
                Self::Current { $($field: self.$field.thaw()),* }
            }
        }
    )*};
}

/// Declares `Frozen = Current { variants }`. Today's enum may have more, and those do not freeze.
/// The parts of a tuple variant are given names, which only the conversions use.
macro_rules! enums {
    ($($name:ident $(<$life:lifetime>)? = $current:ty {$(
        $variant:ident
        $(($($part:ident: $part_kind:ty),*))?
        $({ $($field:ident: $field_kind:ty),* })?
    ),* $(,)?})*) => {$(
        #[derive(Serialize, Deserialize)]
        pub enum $name $(<$life>)? {$(
            $variant $(($($part_kind),*))? $({ $($field: $field_kind),* })?
        ),*}

        impl $(<$life>)? Frozen for $name $(<$life>)? {
            type Current = $current;

            fn freeze(value: &$current) -> Option<Self> {
                type Current $(<$life>)? = $current;
                #[allow(unreachable_patterns, reason = "some of today's enums cannot grow")]
                match value {
                    $(Current::$variant $(($($part),*))? $({ $($field),* })? => Some(
                        Self::$variant
                        $(($(Frozen::freeze($part)?),*))?
                        $({ $($field: Frozen::freeze($field)?),* })?
                    ),)*
                    _ => None,
                }
            }

            fn thaw(self) -> $current {
                type Current $(<$life>)? = $current;
                match self {$(
                    Self::$variant $(($($part),*))? $({ $($field),* })? =>
                        Current::$variant $(($($part.thaw()),*))? $({ $($field: $field.thaw()),* })?,
                )*}
            }
        }
    )*};
}

pub(super) use {enums, structs};
