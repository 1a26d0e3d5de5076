//! How a component hands a call to the one that it wraps.

use super::{Contact, Damage, Hook, Motion, Progress, Roles, Value, World};

/// The component that [`Component::WRAPS`](super::Component::WRAPS) names. Each method
/// calls its namesake there, with the context's roles. Where nothing is wrapped, each does nothing.
pub struct Wrapped<'a> {
    pub(super) world: &'a mut dyn World,
    pub(super) roles: Roles,
}

#[expect(missing_docs, reason = "each mirrors a method of `Component`")]
impl Wrapped<'_> {
    /// Says whether it has that input, and could convert the value.
    pub fn input(self, name: &str, value: Value) -> bool {
        self.run(Hook::Input(name, value)) == Some(true)
    }

    pub fn activate(self) {
        self.run(Hook::Activate);
    }

    pub fn think(self) {
        self.run(Hook::Think);
    }

    pub fn key_changed(self, key: &str) {
        self.run(Hook::KeyChanged(key));
    }

    pub fn player_spawned(self) {
        self.run(Hook::PlayerSpawned);
    }

    pub fn touched(self, contact: Contact) {
        self.run(Hook::Touched(contact));
    }

    pub fn moved(self, progress: Progress) {
        self.run(Hook::Moved(progress));
    }

    pub fn damaged(self, damage: &Damage) {
        self.run(Hook::Damaged(*damage));
    }

    pub fn pushed(self, motion: Motion) {
        self.run(Hook::Pushed(motion));
    }

    pub fn removed(self) {
        self.run(Hook::Removed);
    }

    pub fn passes(self, damage: Option<i32>) -> Option<bool> {
        self.run(Hook::Passes(damage))
    }

    fn run(self, hook: Hook) -> Option<bool> {
        self.world.run_wrapped(self.roles, hook)
    }
}
