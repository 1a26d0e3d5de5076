//! `func_breakable_surf`: a sheet of glass or tile that breaks at the first hit, and then
//! loses its panes one by one.

use dotbsp_plugin::component::{Component, Contact, Context, Damage, Input, Solidity, Value, Vec3};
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
            let ([corner, across, up], Vec3 { x, y, z: radius }) =
                (frame(cx), value.as_vector().unwrap_or_default());
            sheet.knock_out(cx, |pane| {
                pane.distance(corner + across * x + up * y) <= radius
            });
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

    /// Tile stands up to a blast and to a blade.
    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        let breaking = Damage::BULLET
            | Damage::CLUB
            | if is_glass(cx) {
                Damage::BLAST | Damage::SLASH
            } else {
                0
            };
        if damage.kind == Damage::CRUSH || damage.kind & breaking != 0 {
            self.knock_out(cx, |_| damage.kind & Damage::BLAST != 0);
        }
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if let Some([low, high]) = cx
            .roles
            .activator
            .and_then(|toucher| cx.world.bounds(toucher))
            .filter(|_| contact == Contact::Held)
        {
            self.knock_out(cx, |pane| pane.distance(pane.clamp(low, high)) <= PANE_SIZE);
        }
    }
}

impl Sheet {
    /// Breaks the sheet if it is whole, and takes out the panes whose middles `is_hit`.
    fn knock_out(&mut self, cx: &mut Context, is_hit: impl Fn(Vec3) -> bool) {
        let ([corner, across, up], before) = (frame(cx), self.gone);
        let [columns, rows] =
            [across, up].map(|side| (side.length() / PANE_SIZE).clamp(1.0, MOST_PANES).floor());
        let panes = (0..rows as usize)
            .flat_map(|row| (0..columns as usize).map(move |column| (row, column)));
        for (row, column) in panes {
            let middle =
                corner + across * (column as f32 + 0.5) / columns + up * (row as f32 + 0.5) / rows;
            self.gone[row] |= u16::from(is_hit(middle)) << column;
        }
        let is_first = !std::mem::replace(&mut self.is_broken, true);
        if is_first {
            cx.fire("OnBreak");
            cx.world.set_solidity(cx.me, Solidity::Volume);
        }
        if is_first || self.gone != before {
            let left = (columns * rows) as i32
                - self
                    .gone
                    .iter()
                    .map(|row| row.count_ones() as i32)
                    .sum::<i32>();
            cx.world.set_visible(cx.me, false);
            cx.effect(
                "shatter",
                true,
                [
                    (
                        "material",
                        if is_glass(cx) { "glass" } else { "tile" }.into(),
                    ),
                    ("panes_left", Value::Int(left)),
                ],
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
