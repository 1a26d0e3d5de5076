//! A program has every service that a plugin has. The methods are made from the SDK's list of them.

#![expect(deprecated, reason = "`Space` requires two methods by their old names")]

use super::World as Facade;
use dotbsp_plugin::component::*;
use dotbsp_plugin::game::{GameInstance, Intent};
use dotbsp_plugin::map::{Link, Map};

macro_rules! forward_method {
    (ask $name:ident($($argument:ident: $kind:ty),*) -> $result:ty) => {
        fn $name(&self, $($argument: $kind),*) -> $result {
            self.sim.$name($($argument),*)
        }
    };
    (act $name:ident($($argument:ident: $kind:ty),*) -> $result:ty) => {
        fn $name(&mut self, $($argument: $kind),*) -> $result {
            self.sim.$name($($argument),*)
        }
    };
}

macro_rules! forward_to_sim {
    ($($owner:ident {$($table:ident $id:literal {$(
        $tag:literal $mode:ident $name:ident($($argument:ident: $kind:ty $(as $sent:ty)?),*)
            -> $result:ty $(as $owned:ty => $borrow:path)? $(, else $neutral:expr)?;
    )*})*})*) => {
        $(impl $owner for Facade {$($(
            forward_method!($mode $name($($argument: $kind),*) -> $result);
        )*)*})*
    };
}

dotbsp_plugin::with_service_list!(forward_to_sim);

impl Internals for Facade {
    fn game_slot(&mut self, slot: usize) -> Option<&mut Option<Box<dyn GameInstance>>> {
        self.sim.game_slot(slot)
    }

    fn fail(&mut self, why: &str) {
        self.sim.fail(why);
    }
}
