//! The graph of regions from which plugins infer roles.
//!
//! The map's own leaves will not do: they are not split by detail brushes, clips or entities, and
//! those are what part a course from the activator's corridor. So the collision is cut into
//! columns, a tile at a time, and like parts of neighbouring columns are joined into rectangles.

mod columns;
mod lifts;
mod obstacles;
mod tiles;

use dotbsp_manifest::{Entity, Manifest};
use dotbsp_plugin::regions::{RegionKind, Regions};

/// The width of a column.
const CELL: f32 = 16.0;
/// How much wider than it is each obstacle counts. A gap of 24 units is then always shut, and
/// one of 40 always open; a player needs 32.
const MARGIN: f32 = 12.0;
const CROUCHED_HEIGHT: f32 = 36.0;
const STEP: f32 = 18.0;

pub fn of_map(manifest: &Manifest) -> Regions {
    let obstacles = obstacles::gather(manifest);
    let mut graph = tiles::join(&obstacles);
    let lifts = lifts::gather(manifest, &obstacles);
    for region in &mut graph.regions {
        if !matches!(region.kind, RegionKind::Teleport | RegionKind::Hazard) {
            region.lift = lifts::in_region(&lifts, region);
        }
    }
    graph
}

/// A key's last value; empty if it is absent.
fn text<'a>(entity: &'a Entity, key: &str) -> &'a str {
    let mut pairs = entity.keys.iter();
    let pair = pairs.rfind(|(name, _)| name.eq_ignore_ascii_case(key));
    pair.map_or("", |(_, value)| value)
}

fn number(entity: &Entity, key: &str) -> f32 {
    dotbsp_formats::number::float(text(entity, key))
}

/// The first entity that its key `target` names.
fn target_of<'a>(manifest: &'a Manifest, entity: &Entity) -> Option<&'a Entity> {
    let target = text(entity, "target");
    let is_named = |name: &String| dotbsp_plugin::component::name_matches(target, name);
    let mut entities = manifest.entities.iter();
    entities.find(|other| other.targetname.as_ref().is_some_and(is_named))
}
