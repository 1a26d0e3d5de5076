//! The links of entity text that comes without its geometry, counted as those of a converted map are.

use super::links::{self, Logic};
use super::{Missing, Runtime};
use crate::entities::without_geometry;
use crate::map::MapEntity;
use dotbsp_formats::entities::Entity;
use dotbsp_manifest::Treatment;
use dotbsp_manifest::coverage::{Kind, Links};
use dotbsp_rules::game::Game;
use dotbsp_rules::{Rules, Tables};

pub struct LinkCount {
    pub links: Links,
    /// Each missing `class.input` and `class.output`, with the links that it costs and the reason.
    pub missing: Vec<(Kind, String, u64, Option<String>)>,
}

/// `version` is that of the map's file. Without one, the map may be of any game.
pub fn count_links(
    parsed: &[Entity],
    version: Option<u32>,
    game: &Game,
    runtime: &Runtime,
) -> LinkCount {
    let of_the_map = Tables::default();
    let rules = Rules::new(&game.tables, &of_the_map);
    let entities = (0..).zip(parsed);
    let entities =
        Vec::from_iter(entities.map(|(index, keys)| MapEntity::new(index, keys, 0, rules)));
    let logic = Logic {
        parsed,
        entities: &entities,
        described: &Vec::from_iter(entities.iter().map(|it| without_geometry(it, rules))),
        is_drawn: entities.iter().map(would_be_drawn).collect(),
        allowed_cvars: &game.allow_cvars,
        is_in_the_catalogue: version.is_some_and(super::is_in_the_catalogue),
    };
    let mut missing = Missing::default();
    let links = links::count(&logic, runtime, &mut missing).links;
    let lists = [Kind::Inputs, Kind::Outputs].into_iter().flat_map(|kind| {
        let names = missing.0.remove(&kind).unwrap_or_default().into_iter();
        names.map(move |(name, entry)| (kind, name, entry.cost, entry.reason))
    });
    LinkCount {
        links,
        missing: lists.collect(),
    }
}

/// Text does not tell whether brushes have a visible face, so they are taken to have one.
fn would_be_drawn(entity: &MapEntity) -> bool {
    use Treatment::*;
    let has_a_model = entity.keys.filled("model").is_some();
    let shows_its_model = matches!(
        entity.treatment,
        Generic | Solid | Breakable | Illusion | Ladder | Water | Prop | PhysicsProp | Pickup
    );
    (has_a_model && shows_its_model) || entity.row.is_some_and(|row| row.model.is_some())
}
