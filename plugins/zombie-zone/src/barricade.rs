//! Barricades wrap the built-in breakable and prop. Zombies wear one down with their claws, even
//! one that the map made unbreakable, and humans mend it with the use key.

use crate::{CLAW_REACH, HUMANS, ZOMBIES};
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Barricade<false>, Barricade<true>);

/// Anything longer is part of the building.
const LONGEST: f32 = 256.0;
const STRENGTH_PER_UNIT: f32 = 4.0;
const STRENGTH_PER_REPAIR: i32 = 25;
/// The key that keeps a barricade's own colour, while damage tints it.
const OWN_COLOUR: &str = "barricade_colour";

#[derive(Serialize, Deserialize)]
struct Barricade<const IS_PROP: bool> {
    /// `None` if it is no barricade.
    strength: Option<Strength>,
}

#[derive(Serialize, Deserialize)]
struct Strength {
    left: i32,
    max: i32,
}

impl<const IS_PROP: bool> Component for Barricade<IS_PROP> {
    const NAME: &str = if IS_PROP { "prop" } else { "breakable" };
    const WRAPS: Option<&str> = Some(Self::NAME);
    const INPUTS: &[Input<Self>] = &[Input::any("Use", Self::mend)];

    fn spawn(cx: &mut Context) -> Self {
        let Some(shape) = cx.world.physical_shape(cx.me) else {
            return Self { strength: None };
        };
        let size = shape.bounds[1] - shape.bounds[0];
        let is_barricade =
            size.max_element() <= LONGEST && cx.world.role(cx.me) == Some("barricade");
        if !is_barricade {
            return Self { strength: None };
        }
        cx.world.set_usable(cx.me, true);
        let max = (size.length() * STRENGTH_PER_UNIT) as i32;
        let strength = Strength { left: max, max };
        strength.show_prompts(cx);
        Self {
            strength: Some(strength),
        }
    }

    /// A zombie has no gun, so it hurts nothing from afar.
    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        let zombie = cx.player().filter(|&player| ZOMBIES.has(cx.world, player));
        let Some(zombie) = zombie else {
            return cx.wrapped().damaged(damage);
        };
        if cx.world.gap(zombie, cx.me) > CLAW_REACH {
            return;
        }
        if let Some(strength) = &mut self.strength
            && strength.left > 0
        {
            strength.left -= damage.amount.clamp(0.0, strength.left as f32) as i32;
            strength.show(cx);
            if strength.left == 0 {
                cx.event(Event::of(None, events::BarricadeBroken::new(zombie)));
                let name = cx.world.player_name(zombie);
                cx.world.feed(HUMANS, format!("{name} broke a barricade"));
                cx.wrapped().input("Break", Value::None);
                cx.world.kill(cx.me);
            }
        } else {
            cx.wrapped().damaged(damage);
        }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        match &self.strength {
            Some(strength) => vec![("strength", strength.left.into())],
            None => Vec::new(),
        }
    }
}

impl<const IS_PROP: bool> Barricade<IS_PROP> {
    fn mend(&mut self, cx: &mut Context, value: &Value) {
        if let Some(strength) = &mut self.strength
            && let Some(player) = cx.player()
            && HUMANS.has(cx.world, player)
            && strength.left < strength.max
        {
            strength.left = (strength.left + STRENGTH_PER_REPAIR).min(strength.max);
            strength.show(cx);
        }
        cx.wrapped().input("Use", value.clone());
    }
}

impl Strength {
    /// It reddens and darkens as it is worn down.
    fn show(&self, cx: &mut Context) {
        self.show_prompts(cx);
        if cx.world.key(cx.me, OWN_COLOUR).is_empty() {
            let [red, green, blue, _] = cx.world.colour(cx.me);
            let own = format!("{red} {green} {blue}");
            cx.world.set_key(cx.me, OWN_COLOUR, &own);
        }
        let own = Value::from(cx.world.key(cx.me, OWN_COLOUR)).as_colour();
        let [red, green, blue, _] = own.unwrap_or_default();
        let fade = |part: u8, least: f32| {
            (f32::from(part) * (least + (1.0 - least) * self.share())).round() as u8
        };
        let tint = format!(
            "{} {} {}",
            fade(red, 0.8),
            fade(green, 0.2),
            fade(blue, 0.2)
        );
        cx.world.set_key(cx.me, "rendercolor", &tint);
    }

    fn show_prompts(&self, cx: &mut Context) {
        let state = format!("Barricade: {:.0}% strong", (self.share() * 100.0).ceil());
        let to_humans = if self.left < self.max {
            format!("{state}. Press E to mend it")
        } else {
            state.clone()
        };
        cx.world.set_prompt(cx.me, HUMANS.into(), Some(&to_humans));
        let to_zombies = format!("{state}. Click to claw it");
        cx.world
            .set_prompt(cx.me, ZOMBIES.into(), Some(&to_zombies));
    }

    fn share(&self) -> f32 {
        self.left as f32 / self.max.max(1) as f32
    }
}
