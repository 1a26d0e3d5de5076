//! The four callables: the only way out to an engine.
//!
//! Each runs on the thread of the call that caused it, and its argument is valid until it returns.
//! It may call any function on its world but advance, save, restore and free. It must return: no
//! exception or longjmp may leave it. If it is null or returns 0, dotbsp does the usual thing.
//! Where a plugin has the callables, these get what it passes on.

use crate::calls::{DotbspDamage, DotbspMotion};
use crate::geometry::DotbspVec3;
use crate::handles::Handle;
use crate::ids::{DotbspEntity, DotbspWorld, id_or_zero};
use crate::json;
use crate::pointers::c_text;
use crate::session::lend;
use crate::sized::{SizedStruct, sized_struct};
use dotbsp_world::{Callables, Damage, Effect, EntityId, Event, Motion, Space, World, plain};
use std::ffi::{c_char, c_void};

/// Something to draw or play. docs/effects-and-events.md lists the kinds and their fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspEffect {
    pub size: u32,
    /// Whether it starts or stops. One that ends by itself never stops.
    pub is_on: u32,
    pub kind: *const c_char,
    /// Its fields, as a JSON object.
    pub data: *const c_char,
    /// What it moves with, or what has caused it.
    pub entity: DotbspEntity,
    /// Where it is now.
    pub origin: DotbspVec3,
    /// It stays at `origin`, as a tracer does, and does not move with `entity`.
    pub has_own_place: u32,
}

sized_struct!(DotbspEffect, first ended with has_own_place: u32);

/// Something to show or decide, such as chat or a death.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspEvent {
    pub size: u32,
    /// Always 0.
    pub reserved: u32,
    pub kind: *const c_char,
    /// Its fields, as a JSON object.
    pub data: *const c_char,
    /// Whom it is for or about, or 0.
    pub player: DotbspEntity,
}

sized_struct!(DotbspEvent, first ended with player: DotbspEntity);

/// The usual thing: the player loses the health, unless another player has hurt them.
pub type DotbspDamageCallable = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        world: *mut DotbspWorld,
        damage: *const DotbspDamage,
    ) -> u32,
>;

/// The usual thing: `dotbsp_world_apply_motion`. For a body of your own, move it and return 0, so
/// that the world knows of a teleport too.
pub type DotbspMoveBodyCallable = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        world: *mut DotbspWorld,
        motion: *const DotbspMotion,
    ) -> u32,
>;

/// It gets every effect, whomever it is for. A replica has those of one player.
pub type DotbspEffectCallable = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        world: *mut DotbspWorld,
        effect: *const DotbspEffect,
    ),
>;

/// The usual thing: an event that changes the world, such as `health` or `command`, is carried out.
pub type DotbspEventCallable = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        world: *mut DotbspWorld,
        event: *const DotbspEvent,
    ) -> u32,
>;

/// The engine's functions, and the pointer that each is given.
#[derive(Clone, Copy, Default)]
pub(crate) struct Callbacks {
    pub user_data: *mut c_void,
    pub damage: DotbspDamageCallable,
    pub move_body: DotbspMoveBodyCallable,
    pub effect: DotbspEffectCallable,
    pub event: DotbspEventCallable,
}

// SAFETY: Rust never follows `user_data`. It goes back to C on the thread that C has called from.
unsafe impl Send for Callbacks {}

type Callback<T, R> = unsafe extern "C" fn(*mut c_void, *mut DotbspWorld, *const T) -> R;

impl Callbacks {
    /// For the world that has this handle.
    pub(crate) fn callables(self, handle: Handle) -> Callables {
        Callables {
            damage: Some(Box::new(move |world, damage| {
                self.on_damage(handle, world, &damage)
            })),
            move_body: Some(Box::new(move |world, (body, motion)| {
                self.on_move_body(handle, world, body, motion)
            })),
            effect: Some(Box::new(move |world, effect| {
                self.on_effect(handle, world, &effect)
            })),
            event: Some(Box::new(move |world, event| {
                self.on_event(handle, world, &event)
            })),
        }
    }

    fn on_damage(self, handle: Handle, world: &mut World, damage: &Damage) {
        if let Some(callback) = self.damage
            && self.call(callback, handle, world, &DotbspDamage::of(damage)) != 0
        {
            return;
        }
        plain::damage(world, damage);
    }

    fn on_move_body(self, handle: Handle, world: &mut World, body: EntityId, motion: Motion) {
        if let Some(callback) = self.move_body
            && let Some(argument) = DotbspMotion::of(body, motion)
            && self.call(callback, handle, world, &argument) != 0
        {
            return;
        }
        world.apply_motion(body, motion);
    }

    fn on_effect(self, handle: Handle, world: &mut World, effect: &Effect) {
        let Some(callback) = self.effect else {
            return;
        };
        let kind = c_text(&effect.kind);
        let data = json::text(&json::Fields::of_call(&effect.data));
        let entity_origin = world.pose(effect.entity).unwrap_or_default().origin;
        let argument = DotbspEffect {
            size: DotbspEffect::SIZE,
            is_on: effect.on.into(),
            kind: kind.as_ptr(),
            data: data.as_ptr(),
            entity: effect.entity.0,
            origin: effect.place().unwrap_or(entity_origin).into(),
            has_own_place: effect.place().is_some().into(),
        };
        self.call(callback, handle, world, &argument);
    }

    fn on_event(self, handle: Handle, world: &mut World, event: &Event) {
        if let Some(callback) = self.event {
            let kind = c_text(&event.kind);
            let data = json::text(&json::Fields::of_call(&event.data));
            let argument = DotbspEvent {
                size: DotbspEvent::SIZE,
                reserved: 0,
                kind: kind.as_ptr(),
                data: data.as_ptr(),
                player: id_or_zero(event.player),
            };
            if self.call(callback, handle, world, &argument) != 0 {
                return;
            }
        }
        plain::event(world, event);
    }

    fn call<T, R>(
        self,
        callback: Callback<T, R>,
        handle: Handle,
        world: &mut World,
        argument: &T,
    ) -> R {
        // SAFETY: the engine gave this function for this argument, which outlives the call.
        lend(handle, world, || unsafe {
            callback(self.user_data, handle.to_pointer(), argument)
        })
    }
}
