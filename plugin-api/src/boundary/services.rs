//! Both ends of the services in [`service_list`](super::service_list).

#![expect(deprecated, reason = "`Space` requires two methods by their old names")]

use super::message::{self, Buffer, NotUnderstood};
use super::remote::Remote;
use crate::component::*;
use crate::game::Intent;
use crate::map::{Link, Map};
use abi_stable::std_types::{ROption, RSlice, RStr, RVec};
use dotbsp_abi::level2::services::Services;
use dotbsp_abi::{Host, RawTable};
use serde::Serialize;

/// The host's `Host::query`.
pub extern "C" fn query_host(id: RStr<'_>) -> ROption<RawTable> {
    let found = TABLES.iter().find(|(known, _)| id == *known);
    found.map(|(_, table)| RawTable::new(table)).into()
}

/// Appends a service's result.
pub fn write_reply(result: &impl Serialize, reply: &mut RVec<u8>) {
    let mut buffer = Buffer::new();
    message::write(&mut buffer, result);
    reply.extend_from_copy_slice(&buffer);
}

/// A table's function. It hands the message to the closure that the host has lent for this call.
extern "C" fn call_table<const TABLE: u16>(
    host: &mut Host<'_>,
    message: RSlice<'_, u8>,
    reply: &mut RVec<u8>,
) -> bool {
    host.serve(TABLE, &message, reply)
}

/// An argument on the host's side, where a slice is read into a `Vec` and then lent.
macro_rules! argument {
    (type $own:ty) => {
        $own
    };
    (type $own:ty, $owned:ty) => {
        $owned
    };
    (value $name:ident) => {
        $name
    };
    (value $name:ident, $owned:ty) => {
        &$name
    };
}

macro_rules! neutral {
    () => {
        Default::default()
    };
    ($value:expr) => {
        $value
    };
}

/// A method on the plugin's side.
macro_rules! remote_method {
    (ask $table:ident $tag:literal $name:ident($($argument:ident: $kind:ty),*) -> $result:ty [] [$($neutral:expr)?]) => {
        fn $name(&self, $($argument: $kind),*) -> $result {
            self.ask(ServiceTable::$table, $tag, &($($argument,)*))
                .unwrap_or(neutral!($($neutral)?))
        }
    };
    (ask $table:ident $tag:literal $name:ident($($argument:ident: $kind:ty),*) -> $result:ty [$owned:ty, $borrow:path] []) => {
        fn $name(&self, $($argument: $kind),*) -> $result {
            let owned = self.ask::<$owned>(ServiceTable::$table, $tag, &($($argument,)*));
            $borrow(self.hold(owned.unwrap_or_default()))
        }
    };
    (act $table:ident $tag:literal $name:ident($($argument:ident: $kind:ty),*) -> $result:ty [] [$($neutral:expr)?]) => {
        fn $name(&mut self, $($argument: $kind),*) -> $result {
            self.act(ServiceTable::$table, $tag, &($($argument,)*))
                .unwrap_or(neutral!($($neutral)?))
        }
    };
}

macro_rules! both_ends {
    ($($owner:ident {$($table:ident $id:literal {$(
        $tag:literal $mode:ident $name:ident($($argument:ident: $kind:ty $(as $sent:ty)?),*)
            -> $result:ty $(as $owned:ty => $borrow:path)? $(, else $neutral:expr)?;
    )*})*})*) => {
        /// The host's tables. The numbers mean something only within one build; the ids are what lasts.
        #[derive(Clone, Copy)]
        #[repr(u16)]
        pub enum ServiceTable {
            /// Its one service calls a hook of the wrapped component. The loader serves it, as
            /// only that knows what is wrapped.
            Wrapped,
            $($($table,)*)*
        }

        /// Each id and its table, in the order of [`ServiceTable`].
        pub(super) const TABLES: &[(&str, Services)] = &[
            ("wrapped/1", Services { call: call_table::<{ ServiceTable::Wrapped as u16 }> }),
            $($(($id, Services { call: call_table::<{ ServiceTable::$table as u16 }> }),)*)*
        ];

        $(impl $owner for Remote<'_> {$($(
            remote_method!(
                $mode $table $tag $name($($argument: $kind),*) -> $result
                [$($owned, $borrow)?] [$($neutral)?]
            );
        )*)*})*

        /// The host's end: carries out a message that came through one of its tables.
        #[deny(unreachable_patterns, reason = "two services of a table have the same tag")]
        pub fn serve(
            world: &mut dyn World,
            table: u16,
            message: &[u8],
            reply: &mut RVec<u8>,
        ) -> Result<(), NotUnderstood> {
            let (tag, arguments) = message::split_tagged(message)?;
            $($(if table == ServiceTable::$table as u16 {
                match tag {
                    $($tag => {
                        let ($($argument,)*): ($(argument!(type $kind $(, $sent)?),)*) =
                            message::decode(arguments)?;
                        write_reply(&world.$name($(argument!(value $argument $(, $sent)?)),*), reply);
                    })*
                    _ => return Err(NotUnderstood),
                }
                return Ok(());
            })*)*
            Err(NotUnderstood)
        }
    };
}

crate::with_service_list!(both_ends);
