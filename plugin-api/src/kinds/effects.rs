//! The kinds of [`Effect`](crate::component::Effect): what a client draws or plays.
//!
//! Lengths are in map units, and angles in degrees.

use super::declare::kinds;
use super::{MapText, field};
use crate::component::{EntityId, Value, Vec3};

kinds! {
    /// An effect of any declared kind, from [`Effect::known`](crate::component::Effect::known).
    enum KnownEffect: EffectData;

    /// A sound starts or stops. One entity can have several at once, each known by its name.
    Sound = "sound" {
        required {
            sound: String = "The name of its file or sound script.",
        }
        optional {
            source: EntityId = "The entity that it follows, instead of the effect's own.",
            volume: f32 = "From 0 to 1.",
            pitch: f32 = "Multiplies its speed.",
            radius: f32 = "How far it carries; 0 is everywhere.",
            fade: f32 = "The seconds over which it fades in or out.",
        }
    }

    /// A sound that is playing changes its volume or its pitch.
    SoundChange = "sound_change" {
        required {
            sound: String = "The name that it was started with.",
        }
        optional {
            volume: f32 = "The new volume, from 0 to 1.",
            pitch: f32 = "The new multiplier of its speed.",
            fade: f32 = "The seconds that the change takes.",
        }
    }

    /// One player's background sound is replaced.
    Soundscape = "soundscape" {
        required {
            soundscape: String = "Its name among the manifest's `soundscapes`.",
        }
        optional {
            player: EntityId = "Who hears it. No other player is sent the effect.",
        }
    }

    /// A baked light is switched or given a new pattern, with all the lights of its style.
    Light = "light",
    /// As `light`, but the map asks for a gradual change to the pattern.
    LightFade = "light_fade" {
        keys {
            style = "The number of its light style; 0 is the light that no switch reaches.",
        }
        required {
            pattern: String = "A letter for each 0.1 s: `a` is dark, `m` is as baked.",
        }
        optional {
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A light that is not baked, and can move.
    DynamicLight = "dynamic_light" {
        keys {
            _light = "Its colour, as `r g b`.",
            brightness = "Its strength, as a power of two.",
            distance = "How far it reaches.",
            _cone = "The angle of its cone's edge; 0 shines every way.",
            _inner_cone = "The angle at which it begins to fade.",
            spotlight_radius = "The radius of the spot where it lands.",
            style = "The number of the engine's flicker pattern.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A texture is projected like a slide, the way that the entity faces.
    ProjectedLight = "projected_light" {
        keys {
            lightfov = "The angle of its cone.",
            lightcolor = "Its colour and brightness, as `r g b brightness`.",
            nearz = "The distance at which it begins.",
            farz = "The distance at which it ends.",
            spawnflags = "The entity's flags.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A flat picture that faces the camera, most often a glow.
    Sprite = "sprite" {
        keys {
            model = "The name of the picture.",
            scale = "Multiplies its size.",
            framerate = "Frames in a second.",
            rendermode = "How it is blended, as the engine's number.",
            glowproxysize = "The size of the patch that must be in sight for it to show.",
            hdrcolorscale = "Multiplies its brightness under HDR.",
            spawnflags = "The entity's flags.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A ribbon that the entity leaves behind as it moves.
    Trail = "trail" {
        keys {
            spritename = "The name of its picture.",
            lifetime = "The seconds that each part of it lasts.",
            startwidth = "Its width at the entity.",
            endwidth = "Its width at its tail.",
            scale = "Multiplies its size.",
            rendermode = "How it is blended, as the engine's number.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A glare that fades as the viewer comes near.
    Glow = "glow" {
        keys {
            verticalglowsize = "Its height.",
            horizontalglowsize = "Its width.",
            mindist = "The distance within which it is unseen.",
            maxdist = "The distance at which it is fully seen.",
            outermaxdist = "The distance beyond which it is unseen again.",
            glowproxysize = "The size of the patch that must be in sight for it to show.",
            hdrcolorscale = "Multiplies its brightness under HDR.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A visible shaft of light, the way that the entity faces.
    Spotlight = "spotlight" {
        keys {
            spotlightlength = "Its length.",
            spotlightwidth = "Its width.",
            hdrcolorscale = "Multiplies its brightness under HDR.",
            spawnflags = "The entity's flags.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// Bursts of sparks, again and again while it is on.
    Sparks = "sparks",
    /// One burst of sparks. It ends by itself.
    Spark = "spark" {
        keys {
            maxdelay = "The most seconds between bursts.",
            magnitude = "The size of a burst, from 1 to 8.",
            traillength = "The length of a spark's trail, from 1 to 3.",
            spawnflags = "The entity's flags.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A jet of steam, the way that the entity faces.
    Steam = "steam" {
        keys {
            initialstate = "1 if it starts on.",
            r#type = "0 is steam, and 1 is a shimmer of heat.",
            spreadspeed = "How fast puffs drift sideways.",
            speed = "How fast puffs leave.",
            startsize = "A puff's size as it leaves.",
            endsize = "A puff's size as it ends.",
            rate = "Puffs in a second.",
            jetlength = "How far puffs go.",
            rollspeed = "How fast puffs spin.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A rising column of smoke.
    Smoke = "smoke" {
        keys {
            initialstate = "1 if it starts on.",
            basespread = "The radius within which puffs start.",
            spreadspeed = "How fast puffs drift sideways.",
            speed = "How fast puffs leave.",
            startsize = "A puff's size as it leaves.",
            endsize = "A puff's size as it ends.",
            rate = "Puffs in a second.",
            jetlength = "How far puffs go.",
            windangle = "The yaw of the wind.",
            windspeed = "The speed of the wind.",
            smokematerial = "The name of a puff's picture.",
            twist = "How fast the column turns.",
            roll = "How fast puffs spin.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// One of the original game's particle systems. Only its name is known.
    Particles = "particles" {
        keys {
            effect_name = "The name of the system.",
            start_active = "1 if it starts on.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// Electric arcs around the entity, again and again while it is on.
    Tesla = "tesla",
    /// One burst of electric arcs. It ends by itself.
    TeslaSpark = "tesla_spark" {
        keys {
            m_soundname = "The sound of a burst.",
            m_color = "Its colour, as `r g b`.",
            m_flradius = "How far arcs reach.",
            texture = "The name of an arc's picture.",
            beamcount_min = "The fewest arcs in a burst.",
            beamcount_max = "The most arcs in a burst.",
            thick_min = "An arc's least width.",
            thick_max = "An arc's greatest width.",
            lifetime_min = "The fewest seconds that an arc lasts.",
            lifetime_max = "The most seconds that an arc lasts.",
            interval_min = "The fewest seconds between bursts.",
            interval_max = "The most seconds between bursts.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A line from the entity to its target. The map deals its damage.
    Laser = "laser" {
        keys {
            lasertarget = "The name of the entity at its far end.",
            width = "Its width.",
            texture = "The sprite that is stretched along it.",
            noiseamplitude = "How far it jitters; 0 is straight.",
            texturescroll = "How fast its texture runs along it.",
            damage = "The damage in a second.",
            dissolvetype = "How a victim dissolves; below 0, not at all.",
            spawnflags = "The entity's flags.",
        }
        optional {
            from: Vec3 = "Where it starts. Left out, with `to`, if it has no end.",
            to: Vec3 = "Where it ends.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A line or a bolt between two entities. The map deals its damage.
    Beam = "beam" {
        keys {
            lightningstart = "The name of the entity at its start.",
            lightningend = "The name of the entity at its end.",
            boltwidth = "Its width.",
            texture = "The sprite that is stretched along it.",
            noiseamplitude = "How far it jitters; 0 is straight.",
            texturescroll = "How fast its texture runs along it.",
            life = "The seconds that one bolt lasts; 0 is for ever.",
            striketime = "The seconds between bolts.",
            radius = "How far a bolt with no end entity reaches.",
            touchtype = "Whose touch it reports.",
            filtername = "The filter that a toucher must pass.",
            damage = "The damage in a second.",
            dissolvetype = "How a victim dissolves; below 0, not at all.",
            spawnflags = "The entity's flags.",
        }
        optional {
            from: Vec3 = "Where it starts. Left out, with `to`, if it has no end.",
            to: Vec3 = "Where it ends.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A laser or a beam flashes once. It has the keys of whichever it is, and ends by itself.
    Strike = "strike" {
        keys {
            lasertarget = "The name of the entity at a laser's far end.",
            width = "A laser's width.",
            lightningstart = "The name of the entity at a beam's start.",
            lightningend = "The name of the entity at a beam's end.",
            boltwidth = "A beam's width.",
            texture = "The sprite that is stretched along it.",
            noiseamplitude = "How far it jitters; 0 is straight.",
            texturescroll = "How fast its texture runs along it.",
            life = "The seconds that one bolt lasts; 0 is for ever.",
            striketime = "The seconds between bolts.",
            radius = "How far a bolt with no end entity reaches.",
            touchtype = "Whose touch it reports.",
            filtername = "The filter that a toucher must pass.",
            damage = "The damage in a second.",
            dissolvetype = "How a victim dissolves; below 0, not at all.",
            spawnflags = "The entity's flags.",
        }
        optional {
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A fire is lit or goes out. As it goes out it has no values.
    Fire = "fire" {
        keys {
            firesize = "Its height when fully grown.",
            fireattack = "The seconds that it takes to grow.",
            firetype = "0 is natural, and 1 is plasma.",
            spawnflags = "The entity's flags: 8 starts it fully grown.",
        }
        optional {
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// An unseen source of heat, which lights the fires near it.
    FireSource = "fire_source" {
        required {
            radius: f32 = "How far the heat reaches.",
        }
    }

    /// An explosion, or a breakable that blows up. It ends by itself.
    Explosion = "explosion" {
        keys {
            fireballsprite = "The name of the fireball's picture.",
            spawnflags = "The entity's flags.",
        }
        required {
            radius: f32 = "How far its damage reaches.",
        }
        optional {
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// An unseen blast that throws things. It ends by itself.
    Shockwave = "shockwave" {
        keys {
            magnitude = "Its strength.",
            radius = "How far it reaches; 0 is 2.5 times its strength.",
            inner_radius = "The distance within which players are not thrown.",
            targetentityname = "If given, the name of all that it acts on.",
            spawnflags = "The entity's flags.",
        }
        optional {
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// The view of each player within reach starts or stops shaking.
    Shake = "shake" {
        keys {
            duration = "The seconds after which it ends by itself.",
            spawnflags = "The entity's flags.",
        }
        required {
            amplitude: f32 = "How far the view moves, up to 16.",
            frequency: f32 = "How fast it shakes.",
            radius: f32 = "How far it reaches; 0 is everywhere.",
        }
        optional {
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// The screen fades to a colour, or from it. It ends by itself.
    Fade = "fade" {
        keys {
            duration = "The seconds that the fade takes.",
            holdtime = "The seconds for which the full colour is held.",
            spawnflags = "The entity's flags: 1 fades from the colour, and 8 stays in it.",
        }
        optional {
            player: EntityId = "The only player who is sent it. Left out for everyone.",
            colour: [u8; 4] = "The colour, and how much it covers at its fullest.",
        }
    }

    /// A picture is laid over the screen, or taken away. Only one shows at a time.
    Overlay = "overlay" {
        required {
            material: String = "The picture's name in the original.",
        }
        optional {
            player: EntityId = "The only player who is sent it. Left out for everyone.",
        }
    }

    /// A model plays one of its sequences. One that does not loop holds its last frame.
    Animation = "animation" {
        required {
            sequence: String = "Its name, in lower case.",
            seconds: f32 = "How long one pass takes at its own speed.",
            from: f32 = "The share of it that has been played already.",
            rate: f32 = "Multiplies its speed.",
            loops: bool = "It starts again at its end.",
            is_open: bool = "It takes the model out of the way, so a stand-in should make way too.",
        }
    }

    /// Something breaks into pieces, or throws some. It ends by itself.
    Gibs = "gibs" {
        required {
            material: String = "What the pieces are made of, such as `wood`.",
        }
        optional {
            low: Vec3 = "The lowest corner of the box that it filled.",
            high: Vec3 = "The highest corner of that box.",
            velocity: Vec3 = "With which the pieces are thrown.",
            count: i32 = "How many there are.",
        }
    }

    /// Something of glass breaks, or a sheet of glass or tile loses panes. It ends by itself.
    Shatter = "shatter" {
        required {
            material: String = "What the shards are made of, such as `glass`.",
        }
        optional {
            low: Vec3 = "The lowest corner of the box that it filled. Left out for a sheet.",
            high: Vec3 = "The highest corner of that box.",
            panes_left: i32 = "How many panes a sheet still has.",
        }
    }

    /// A belt's speed is set, so that its texture can scroll. It is off at speed 0.
    Conveyor = "conveyor" {
        required {
            speed: f32 = "In units a second; below 0 it runs backwards.",
        }
    }

    /// A fog controller is switched or changed. The manifest's `environment.fog` says which
    /// controller is the map's own.
    Fog = "fog" {
        keys {
            fogenable = "1 if it starts on.",
            fogcolor = "Its colour, as `r g b`.",
            fogstart = "The distance at which it begins.",
            fogend = "The distance at which it is thickest.",
            fogmaxdensity = "How much it hides at its thickest, from 0 to 1.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// The map sets its exposure and bloom. Each value is left out until an input sets it.
    Tonemap = "tonemap" {
        keys {
            bloom = "Multiplies the bloom.",
            least_exposure = "The lower limit of automatic exposure.",
            most_exposure = "The upper limit of automatic exposure.",
            rate = "How fast the exposure adapts.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A look-up table tints the whole picture.
    ColourCorrection = "colour_correction" {
        keys {
            startdisabled = "1 if it starts off.",
            filename = "The name of the table's file.",
            maxweight = "How strongly it applies, from 0 to 1.",
            fadeinduration = "The seconds that it takes to come.",
            fadeoutduration = "The seconds that it takes to go.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A camera whose picture monitors can show.
    Viewpoint = "viewpoint" {
        keys {
            fov = "Its field of view.",
            spawnflags = "The entity's flags.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// A brush that shows a viewpoint's picture.
    Monitor = "monitor" {
        keys {
            target = "The viewpoint's name.",
            startdisabled = "1 if it starts off.",
        }
        optional {
            seed: i32 = "A random number, so that every client draws the same.",
            colour: [u8; 4] = "The entity's render colour.",
        }
    }

    /// The entity fires or swings a weapon. It ends by itself.
    Attack = "attack" {
        required {
            weapon: String = "Its name among the manifest's `weapons`.",
        }
    }

    /// A shot has flown from the entity to the effect's place. It ends by itself.
    Tracer = "tracer" {
        required {
            from: Vec3 = "Where it started.",
        }
    }

    /// A shot or a blow has met something at the effect's place. It ends by itself.
    HitMark = "hit_mark" {
        required {
            normal: Vec3 = "Of the surface there.",
            is_body: bool = "Whether it met a player.",
            is_fixed: bool = "Whether a mark stays: a shot or a projectile has met the world.",
        }
    }

    /// A player's weapon has taken health from another. Only the attacker is sent it, and it ends by itself.
    HitConfirmed = "hit_confirmed" {
        required {
            is_fatal: bool = "Whether the victim died of it.",
        }
    }

    /// A weapon or an item lies ready, or is gone.
    Pickup = "pickup" {
        required {
            role: String = "What the game's rules call it; `pickup` if they do not.",
            class: String = "Its class name.",
        }
    }
}
