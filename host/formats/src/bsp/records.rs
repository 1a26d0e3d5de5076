//! Plain records that mirror the file, field for field.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum ByteOrder {
    #[default]
    Little,
    /// Console files.
    Big,
}

impl ByteOrder {
    pub fn is_native(self) -> bool {
        (self == Self::Big) == cfg!(target_endian = "big")
    }
}

/// Plain data that knows where its numbers lie.
pub trait Record: Pod {
    fn swapped(self) -> Self;

    /// Converts between the file's byte order and this machine's, either way.
    fn in_order(self, order: ByteOrder) -> Self {
        if order.is_native() {
            self
        } else {
            self.swapped()
        }
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Record for $integer {
            fn swapped(self) -> Self {
                self.swap_bytes()
            }
        }
    )*};
}
integers!(u8, i8, u16, i16, u32, i32, u64);

impl Record for f32 {
    fn swapped(self) -> Self {
        Self::from_bits(self.to_bits().swap_bytes())
    }
}

impl Record for Vec3 {
    fn swapped(self) -> Self {
        self.map(Record::swapped)
    }
}

impl<T: Record, const N: usize> Record for [T; N] {
    fn swapped(self) -> Self {
        self.map(Record::swapped)
    }
}

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            $($(#[$note])* pub $field: $kind,)*
        }

        impl Record for $name {
            fn swapped(self) -> Self {
                Self { $($field: self.$field.swapped(),)* }
            }
        }
    )*};
}

records! {
    Plane {
        normal: Vec3,
        distance: f32,
        axis: i32,
    }

    TexData {
        /// The texture's mean colour, linear.
        reflectivity: Vec3,
        name: u32,
        size: [i32; 2],
        view_size: [i32; 2],
    }

    TexInfo {
        texture_axes: [[f32; 4]; 2],
        lightmap_axes: [[f32; 4]; 2],
        flags: u32,
        texdata: i32,
    }

    Face {
        plane: u16,
        side: u8,
        on_node: u8,
        first_edge: u32,
        edge_count: u16,
        texinfo: i16,
        displacement: i16,
        fog_volume: i16,
        styles: [u8; 4],
        light_offset: i32,
        area: f32,
        luxel_mins: [i32; 2],
        luxel_size: [i32; 2],
        original_face: i32,
        /// The top bit is a shadow flag.
        primitive_count: u16,
        first_primitive: u16,
        smoothing_groups: u32,
    }

    Primitive {
        /// 0 for a list of triangles, 1 for a strip.
        kind: u8,
        padding: u8,
        first_index: u16,
        index_count: u16,
        first_vertex: u16,
        vertex_count: u16,
    }

    Model {
        mins: Vec3,
        maxs: Vec3,
        origin: Vec3,
        head_node: i32,
        first_face: u32,
        face_count: u32,
    }

    Node {
        plane: u32,
        /// Front, then back. A negative child `c` is leaf `-1 - c`.
        children: [i32; 2],
        bounds: [[i16; 3]; 2],
        first_face: u16,
        face_count: u16,
        area: i16,
        padding: u16,
    }

    Leaf {
        contents: u32,
        cluster: i16,
        area_and_flags: u16,
        bounds: [[i16; 3]; 2],
        first_face: u16,
        face_count: u16,
        first_brush: u16,
        brush_count: u16,
        water: i16,
        padding: u16,
    }

    /// A leaf of lump version 0, which carries its ambient light.
    OldLeaf {
        leaf: Leaf,
        ambient: [u8; 24],
    }

    Brush {
        first_side: u32,
        side_count: u32,
        contents: u32,
    }

    BrushSide {
        plane: u16,
        texinfo: i16,
        displacement: i16,
        /// Bevel in the low byte, thin in the high one.
        bevel_and_thin: u16,
    }

    DispInfo {
        start: Vec3,
        first_vertex: u32,
        first_triangle: u32,
        power: u32,
        flags: u32,
        smoothing_angle: f32,
        contents: u32,
        face: u16,
        padding: u16,
        lightmap_alpha_start: i32,
        sample_position_start: i32,
        neighbours: [u8; 88],
        allowed_vertices: [u32; 10],
    }

    DispVertex {
        direction: Vec3,
        distance: f32,
        alpha: f32,
    }

    /// An overlay up to its list of faces, whose length depends on the lump.
    OverlayHead {
        id: i32,
        texinfo: i16,
        count_and_order: u16,
    }

    OverlayTail {
        u: [f32; 2],
        v: [f32; 2],
        points: [Vec3; 4],
        origin: Vec3,
        normal: Vec3,
    }

    Cubemap {
        position: [i32; 3],
        size: u8,
        padding: [u8; 3],
    }

    /// A compiled light, less the shadow offset that lump version 1 inserts after `direction`.
    #[derive(serde::Serialize, schemars::JsonSchema)]
    WorldLight {
        #[schemars(with = "[f32; 3]")]
        origin: Vec3,
        #[schemars(with = "[f32; 3]")]
        intensity: Vec3,
        #[schemars(with = "[f32; 3]")]
        direction: Vec3,
        cluster: i32,
        kind: i32,
        style: i32,
        inner_cone_cos: f32,
        outer_cone_cos: f32,
        exponent: f32,
        radius: f32,
        /// Constant, linear and quadratic.
        #[schemars(with = "[f32; 3]")]
        attenuation: Vec3,
        flags: i32,
        texinfo: i32,
        owner: i32,
    }

    GameLumpEntry {
        id: u32,
        flags: u16,
        version: u16,
        offset: u32,
        length: u32,
    }

    /// What every static-prop layout starts with.
    StaticPropHead {
        origin: Vec3,
        angles: Vec3,
        model: u16,
        first_leaf: u16,
        leaf_count: u16,
        solid: u8,
        flags: u8,
        skin: i32,
        fade: [f32; 2],
        lighting_origin: Vec3,
    }
}

impl Leaf {
    /// The sealed region that the leaf belongs to.
    pub fn area(&self) -> u16 {
        self.area_and_flags & 0x1ff
    }
}

impl BrushSide {
    /// A plane that the compiler added so that boxes slide cleanly; it has no face.
    pub fn is_bevel(&self) -> bool {
        self.bevel_and_thin & 0xff != 0
    }

    pub fn is_thin(&self) -> bool {
        self.bevel_and_thin >> 8 != 0
    }
}

impl Plane {
    pub fn half_space(&self) -> crate::convex::HalfSpace {
        crate::convex::HalfSpace {
            normal: self.normal.as_dvec3(),
            distance: self.distance.into(),
        }
    }
}
