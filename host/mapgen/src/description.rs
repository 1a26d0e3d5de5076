//! The TOML that describes a map. Coordinates are in map units, in the world.

use crate::Layout;
use glam::Vec3;
use serde::Deserialize;
use std::collections::BTreeMap;

/// `[x, y, z, x, y, z]`: the lowest corner, then the highest.
pub(crate) type Span = [f32; 6];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Description {
    pub file: Layout,
    pub sky: Option<String>,
    /// The inside of a room that is sealed off as an area of its own.
    pub sky_room: Option<Span>,
    pub textures: BTreeMap<String, Texture>,
    /// Text files to pack, by path.
    pub pak: BTreeMap<String, String>,
    pub world: Vec<Solid>,
    pub terrain: Vec<Terrain>,
    pub props: Vec<Prop>,
    pub overlays: Vec<Overlay>,
    pub cubemaps: Vec<[i32; 3]>,
    pub entities: Vec<Entity>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Texture {
    /// Its mean colour, in sRGB.
    pub colour: Option<[u8; 3]>,
    pub kind: TextureKind,
}

/// What the real compiler would find in a material's file.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TextureKind {
    #[default]
    Opaque,
    Translucent,
    AlphaTest,
    Water,
    Sky,
    Nodraw,
    Trigger,
    Clip,
    Ladder,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Solid {
    /// A solid box.
    #[serde(rename = "box")]
    pub block: Option<Span>,
    /// The inside of a box with walls around it.
    pub room: Option<Span>,
    /// Boxes to cut out of it.
    #[serde(default)]
    pub less: Vec<Span>,
    /// Makes the box a wedge that rises this way: `[1, 0]` is along +X.
    pub ramp: Option<[i8; 2]>,
    pub texture: String,
    /// For the sides that face up, and down.
    pub up: Option<String>,
    pub down: Option<String>,
}

/// A displacement that faces up.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Terrain {
    /// `[x, y, x, y]`.
    pub area: [f32; 4],
    pub z: f32,
    pub texture: String,
    /// The corner that the grid starts at: 0 is the lowest, and they go on clockwise.
    #[serde(default)]
    pub start: usize,
    /// 25, 81 or 289 of them, in the file's order.
    pub heights: Vec<f32>,
    #[serde(default)]
    pub alphas: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prop {
    pub model: String,
    pub at: Vec3,
    #[serde(default)]
    pub yaw: f32,
    pub solid: Option<bool>,
}

/// It lies on the world's faces that pass through `at`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Overlay {
    pub texture: String,
    pub at: Vec3,
    pub normal: Vec3,
    pub size: [f32; 2],
}

#[derive(Deserialize)]
pub(crate) struct Entity {
    pub class: String,
    pub name: Option<String>,
    /// The origin. A brush entity without one turns about its centre.
    pub at: Option<Vec3>,
    #[serde(default)]
    pub brushes: Vec<Solid>,
    /// Every other key. A list repeats its key, as links need.
    #[serde(flatten)]
    pub keys: BTreeMap<String, toml::Value>,
}

impl Description {
    /// The editor's own textures need no declaring.
    pub fn texture(&self, name: &str) -> Texture {
        let kind = match name {
            "tools/toolsskybox" => TextureKind::Sky,
            "tools/toolsnodraw" => TextureKind::Nodraw,
            "tools/toolstrigger" => TextureKind::Trigger,
            "tools/toolsplayerclip" => TextureKind::Clip,
            "tools/toolsinvisibleladder" => TextureKind::Ladder,
            _ => TextureKind::Opaque,
        };
        self.textures
            .get(name)
            .copied()
            .unwrap_or(Texture { colour: None, kind })
    }
}

impl Entity {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.keys.get(key)?.as_str()
    }
}
