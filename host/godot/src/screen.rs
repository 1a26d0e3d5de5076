//! The HUD, a player's own state and appearances, as a script sees them.

use crate::space::{Space, vector};
use crate::values::number;
use dotbsp_manifest::{Manifest, WeaponKind};
use dotbsp_world::component::{
    Appearance, CarriedWeapon, HudItem, Posture, Reading, ScoreRow, WornProp,
};
use dotbsp_world::replicate::OwnState;
use dotbsp_world::{Pose, Vec3};
use godot::prelude::*;

/// `now` is in seconds. `None` for a banner that has had its time.
pub fn hud_item(key: &str, item: &HudItem, now: f64, space: &Space) -> Option<VarDictionary> {
    let mut values = match item {
        HudItem::Identity(it) => vdict! {
            "kind" => "identity",
            "text" => it.text.as_str(),
            "color" => colour(it.colour),
        },
        HudItem::Objective(text) => vdict! { "kind" => "objective", "text" => text.as_str() },
        HudItem::Prompt(text) => vdict! { "kind" => "prompt", "text" => text.as_str() },
        HudItem::Clock(it) => {
            let (runs, seconds) = match it.reading {
                Reading::Until(end) => ("down", end - now),
                Reading::Since(start) => ("up", now - start),
                Reading::Stopped(seconds) => ("no", seconds.into()),
                _ => return None,
            };
            vdict! {
                "kind" => "clock",
                "label" => it.label.as_str(),
                "runs" => runs,
                "seconds" => seconds.max(0.0),
            }
        }
        HudItem::Counter(it) => vdict! {
            "kind" => "counter",
            "label" => it.label.as_str(),
            "value" => it.value,
            "total" => &or_null(it.total),
        },
        HudItem::Banner(it) if it.until.is_none_or(|until| until >= now) => vdict! {
            "kind" => "banner",
            "title" => it.title.as_str(),
            "detail" => it.detail.as_str(),
            "color" => colour(it.colour),
        },
        HudItem::Scoreboard(it) => vdict! {
            "kind" => "scoreboard",
            "title" => it.title.as_str(),
            "columns" => &texts(&it.columns),
            "rows" => &Array::from_iter(it.rows.iter().map(score_row)),
            "open" => it.is_open,
        },
        HudItem::Marker(it) => vdict! {
            "kind" => "marker",
            "label" => it.label.as_str(),
            "color" => colour(it.colour),
            "entity" => number(it.entity),
            "position" => match it.entity {
                Some(_) => space.vector(it.place),
                None => space.point(it.place),
            },
        },
        _ => return None,
    };
    values.set("key", key);
    Some(values)
}

pub fn own_state(own: &OwnState, manifest: &Manifest) -> VarDictionary {
    let menu = own.menu.as_ref().map(|menu| {
        vdict! {
            "key" => menu.key.as_str(),
            "title" => menu.title.as_str(),
            "choices" => &texts(&menu.choices),
        }
    });
    let carried = |carried: &CarriedWeapon| {
        let mut values = weapon(&carried.name, manifest);
        values.set("loaded", &or_null(carried.loaded));
        values.set("reserve", &or_null(carried.reserve));
        values
    };
    vdict! {
        "blind" => own.blind.is_some(),
        "why_blind" => own.blind.as_deref().unwrap_or_default(),
        "frozen" => own.is_frozen,
        "flies" => own.flies,
        "watching" => number(own.watching),
        "prompt" => own.prompt.as_deref().unwrap_or_default(),
        "menu" => &menu.unwrap_or_default(),
        "weapons" => &Array::from_iter(own.loadout.weapons.iter().map(carried)),
        "held" => own.loadout.held as i64,
        "reloading" => own.loadout.is_reloading,
    }
}

pub fn weapon(name: &str, manifest: &Manifest) -> VarDictionary {
    let row = manifest.weapons.iter().find(|row| row.name == name);
    vdict! {
        "name" => name,
        "title" => row.map_or(name, |row| &row.title),
        "model" => row.and_then(|row| row.model.as_deref()).unwrap_or_default(),
        "melee" => row.is_some_and(|row| row.kind == WeaponKind::Melee),
    }
}

pub fn appearance(appearance: &Appearance, manifest: &Manifest, space: &Space) -> VarDictionary {
    match appearance {
        Appearance::Character(it) => vdict! {
            "kind" => "character",
            "color" => colour(it.colour),
            "posture" => match it.posture {
                Posture::Hunched => "hunched",
                Posture::Lying => "lying",
                _ => "upright",
            },
        },
        Appearance::Prop(it) => worn_prop(it, manifest, space),
        _ => vdict! { "kind" => "unseen" },
    }
}

/// `offset` puts the middle of the model's underside at the feet.
fn worn_prop(prop: &WornProp, manifest: &Manifest, space: &Space) -> VarDictionary {
    let model = manifest.models.iter().find(|it| it.path == prop.model);
    let underside = model.map_or(Vec3::ZERO, |it| it.bounds.centre().with_z(it.bounds.0.z));
    let facing = |yaw: f32| space.facing(&Pose::new(Vec3::ZERO, Vec3::Y * yaw)).basis;
    vdict! {
        "kind" => "prop",
        "model" => prop.model.as_str(),
        "scale" => vector(Vec3::new(prop.scale.x, prop.scale.z, prop.scale.y)),
        "offset" => Space::local(space.metres_per_unit).vector(-underside * prop.scale),
        "color" => colour(prop.colour),
        "skin" => prop.skin,
        "basis" => &or_null(prop.yaw.map(facing)),
    }
}

fn score_row(row: &ScoreRow) -> VarDictionary {
    vdict! { "cells" => &texts(&row.cells), "color" => colour(row.colour) }
}

fn texts(all: &[String]) -> PackedStringArray {
    all.iter().map(GString::from).collect()
}

fn colour([red, green, blue]: [u8; 3]) -> Color {
    Color::from_rgba8(red, green, blue, 255)
}

fn or_null(value: Option<impl ToGodot>) -> Variant {
    value.map_or(Variant::nil(), |value| value.to_variant())
}
