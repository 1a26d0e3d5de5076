//! The source map with its rules applied: what each entity is, and where each
//! brush model stands.

use crate::originals::Originals;
use crate::records::Records;
use crate::skybox::Skybox;
use dotbsp_formats::bsp::{Bsp, Face};
use dotbsp_formats::entities::Entity;
use dotbsp_manifest::Treatment;
use dotbsp_manifest::space::{self, Bounds};
use dotbsp_rules::Rules;
use dotbsp_rules::pack::Packs;
use dotbsp_rules::rows::ClassRow;
use glam::{Affine3A, Vec3};
use std::collections::BTreeMap;

/// Far outside any map, and small enough that no scale overflows.
pub(crate) const FAR: f32 = 1e7;

pub(crate) struct Map<'a> {
    pub bsp: &'a Bsp<'a>,
    pub rules: Rules<'a>,
    pub records: Records<'a>,
    pub originals: Originals<'a>,
    pub packs: &'a Packs,
    pub metres_per_unit: f32,
    pub solid_props: bool,
    /// The entity text as it was parsed, in the same order as `entities`.
    pub parsed_entities: &'a [Entity<'a>],
    pub entities: Vec<MapEntity<'a>>,
    /// The world comes first.
    pub placements: Vec<Placement>,
    pub skybox: Option<Skybox>,
}

/// An entity of the source, with its row of the class table and its place in the world.
pub(crate) struct MapEntity<'a> {
    pub index: u32,
    pub keys: &'a Entity<'a>,
    pub row: Option<&'a ClassRow>,
    pub treatment: Treatment,
    pub origin: Vec3,
    pub angles: Vec3,
    pub brush_model: Option<usize>,
    pub in_skybox: bool,
}

/// One appearance of a brush model. Two entities may share a model.
pub(crate) struct Placement {
    pub model: usize,
    /// `None` for the world, and for a model that no entity names.
    pub entity: Option<u32>,
    pub treatment: Treatment,
    pub pose: Affine3A,
    pub in_skybox: bool,
}

impl<'a> Map<'a> {
    pub fn new(
        bsp: &'a Bsp<'a>,
        parsed_entities: &'a [Entity<'a>],
        job: &crate::Job<'a>,
        rules: Rules<'a>,
    ) -> Self {
        let mut entities: Vec<_> = (0..)
            .zip(parsed_entities)
            .map(|(index, keys)| MapEntity::new(index, keys, bsp.models().len(), rules))
            .collect();
        let skybox = Skybox::find(bsp, &entities);
        if let Some(skybox) = &skybox {
            for entity in entities.iter_mut().skip(1) {
                entity.in_skybox = match entity.bounds(bsp) {
                    Some(bounds) => skybox.holds(bounds),
                    None => {
                        entity.keys.get("origin").is_some()
                            && skybox.holds_point(bsp, entity.origin)
                    }
                };
            }
        }
        Self {
            bsp,
            rules,
            records: Records::new(bsp.pak(), job.base_game),
            originals: Originals::new(job, bsp.pak()),
            packs: &job.game.packs,
            metres_per_unit: job.game.metres_per_unit,
            solid_props: job.game.solid_props,
            placements: placements(bsp, &entities),
            parsed_entities,
            entities,
            skybox,
        }
    }

    pub fn entities_of(&self, treatment: Treatment) -> impl Iterator<Item = &MapEntity<'a>> {
        self.entities
            .iter()
            .filter(move |entity| entity.treatment == treatment)
    }

    /// For each brush entity that the window of an area portal fades in with distance: its opacity from near by.
    pub fn portal_windows(&self) -> BTreeMap<u32, f32> {
        let mut by_name = BTreeMap::new();
        for keys in self.parsed_entities {
            if keys.class().eq_ignore_ascii_case("func_areaportalwindow")
                && let Some(target) = keys.filled("target")
            {
                let limit = keys.float("TranslucencyLimit").unwrap_or(0.0);
                by_name.insert(target.to_lowercase(), limit.clamp(0.0, 1.0));
            }
        }
        let brushes = self.entities.iter().filter(|it| it.brush_model.is_some());
        let windows =
            brushes.filter_map(|it| Some((it.index, *by_name.get(&it.name()?.to_lowercase())?)));
        windows.collect()
    }

    pub fn face_in_skybox(&self, placement: &Placement, face: &Face) -> bool {
        match &self.skybox {
            Some(skybox) if placement.model == 0 => skybox.holds_face(face),
            _ => placement.in_skybox,
        }
    }

    pub fn point_in_skybox(&self, point: Vec3) -> bool {
        self.skybox
            .as_ref()
            .is_some_and(|skybox| skybox.holds_point(self.bsp, point))
    }
}

impl<'a> MapEntity<'a> {
    pub fn new(index: u32, keys: &'a Entity<'a>, models: usize, rules: Rules<'a>) -> Self {
        let row = rules.class(keys.class()).map(|rule| &rule.row);
        let is_world = keys.class().eq_ignore_ascii_case("worldspawn");
        let is_upright = is_world || row.is_some_and(|row| row.upright);
        let origin = keys.origin().clamp(Vec3::splat(-FAR), Vec3::splat(FAR));
        let angles = keys.angles();
        Self {
            index,
            keys,
            row,
            treatment: row.map(|row| row.treatment).unwrap_or_default(),
            origin: if is_world { Vec3::ZERO } else { origin },
            angles: if is_upright { Vec3::ZERO } else { angles },
            brush_model: keys
                .brush_model()
                .filter(|model| (1..models).contains(model)),
            in_skybox: false,
        }
    }

    pub fn name(&self) -> Option<&'a str> {
        self.keys.filled("targetname")
    }

    pub fn pose(&self) -> Affine3A {
        space::pose(self.origin, self.angles)
    }

    /// The box around its brushes, in the world. `None` if it has no brush model.
    pub fn bounds(&self, bsp: &Bsp) -> Option<Bounds> {
        Some(model_bounds(bsp, self.brush_model?).moved(self.pose()))
    }
}

impl Placement {
    /// Whether the class's brushes are ever drawn.
    pub fn is_drawn(&self) -> bool {
        use Treatment::*;
        matches!(
            self.treatment,
            Generic | Solid | Breakable | Illusion | Ladder | Water | Prop | PhysicsProp
        )
    }
}

pub(crate) fn model_bounds(bsp: &Bsp, model: usize) -> Bounds {
    let model = &bsp.models()[model];
    // `max` and `min` also turn a NaN into a number.
    let clamp = |corner: Vec3| corner.map(|part| part.max(-FAR)).map(|part| part.min(FAR));
    Bounds(clamp(model.mins), clamp(model.maxs))
}

fn placements(bsp: &Bsp, entities: &[MapEntity]) -> Vec<Placement> {
    let unowned = |model, treatment| Placement {
        model,
        entity: None,
        treatment,
        pose: Affine3A::IDENTITY,
        in_skybox: false,
    };
    let mut placements = vec![unowned(0, Treatment::Solid)];
    let mut is_named = vec![false; bsp.models().len()];
    for entity in entities {
        if let Some(model) = entity.brush_model {
            is_named[model] = true;
            placements.push(Placement {
                model,
                entity: Some(entity.index),
                treatment: entity.treatment,
                pose: entity.pose(),
                in_skybox: entity.in_skybox,
            });
        }
    }
    // The engine never shows a model without an entity. It is kept, hidden and not solid.
    let orphans = (1..is_named.len()).filter(|&model| !is_named[model]);
    placements.extend(orphans.map(|model| unowned(model, Treatment::Illusion)));
    placements
}
