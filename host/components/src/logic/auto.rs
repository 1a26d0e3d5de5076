//! `logic_auto`: fires as a map or a round starts.

use dotbsp_plugin::component::{Component, Context, GlobalState};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Auto);

const REMOVE_ON_FIRE: i32 = 1;

#[derive(Serialize, Deserialize)]
struct Auto;

impl Component for Auto {
    const NAME: &str = "logic_auto";
    const KEYS: &[&str] = &["globalstate", "spawnflags"];
    const OUTPUTS: &[&str] = &[
        "OnNewGame",
        "OnMapSpawn",
        "OnMultiNewMap",
        "OnMultiNewRound",
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.think_in(0.2);
        Self
    }

    fn think(&mut self, cx: &mut Context) {
        let needed = cx.text("globalstate");
        if !needed.is_empty()
            && cx
                .world
                .global(needed)
                .is_none_or(|global| global.state != GlobalState::On)
        {
            return;
        }
        cx.fire("OnNewGame");
        cx.fire("OnMapSpawn");
        let is_first_round = cx.world.round() == 0;
        if is_first_round {
            cx.fire("OnMultiNewMap");
        }
        if !is_first_round || cx.world.restarts_before_play() {
            cx.fire("OnMultiNewRound");
        }
        if cx.flag(REMOVE_ON_FIRE) {
            cx.world.kill(cx.me);
        }
    }
}
