//! The bits that the compiler sets on surfaces and brushes.

pub mod surface {
    pub const LIGHT: u32 = 0x1;
    pub const SKY_2D: u32 = 0x2;
    pub const SKY: u32 = 0x4;
    pub const WARP: u32 = 0x8;
    pub const TRANSLUCENT: u32 = 0x10;
    pub const TRIGGER: u32 = 0x40;
    pub const NODRAW: u32 = 0x80;
    pub const HINT: u32 = 0x100;
    pub const SKIP: u32 = 0x200;
    pub const NO_LIGHTMAP: u32 = 0x400;
    pub const BUMP_LIT: u32 = 0x800;
    pub const NO_DECALS: u32 = 0x2000;

    pub const ANY_SKY: u32 = SKY | SKY_2D;
    pub const UNSEEN: u32 = ANY_SKY | TRIGGER | NODRAW | HINT | SKIP;
}

pub mod contents {
    pub const SOLID: u32 = 0x1;
    pub const WINDOW: u32 = 0x2;
    pub const GRATE: u32 = 0x8;
    pub const SLIME: u32 = 0x10;
    pub const WATER: u32 = 0x20;
    pub const MOVEABLE: u32 = 0x4000;
    pub const PLAYER_CLIP: u32 = 0x1_0000;
    pub const NPC_CLIP: u32 = 0x2_0000;
    pub const MONSTER: u32 = 0x200_0000;
    pub const TRANSLUCENT: u32 = 0x1000_0000;
    pub const LADDER: u32 = 0x2000_0000;

    pub const LIQUID: u32 = WATER | SLIME;
    pub const PLAYER_SOLID: u32 = SOLID | WINDOW | GRATE | MOVEABLE | PLAYER_CLIP | MONSTER;
}
