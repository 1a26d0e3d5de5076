//! `material_modify_control`, for the one variable that a client shows: the frame of its parent's textures.

use dotbsp_plugin::component::{Component, Context, Input};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(MaterialFrame);

#[derive(Serialize, Deserialize)]
struct MaterialFrame;

impl Component for MaterialFrame {
    const NAME: &str = "material_frame";
    const KEYS: &[&str] = &["materialVar"];
    const INPUTS: &[Input<Self>] = &[Input::any("SetMaterialVar", |_, cx, value| {
        if cx.text("materialVar").eq_ignore_ascii_case("$frame")
            && let Some(parent) = cx.world.parent(cx.me)
        {
            cx.world.set_frame(parent, value.as_int().unwrap_or(0));
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}
