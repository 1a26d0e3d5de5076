//! The HUD, prompts and menus.

use super::put;
use crate::budget::HUD_ITEMS;
use crate::{Sim, games};
use dotbsp_plugin::component::{Audience, Buttons, EntityId, HudItem, Menu};
use dotbsp_plugin::game::HookCall;
use std::sync::Arc;

pub(crate) fn set_hud(sim: &mut Sim, audience: Audience, key: &str, item: Option<HudItem>) {
    let key = (key.to_owned(), audience);
    let hud = &sim.display.shown.hud;
    if item.is_some() && hud.len() >= HUD_ITEMS && !hud.contains_key(&key) {
        let why = format!("a game may show {HUD_ITEMS} at once");
        return sim.unhandled.add("runaway HUD items", &why);
    }
    put!(sim, hud, key, item.map(Arc::new));
}

pub(crate) fn set_prompt(sim: &mut Sim, id: EntityId, audience: Audience, text: Option<&str>) {
    if sim.entity(id).is_none() {
        return;
    }
    let known = sim.display.shown.prompts.get(&id);
    let mut prompts = known.cloned().unwrap_or_default();
    match text {
        Some(text) => prompts.insert(audience, text.to_owned()),
        None => prompts.remove(&audience),
    };
    put!(sim, prompts, id, (!prompts.is_empty()).then_some(prompts));
}

pub(crate) fn set_menu(sim: &mut Sim, player: EntityId, menu: Option<Menu>) {
    if let Some(menu) = &menu
        && menu.choices.len() > Buttons::MOST_CHOICES
    {
        let why = format!("a menu may have {} choices", Buttons::MOST_CHOICES);
        return sim.unhandled.add(&format!("menu {}", menu.key), &why);
    }
    if sim.bodies.is_player(player) {
        put!(sim, menus, player, menu);
    }
}

/// A choice that the open menu does not have changes nothing.
pub(crate) fn answer_menu(sim: &mut Sim, player: EntityId, choice: usize) {
    if let Some(menu) = sim.display.menu(player)
        && choice < menu.choices.len()
    {
        let key = menu.key.clone();
        put!(sim, menus, player, None);
        games::call_hook(sim, || HookCall::Chose(player, key, choice));
    }
}
