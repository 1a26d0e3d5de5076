//! Barricades wrap the built-in breakable and prop. Zombies wear one down with their claws, even
//! one that the map made unbreakable, and humans mend it with the use key.

use crate::{CLAWS, HUMANS, ZOMBIES};
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Barricade<false>, Barricade<true>);

/// Anything longer is part of the building.
const LONGEST: f32 = 256.0;
const STRENGTH_PER_UNIT: f32 = 4.0;
const MENDING: i32 = 25;

#[derive(Serialize, Deserialize)]
struct Barricade<const IS_PROP: bool> {
    /// What is left, and the most; `None` if it is no barricade.
    strength: Option<[i32; 2]>,
}

impl<const IS_PROP: bool> Component for Barricade<IS_PROP> {
    const NAME: &str = if IS_PROP { "prop" } else { "breakable" };
    const WRAPS: Option<&str> = Some(Self::NAME);
    const INPUTS: &[Input<Self>] = &[Input::any("Use", Self::mend)];

    fn spawn(cx: &mut Context) -> Self {
        let size = cx
            .world
            .physical_shape(cx.me)
            .map(|bulk| bulk.bounds[1] - bulk.bounds[0]);
        let size = size.filter(|size| {
            size.max_element() <= LONGEST && cx.world.role(cx.me) == Some("barricade")
        });
        if size.is_some() {
            cx.world.set_usable(cx.me, true);
        }
        Self {
            strength: size.map(|size| [(size.length() * STRENGTH_PER_UNIT) as i32; 2]),
        }
    }

    /// A zombie has no gun, so it hurts nothing from afar.
    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        let zombie = cx.player().filter(|&player| ZOMBIES.has(cx.world, player));
        match (zombie, &mut self.strength) {
            (Some(zombie), _) if cx.world.gap(zombie, cx.me) > CLAWS => {}
            (Some(zombie), Some([left, _])) if *left > 0 => {
                *left -= damage.amount.clamp(0.0, *left as f32) as i32;
                if *left == 0 {
                    cx.event(Event::new("barricade_broken", None).with("by", zombie));
                    cx.wrapped().input("Break", Value::None);
                    cx.world.kill(cx.me);
                }
            }
            _ => cx.wrapped().damaged(damage),
        }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        Vec::from_iter(self.strength.map(|[left, _]| ("strength", left.into())))
    }
}

impl<const IS_PROP: bool> Barricade<IS_PROP> {
    fn mend(&mut self, cx: &mut Context, value: &Value) {
        if let Some([left, most]) = self.strength.as_mut().filter(|_| {
            cx.player()
                .is_some_and(|player| HUMANS.has(cx.world, player))
        }) {
            *left = (*left + MENDING).min(*most);
        }
        cx.wrapped().input("Use", value.clone());
    }
}
