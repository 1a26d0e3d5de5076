//! The host's world, as a plugin holds it for the length of one call.

use super::game::Slot;
use super::{RUN_WRAPPED, read, with_encoded};
use crate::component::{Hook, Internals, Roles};
use abi_stable::std_types::RVec;
use dotbsp_abi::{Frame, Host, Object};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::Any;
use std::cell::RefCell;

pub(super) struct Remote<'a> {
    /// With the buffer for its replies.
    host: RefCell<(Host<'a>, RVec<u8>)>,
    game: Option<&'a mut Object>,
    is_wrapper: bool,
    /// The replies that have been handed out by reference since the world last changed.
    lent: elsa::FrozenVec<Box<dyn Any>>,
}

impl<'a> Remote<'a> {
    #[inline]
    pub fn new(frame: Frame<'a>, is_wrapper: bool) -> Self {
        Self {
            host: RefCell::new((frame.host, RVec::new())),
            game: frame.game.into_option(),
            is_wrapper,
            lent: elsa::FrozenVec::new(),
        }
    }

    pub fn ask<T: DeserializeOwned>(&self, service: u16, arguments: &impl Serialize) -> T {
        let (host, reply) = &mut *self.host.borrow_mut();
        reply.clear();
        let is_served = with_encoded(arguments, |arguments| host.serve(service, arguments, reply));
        assert!(is_served, "dotbsp failed in its service {service}");
        read(reply)
    }

    pub fn lend<T: DeserializeOwned + 'static>(
        &self,
        service: u16,
        arguments: &impl Serialize,
    ) -> &T {
        let kept = self
            .lent
            .push_get(Box::new(self.ask::<T>(service, arguments)));
        kept.downcast_ref().expect("it has just been put there")
    }

    pub fn act<T: DeserializeOwned>(&mut self, service: u16, arguments: &impl Serialize) -> T {
        self.lent.as_mut().clear();
        self.ask(service, arguments)
    }
}

impl Internals for Remote<'_> {
    fn run_wrapped(&mut self, roles: Roles, hook: Hook) -> Option<bool> {
        self.is_wrapper
            .then(|| self.act(RUN_WRAPPED, &(roles, hook)))?
    }

    fn game_slot(&mut self, _: usize) -> Option<&mut Slot> {
        self.game.as_mut()?.get_mut()
    }
}
