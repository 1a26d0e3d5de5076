//! `func_breakable_surf`: a sheet of glass or tile that breaks at the first hit, and then
//! loses its panes one by one.

use dotbsp_plugin::component::{Component, Contact, Context, Damage, Input, Solidity, Value, Vec3};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Sheet);

const PANE_SIZE: f32 = 12.0;
const MOST_PANES: f32 = 16.0;

#[derive(Default, Serialize, Deserialize)]
struct Sheet {
    is_broken: bool,
    /// For each row, a bit for each pane that has gone.
    gone: [u16; 16],
}

impl Component for Sheet {
    const NAME: &str = "breakable_sheet";
    const KEYS: &[&str] = &["surfacetype", "lowerleft", "lowerright", "upperleft"];
    const OUTPUTS: &[&str] = &["OnBreak"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Break", |sheet, cx| sheet.knock_out(cx, |_| true)),
        Input::any("Shatter", |sheet, cx, value| {
            let [corner, across, up] = frame(cx);
            let Vec3 { x, y, z: radius } = value.as_vector().unwrap_or_default();
            let centre = corner + across * x + up * y;
            sheet.knock_out(cx, |pane| pane.distance(centre) <= radius);
        }),
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("broken", Value::Bool(self.is_broken)),
            ("fragile", Value::Bool(true)),
        ]
    }

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }

    /// Blasts and blades break glass, but not tile.
    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        let mut breaking = Damage::BULLET | Damage::CLUB;
        if is_glass(cx) {
            breaking |= Damage::BLAST | Damage::SLASH;
        }
        if damage.kind == Damage::CRUSH || damage.kind & breaking != 0 {
            self.knock_out(cx, |_| damage.kind & Damage::BLAST != 0);
        }
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if contact == Contact::Held
            && let Some(toucher) = cx.roles.activator
            && let Some([low, high]) = cx.world.bounds(toucher)
        {
            self.knock_out(cx, |pane| pane.distance(pane.clamp(low, high)) <= PANE_SIZE);
        }
    }
}

impl Sheet {
    /// Breaks the sheet if it is whole, and takes out the panes whose middles `is_hit`.
    fn knock_out(&mut self, cx: &mut Context, is_hit: impl Fn(Vec3) -> bool) {
        let [corner, across, up] = frame(cx);
        let before = self.gone;
        let [columns, rows] =
            [across, up].map(|side| (side.length() / PANE_SIZE).clamp(1.0, MOST_PANES).floor());
        for row in 0..rows as usize {
            for column in 0..columns as usize {
                let middle = corner
                    + across * (column as f32 + 0.5) / columns
                    + up * (row as f32 + 0.5) / rows;
                if is_hit(middle) {
                    self.gone[row] |= 1 << column;
                }
            }
        }
        let is_first = !self.is_broken;
        self.is_broken = true;
        if is_first {
            cx.fire("OnBreak");
            cx.world.set_solidity(cx.me, Solidity::Volume);
        }
        if is_first || self.gone != before {
            let gone: u32 = self.gone.iter().map(|row| row.count_ones()).sum();
            let left = (columns * rows) as i32 - gone as i32;
            let material = if is_glass(cx) { "glass" } else { "tile" };
            cx.world.set_visible(cx.me, false);
            cx.raise_effect(
                true,
                effects::Shatter::new(material.into()).panes_left(left),
            );
        }
    }
}

fn is_glass(cx: &Context) -> bool {
    cx.int("surfacetype") == 0
}

/// Its lower left corner, and its two sides from there.
fn frame(cx: &Context) -> [Vec3; 3] {
    let corner = cx.vector("lowerleft");
    [
        corner,
        cx.vector("lowerright") - corner,
        cx.vector("upperleft") - corner,
    ]
}
