//! The macro that turns a list of kinds into their types.
//!
//! A kind is a doc comment, `Type = "name"`, and up to four groups of fields, which are sent in
//! this order. Kinds with the same fields are listed together, with commas between them.
//!
//! | Group | A field of it is | In Rust |
//! |---|---|---|
//! | `keys` | a key of the entity, in lower case; left out if the entity lacks it | `Option<MapText>` |
//! | `required` | always sent | an argument of `new` |
//! | `optional` | sent if it is set | an `Option`, and a method that sets it |
//! | `others` | every value of another name | a list, and the last argument of `new` |
//!
//! A released kind grows only by keys and optional fields, so that its `new` stays as it is.
//! After any change, run `cargo xtask generate`.

/// Declares a type for each kind, the list `ALL`, and an enum with a variant for each.
macro_rules! kinds {
    (
        $(#[$about:meta])* enum $known:ident: $marker:ident;
        $($($(#[doc = $doc:literal])+ $type:ident = $name:literal),+ { $($fields:tt)* })+
    ) => {
        $crate::kinds::declare::kinds!(
            @each $(#[$about])* $known $marker
            $([$([$($doc)+] $type $name)+] { $($fields)* })+
        );
    };
    (
        @each $(#[$about:meta])* $known:ident $marker:ident
        $([$($docs:tt $type:ident $name:literal)+] $fields:tt)+
    ) => {
        /// The declaration of every kind in this module.
        pub const ALL: &[$crate::kinds::Kind] = &[$($(<$type as $crate::kinds::Data>::KIND,)+)+];

        $(#[$about])*
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub enum $known {$($(
            #[doc = concat!("`", $name, "`")]
            $type($type),
        )+)+}

        impl $known {
            pub(super) fn read(kind: &str, values: &[(String, Value)]) -> Option<Self> {
                match kind {
                    $($($name => $crate::kinds::Data::from_values(values).map(Self::$type),)+)+
                    _ => None,
                }
            }
        }

        $($(
            $crate::kinds::declare::kind!($docs $type $name $fields);
            impl $crate::kinds::$marker for $type {}
        )+)+
    };
}

/// Declares the type of one kind.
macro_rules! kind {
    ([$($doc:literal)+] $type:ident $name:literal {
        $(keys { $($key:ident = $key_meaning:literal,)+ })?
        $(required { $($required:ident: $required_type:ty = $required_meaning:literal,)+ })?
        $(optional { $($optional:ident: $optional_type:ty = $optional_meaning:literal,)+ })?
        $(others { $others:ident: $others_type:ty = $others_meaning:literal, })?
    }) => {
        $(#[doc = $doc])+
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub struct $type {
            $($(#[doc = $key_meaning] pub $key: Option<MapText>,)+)?
            $($(#[doc = $required_meaning] pub $required: $required_type,)+)?
            $($(#[doc = $optional_meaning] pub $optional: Option<$optional_type>,)+)?
            $(#[doc = $others_meaning] pub $others: Vec<(String, $others_type)>,)?
        }

        impl $type {
            /// With its required fields, and none of the optional ones.
            #[allow(clippy::new_without_default, reason = "every kind is made in the same way")]
            pub fn new(
                $($($required: $required_type,)+)?
                $($others: Vec<(String, $others_type)>,)?
            ) -> Self {
                Self {
                    $($($key: None,)+)?
                    $($($required,)+)?
                    $($($optional: None,)+)?
                    $($others,)?
                }
            }

            $($(
                #[doc = concat!("Sets `", stringify!($optional), "`.")]
                #[must_use]
                pub fn $optional(mut self, value: $optional_type) -> Self {
                    self.$optional = Some(value);
                    self
                }
            )+)?
        }

        #[allow(unused_mut, unused_variables, reason = "some kinds have no fields")]
        impl $crate::kinds::Data for $type {
            const KIND: $crate::kinds::Kind = $crate::kinds::Kind {
                name: $name,
                description: concat!($($doc),+).trim_ascii(),
                fields: &[
                    $($(field::declared::<MapText>(stringify!($key), $key_meaning, true),)+)?
                    $($(field::declared::<$required_type>(
                        stringify!($required), $required_meaning, false
                    ),)+)?
                    $($(field::declared::<$optional_type>(
                        stringify!($optional), $optional_meaning, true
                    ),)+)?
                ],
                other_fields: [$(
                    field::declared::<$others_type>(stringify!($others), $others_meaning, true)
                )?].first().copied(),
            };

            fn into_values(self) -> Vec<(String, Value)> {
                let mut values = Vec::new();
                $($(field::write(&mut values, stringify!($key), self.$key);)+)?
                $($(field::write(&mut values, stringify!($required), Some(self.$required));)+)?
                $($(field::write(&mut values, stringify!($optional), self.$optional);)+)?
                $(for (name, value) in self.$others {
                    values.push((name, field::FieldValue::into_value(value)));
                })?
                values
            }

            fn from_values(values: &[(String, Value)]) -> Option<Self> {
                Some(Self {
                    $($($key: field::optional(values, stringify!($key)),)+)?
                    $($($required: field::required(values, stringify!($required))?,)+)?
                    $($($optional: field::optional(values, stringify!($optional)),)+)?
                    $($others: field::others(values, Self::KIND.fields),)?
                })
            }
        }
    };
}

pub(super) use {kind, kinds};
