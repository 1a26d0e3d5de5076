//! Every kind of effect and event that dotbsp and its games raise, each declared once.
//!
//! An [`Effect`] or an [`Event`] travels as the name of its kind and a list of named values. The
//! types in [`effects`] and [`events`] write and read that form, so that a wrong kind or field
//! does not compile. The manual's reference and the types of the page and of Godot are generated
//! from the same declarations. A plugin may also raise kinds of its own, with [`Event::new`] and
//! [`Context::effect`].
//!
//! ```
//! use dotbsp_plugin::component::Event;
//! use dotbsp_plugin::kinds::events::{Finished, KnownEvent};
//!
//! let event = Event::of(None, Finished::new().time(12.5));
//! assert_eq!(event, Event::new("finished", None).with("time", 12.5));
//!
//! match event.known() {
//!     Some(KnownEvent::Finished(finished)) => assert_eq!(finished.time, Some(12.5)),
//!     _ => unreachable!(),
//! }
//! ```

mod declare;
pub mod effects;
pub mod events;
mod field;

pub use field::{Field, FieldType, MapText};

use crate::component::{Call, Context, Effect, EntityId, Event, Value};
use effects::KnownEffect;
use events::KnownEvent;

/// The declaration of one kind of effect or event.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Kind {
    /// As [`Effect::kind`] or [`Event::kind`] has it.
    pub name: &'static str,
    /// When it is raised, and what a client or a game should do with it.
    pub description: &'static str,
    /// In the order in which they are sent.
    pub fields: &'static [Field],
    /// What a value of any other name is, for a kind whose names come from the map.
    pub other_fields: Option<Field>,
}

/// The named values of one kind, as a type.
pub trait Data: Sized {
    /// Its declaration.
    const KIND: Kind;

    /// The form in which it travels.
    fn into_values(self) -> Vec<(String, Value)>;

    /// Values convert as a link's do, and those of other names are passed over. `None` if a
    /// required one is missing or does not convert; missing text reads as empty.
    fn from_values(values: &[(String, Value)]) -> Option<Self>;
}

/// One of the types in [`effects`].
pub trait EffectData: Data {}

/// One of the types in [`events`].
pub trait EventData: Data {}

impl Effect {
    /// An effect of a declared kind.
    pub fn of<D: EffectData>(entity: EntityId, on: bool, data: D) -> Self {
        Self {
            kind: D::KIND.name.to_owned(),
            entity,
            on,
            data: data.into_values(),
        }
    }

    /// Its values, if it is of this kind.
    pub fn read<D: EffectData>(&self) -> Option<D> {
        read(&self.kind, &self.data)
    }

    /// Its values, if it is of any declared kind.
    pub fn known(&self) -> Option<KnownEffect> {
        KnownEffect::read(&self.kind, &self.data)
    }
}

impl Event {
    /// An event of a declared kind, for one player or for everyone.
    pub fn of<D: EventData>(player: Option<EntityId>, data: D) -> Self {
        Self {
            kind: D::KIND.name.to_owned(),
            player,
            data: data.into_values(),
        }
    }

    /// Its values, if it is of this kind.
    pub fn read<D: EventData>(&self) -> Option<D> {
        read(&self.kind, &self.data)
    }

    /// Its values, if it is of any declared kind.
    pub fn known(&self) -> Option<KnownEvent> {
        KnownEvent::read(&self.kind, &self.data)
    }
}

impl Context<'_> {
    /// Raises an effect of a declared kind at this entity.
    pub fn raise_effect(&mut self, on: bool, data: impl EffectData) {
        self.world.call(Call::Effect(Effect::of(self.me, on, data)));
    }
}

fn read<D: Data>(kind: &str, values: &[(String, Value)]) -> Option<D> {
    if kind != D::KIND.name {
        return None;
    }
    D::from_values(values)
}

#[cfg(test)]
mod tests {
    use super::events::{Command, Died, Equip, Finished, Split};
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn no_name_is_declared_twice() {
        for kinds in [effects::ALL, events::ALL] {
            let names = BTreeSet::from_iter(kinds.iter().map(|kind| kind.name));
            assert_eq!(names.len(), kinds.len());
        }
    }

    #[test]
    fn nobody_is_sent_as_a_value_and_an_absent_option_is_left_out() {
        assert_eq!(
            Event::of(None, Died::new(None)),
            Event::new("died", None).with("killer", Value::None)
        );
        assert_eq!(Event::of(None, Finished::new()).data, []);
    }

    #[test]
    fn what_a_plugin_wrote_by_hand_converts() {
        let command = Event::new("command", None)
            .with("extra", true)
            .with("value", 0.123_456_79)
            .with("cvar", "sv_friction");
        let read = command.read::<Command>().unwrap();
        assert_eq!(read.cvar, "sv_friction");
        assert_eq!(read.value.as_float(), Some(0.123_456_79));
        assert_eq!(command.read::<Died>(), None);

        let split = Event::new("split", None).with("stage", "2");
        assert_eq!(split.known(), None);
        assert_eq!(split.with("time", 3).read(), Some(Split::new(2, 3.0)));
        assert_eq!(Event::new("a_plugins_own", None).known(), None);
    }

    #[test]
    fn names_that_come_from_the_map_keep_their_order() {
        let items = vec![("weapon_knife".to_owned(), 1), ("ammo".to_owned(), 3)];
        let event = Event::of(None, Equip::new(items.clone()));
        let by_hand = Event::new("equip", None).with("weapon_knife", 1);
        assert_eq!(event, by_hand.with("ammo", 3));
        assert_eq!(event.read::<Equip>().unwrap().items, items);
    }
}
