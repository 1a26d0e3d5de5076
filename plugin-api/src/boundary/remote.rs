//! The host's world, as a plugin holds it for the length of one call.

use super::game::Slot;
use super::message::{self, Buffer};
use super::services::{ServiceTable, TABLES};
use crate::component::{Hook, Internals, Roles};
use abi_stable::std_types::RVec;
use dotbsp_abi::level2::services::Services;
use dotbsp_abi::{Frame, Host, Object};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::Any;
use std::cell::RefCell;
use std::sync::OnceLock;

/// Each of the host's tables is asked for, and has its layout checked, when it is first needed.
static FOUND: [OnceLock<Option<&Services>>; TABLES.len()] = [const { OnceLock::new() }; _];

pub(super) struct Remote<'a> {
    /// With the buffer for its replies.
    host: RefCell<(Host<'a>, RVec<u8>)>,
    game: Option<&'a mut Object>,
    is_wrapper: bool,
    /// The replies that have been handed out by reference since the world last changed.
    kept: elsa::FrozenVec<Box<dyn Any>>,
}

impl<'a> Remote<'a> {
    #[inline]
    pub fn new(frame: Frame<'a>, is_wrapper: bool) -> Self {
        Self {
            host: RefCell::new((frame.host, RVec::new())),
            game: frame.game.into_option(),
            is_wrapper,
            kept: elsa::FrozenVec::new(),
        }
    }

    /// Calls a service. `None` if the host does not handle it, or its reply is not understood.
    pub fn ask<T: DeserializeOwned>(
        &self,
        table: ServiceTable,
        tag: u32,
        arguments: &impl Serialize,
    ) -> Option<T> {
        let (host, reply) = &mut *self.host.borrow_mut();
        let (id, _) = TABLES[table as usize];
        let services = (*FOUND[table as usize].get_or_init(|| host.query(id)?.check().ok()))?;
        let mut buffer = Buffer::new();
        message::write_tagged(&mut buffer, tag, arguments);
        reply.clear();
        if !(services.call)(host, buffer.as_slice().into(), reply) {
            return None;
        }
        message::decode(reply).ok()
    }

    /// As [`ask`](Self::ask), for a service that changes the world.
    pub fn act<T: DeserializeOwned>(
        &mut self,
        table: ServiceTable,
        tag: u32,
        arguments: &impl Serialize,
    ) -> Option<T> {
        self.kept.as_mut().clear();
        self.ask(table, tag, arguments)
    }

    /// Holds a reply until the world next changes, so that it can be handed out by reference.
    pub fn hold<T: 'static>(&self, reply: T) -> &T {
        let kept = self.kept.push_get(Box::new(reply));
        kept.downcast_ref().expect("it has just been put there")
    }
}

impl Internals for Remote<'_> {
    #[inline]
    fn run_wrapped(&mut self, roles: Roles, hook: Hook) -> Option<bool> {
        if !self.is_wrapper {
            return None;
        }
        self.act(ServiceTable::Wrapped, 0, &(roles, hook))?
    }

    fn game_slot(&mut self, _: usize) -> Option<&mut Slot> {
        self.game.as_mut()?.get_mut()
    }
}
