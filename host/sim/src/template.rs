//! Templates: groups of the map's entities that are built again on request,
//! with fresh names where they refer to each other.

use crate::World;
use crate::budget::ENTITIES;
use dotbsp_plugin::component::{EntityId, Pose, World as _};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Template {
    /// Each member's place in the map, and its pose relative to the template.
    members: Vec<(u32, Pose)>,
    /// The members' names that the group itself refers to, in lower case.
    fixed_up: BTreeSet<String>,
    /// The entities that the members were read from, until they have been removed.
    originals: Vec<EntityId>,
}

impl World {
    pub(crate) fn capture(
        &mut self,
        id: EntityId,
        members: &[EntityId],
        keep_originals: bool,
        fix_up_names: bool,
    ) {
        let Some((source, at)) = self
            .entity(id)
            .and_then(|template| Some((template.source?, template.pose)))
        else {
            return;
        };
        let mut seen = BTreeSet::from([id]);
        let originals: Vec<_> = members
            .iter()
            .copied()
            .filter(|&member| seen.insert(member))
            .collect();
        let placed = originals.iter().filter_map(|&member| {
            self.entity(member)
                .and_then(|member| Some((member.source?, member.pose.relative_to(&at))))
        });
        let members: Vec<_> = placed.collect();

        let sources = || {
            members
                .iter()
                .filter_map(|&(index, _)| self.blueprint.entities.get(index as usize))
        };
        let names: BTreeSet<String> = sources()
            .filter_map(|member| Some(member.targetname.as_ref()?.to_ascii_lowercase()))
            .collect();
        let mentioned = sources().flat_map(|member| {
            let keys = member
                .keys
                .iter()
                .filter(|(key, _)| !is_name_key(key))
                .map(|(_, value)| reference(value));
            keys.chain(member.links.iter().map(|link| link.target.as_str()))
        });
        let fixed_up = mentioned
            .map(str::to_ascii_lowercase)
            .filter(|name| fix_up_names && names.contains(name))
            .collect();
        // A member of a class that outlives rounds is not created again, so the first round's group stands.
        let first = self
            .state
            .templates
            .get(&source)
            .map(|first| (first.members.clone(), first.fixed_up.clone()));
        let (members, fixed_up) = first.unwrap_or((members, fixed_up));
        let originals = if keep_originals {
            Vec::new()
        } else {
            originals
        };
        Arc::make_mut(&mut self.state.templates).insert(
            source,
            Template {
                members,
                fixed_up,
                originals,
            },
        );
    }

    /// Members never spawn where the map put them. They go only now, as two templates may share one.
    pub(crate) fn remove_template_originals(&mut self, ids: &mut Vec<EntityId>) {
        let originals: Vec<_> = Arc::make_mut(&mut self.state.templates)
            .values_mut()
            .flat_map(|template| std::mem::take(&mut template.originals))
            .collect();
        originals
            .into_iter()
            .filter(|original| ids.binary_search(original).is_ok())
            .for_each(|original| self.free(original));
        ids.retain(|&id| self.entity(id).is_some());
    }

    pub(crate) fn build(&mut self, id: EntityId, at: Pose) -> Option<Vec<EntityId>> {
        let template = self
            .state
            .templates
            .get(&self.entity(id)?.source?)
            .filter(|template| !template.members.is_empty())?
            .clone();
        self.make_room(template.members.len(), |world| {
            format!("runaway template {}", world.label(id))
        })?;
        self.state.spawns = (self.state.spawns + 1) % 10_000;
        let suffix = format!("&{:04}", self.state.spawns);
        let fix_up = |text: &mut String| {
            let name = reference(text);
            if template.fixed_up.contains(&name.to_ascii_lowercase()) {
                text.insert_str(name.len(), &suffix);
            }
        };

        let blueprint = self.blueprint.clone();
        let members = template.members.iter().filter_map(|&(index, offset)| {
            let mut member = blueprint.entities.get(index as usize)?.clone();
            member.keys.iter_mut().for_each(|(_, value)| fix_up(value));
            member
                .links
                .iter_mut()
                .for_each(|link| fix_up(&mut link.target));
            Some((index, member, at.place(&offset)))
        });
        let members: Vec<_> = members.collect();
        let members = self.create(&Vec::from_iter(
            members
                .iter()
                .map(|(index, member, pose)| (*index, member, *pose)),
        ));
        self.start(&members);
        Some(members)
    }

    pub(crate) fn build_copy(&mut self, number: usize, at: Pose) -> Option<EntityId> {
        let mut copy = self.blueprint.entities.get(number)?.clone();
        self.make_room(1, |_| format!("runaway copies of {}", copy.classname))?;
        copy.links.clear();
        copy.keys
            .retain(|(key, _)| !is_name_key(key) && !key.eq_ignore_ascii_case("parentname"));
        let made = self.create(&[(
            number as u32,
            &copy,
            at.with_origin(crate::bodies::tame(at.origin)),
        )]);
        self.start(&made);
        made.first().copied()
    }

    fn make_room(&mut self, count: usize, what: impl FnOnce(&Self) -> String) -> Option<()> {
        let has_room =
            self.state.entities.len() + count <= self.blueprint.entities.len() + ENTITIES;
        if !has_room {
            self.refuse(
                &what(self),
                &format!("there may be {ENTITIES} entities beyond the map's own"),
            );
        }
        has_room.then_some(())
    }
}

/// What a value could refer to: all of it up to the first separator. A link's parameter is never rewritten.
fn reference(value: &str) -> &str {
    dotbsp_keys::link_fields(value).next().unwrap_or_default()
}

fn is_name_key(key: &str) -> bool {
    dotbsp_keys::key_name(key).eq_ignore_ascii_case("targetname")
}
