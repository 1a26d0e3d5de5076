//! Reads snapshots of version 1, which are `postcard`: fields by position, with no names.
//!
//! The structs in [`old`] are that version's, and are never edited. They are regrouped, given their
//! names, and read back as version 2, so that a field which has been added since gets its default.

#![expect(
    non_camel_case_types,
    reason = "`record!` names each field's type after the field"
)]

mod old;

use super::{Contents, SavedGame};
use dotbsp_plugin::SavedState;
use old::{Entity, State};
use serde::Serialize;

/// A value that is written as a struct with these fields.
macro_rules! record {
    ($($field:ident: $value:expr,)*) => {{
        #[derive(Serialize)]
        struct Record<$($field),*> {
            $($field: $field),*
        }
        Record { $($field: $value),* }
    }};
}

/// The map's fingerprint, the world, each entity's component state, and each plugin's name and game.
type Body = (u32, State, Vec<Option<Vec<u8>>>, Vec<(String, Vec<u8>)>);

/// `None` if the bytes are not such a snapshot. A component's state is left as the bytes that it was.
pub(super) fn migrate(body: &[u8]) -> Option<Contents> {
    let (map_fingerprint, state, components, games): Body = postcard::from_bytes(body).ok()?;
    let slots = state.slots.into_iter();
    let slots = slots.map(|slot| slot.map(|(id, entity)| (id, regroup(entity))));
    let components = components.iter();
    let components = components.map(|bytes| bytes.as_deref().map(SavedState::unversioned));
    let games = games.into_iter().map(|(plugin, bytes)| SavedGame {
        plugin,
        state: SavedState::unversioned(&bytes),
    });
    let named = record! {
        map_fingerprint: map_fingerprint,
        roles_fingerprint: None::<u32>,
        clock: record! {
            settings: state.settings,
            now: state.now,
            round: state.round,
            is_restart_due: state.is_restart_due,
        },
        entities: record! {
            slots: Vec::from_iter(slots),
            vacant: state.vacant,
            created: state.created,
            dying: state.dying,
        },
        unhandled: state.unhandled,
        logic: record! {
            queue: state.queue,
            thinks: state.thinks,
            globals: state.globals,
            templates: state.templates,
            template_serial: state.spawns,
            last_link: state.wires,
            delivered: state.delivered,
            logic_random: state.logic_random,
            ambient_random: state.ambient_random,
        },
        space: record! {
            moving: state.moving,
            ladders: state.ladders,
            leaving: state.leaving,
            has_volumes_for_all: state.has_volumes_for_all,
            has_solid_changed: state.may_be_stuck,
        },
        bodies: record! { profile: state.profile, players: state.players, },
        games: record! { facts: state.facts, events: state.events, kept_sites: Vec::<u32>::new(), },
        component_states: Vec::from_iter(components),
        game_states: Vec::from_iter(games),
    };
    rmp_serde::from_slice(&rmp_serde::to_vec_named(&named).ok()?).ok()
}

fn regroup(entity: Entity) -> impl Serialize {
    record! {
        enabled: entity.enabled,
        is_dying: entity.is_dying,
        logic: record! {
            links: entity.links,
            next_think: entity.next_think,
            shared_value: entity.published,
            watchers: entity.watchers,
            keys: entity.keys,
            bound: entity.bound,
        },
        id: entity.id,
        source: entity.source,
        class: entity.class,
        name: entity.name,
        pose: entity.pose,
        parent: entity.parent,
        colour: entity.colour,
        is_visible: entity.is_visible,
        frame: entity.frame,
        solidity: entity.solidity,
        is_usable: entity.is_usable,
        is_loose: entity.is_loose,
        run: entity.run,
        team: entity.team,
        received: entity.received,
        space: record! {
            children: entity.children,
            offset: entity.offset,
            angles: entity.angles,
            blocker: entity.blocker,
            touching: entity.touching,
        },
        body: entity.body,
        effects: entity.effects,
    }
}
