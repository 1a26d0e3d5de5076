//! Loading, running and saving a world.

use crate::callables::{
    Callbacks, DotbspDamageCallable, DotbspEffectCallable, DotbspEventCallable,
    DotbspMoveBodyCallable,
};
use crate::handles::Handle;
use crate::ids::DotbspWorld;
use crate::plugins;
use crate::pointers::{Buffer, In, Out, Text, borrow_bytes};
use crate::session::{self, Session, with_session, with_world};
use crate::sized::{SizedStruct, sized_struct};
use crate::status::{DOTBSP_ERROR_PLUGIN, DotbspStatus, Error, Result, guard};
use dotbsp_manifest::{Manifest, document};
use dotbsp_world::{Plugins, Services, Settings, Timing, World};
use std::ffi::c_void;
use std::path::Path;
use std::sync::Arc;

/// A link's delay is rounded to the nearest tick.
pub const DOTBSP_TIMING_NEAREST: u32 = 0;
/// It is rounded up, as in the Source engine.
pub const DOTBSP_TIMING_SOURCE: u32 = 1;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspOptions {
    pub size: u32,
    /// A `DOTBSP_TIMING_*`.
    pub timing: u32,
    pub seed: u64,
    /// Ticks a second, from 1 to 10000. 0 stands for 1 / 0.015.
    pub rate: f64,
    /// It holds the plugins that the manifest names. They are trusted native code, and are never
    /// unloaded. If it is null, the map runs without its game.
    pub plugin_folder: Text,
    /// Each callable is given this.
    pub user_data: *mut c_void,
    pub damage: DotbspDamageCallable,
    pub move_body: DotbspMoveBodyCallable,
    pub effect: DotbspEffectCallable,
    pub event: DotbspEventCallable,
}

sized_struct!(DotbspOptions, first ended with event: DotbspEventCallable);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspClock {
    pub size: u32,
    /// How often the round has been restarted.
    pub round: u32,
    /// The tick that runs next.
    pub tick: u64,
    /// Ticks a second.
    pub rate: f64,
}

sized_struct!(DotbspClock, first ended with rate: f64);

/// Builds the world of a `<map>.manifest.json`. `options` may be null. The map's entities spawn
/// during this call, so a callable may run before it returns.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_load(
    manifest: Text,
    options: In<DotbspOptions>,
    world: Out<*mut DotbspWorld>,
) -> DotbspStatus {
    guard(|| {
        let destination = world.check("world")?;
        let manifest = manifest.read("manifest")?;
        let options = if options.is_null() {
            DotbspOptions::zeroed()
        } else {
            options.read("options")?
        };
        let handle = Handle::unused();
        session::insert(handle, load(Path::new(&manifest), &options, handle)?);
        destination.set(handle.to_pointer());
        Ok(())
    })
}

/// No callable runs after this. The world's peers must still be freed.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_free(world: *mut DotbspWorld) -> DotbspStatus {
    guard(|| session::remove(world.into()).map(drop))
}

/// The only thing that moves time on. With 0 ticks, it only sends the peers what has changed.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_advance(world: *mut DotbspWorld, ticks: u32) -> DotbspStatus {
    guard(|| {
        with_session(world, |Session { world, .. }| {
            if ticks == 0 {
                world.replicate();
            }
            for _ in 0..ticks {
                check_plugins(world)?;
                world.advance(1);
            }
            check_plugins(world)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_clock(
    world: *mut DotbspWorld,
    clock: Out<DotbspClock>,
) -> DotbspStatus {
    guard(|| {
        with_world(world, |world| {
            let now = DotbspClock {
                size: DotbspClock::SIZE,
                round: world.round(),
                tick: world.now().0,
                rate: world.settings().rate,
            };
            clock.fill("clock", now)
        })
    })
}

/// Rebuilds the map's entities and respawns every player. From a callable, it happens as the next
/// tick ends, or the one that is running.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_restart_round(world: *mut DotbspWorld) -> DotbspStatus {
    guard(|| {
        with_world(world, |world| {
            world.restart_round();
            Ok(())
        })
    })
}

/// Gives the whole state. A later release reads it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_world_save(
    world: *mut DotbspWorld,
    bytes: *mut u8,
    capacity: usize,
    count: Out<usize>,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the capacity.
        let buffer = unsafe { Buffer::new(bytes, capacity, count)? };
        with_session(world, |session| {
            buffer.fill(&session.world.save().map_err(Error::data)?)
        })
    })
}

/// Replaces the state with a save of the same map and plugins, which brings its own rate, timing
/// and seed. The callables stay. The peers are sent nothing more: free them, and add new ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_world_restore(
    world: *mut DotbspWorld,
    bytes: *const u8,
    count: usize,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the count.
        let bytes = unsafe { borrow_bytes(bytes, count)? };
        with_session(world, |session| {
            let restored = World::restore(
                session.world.blueprint().clone(),
                session.plugins.components(),
                bytes,
                session.callbacks.callables(world.into()),
            );
            session.world = restored.map_err(Error::data)?;
            Ok(())
        })
    })
}

fn load(path: &Path, options: &DotbspOptions, handle: Handle) -> Result<Session> {
    let (settings, callbacks) = (options.settings()?, options.callbacks());
    let callables = callbacks.callables(handle);
    let (world, plugins) = match options.plugin_folder.read_optional("plugin_folder")? {
        Some(folder) => {
            let manifest: Manifest = document::read(path).map_err(Error::data)?;
            let plugins = plugins::open(Path::new(&folder), &manifest.plugins)?;
            let blueprint = Arc::new(manifest.into());
            let world = World::new(blueprint, plugins.components(), settings, callables);
            (world, plugins)
        }
        None => {
            let world = dotbsp_world::load(path, settings, callables).map_err(Error::data)?;
            (world, Plugins::default())
        }
    };
    check_plugins(&world)?;
    Ok(Session {
        world,
        plugins,
        callbacks,
    })
}

fn check_plugins(world: &World) -> Result<()> {
    match world.fault() {
        Some(fault) => Err(Error::new(DOTBSP_ERROR_PLUGIN, fault)),
        None => Ok(()),
    }
}

impl DotbspOptions {
    fn settings(&self) -> Result<Settings> {
        let rate = match self.rate {
            0.0 => Settings::default().rate,
            1.0..=10_000.0 => self.rate,
            _ => return Err(Error::argument("rate", "is neither 0 nor from 1 to 10000")),
        };
        let timing = match self.timing {
            DOTBSP_TIMING_NEAREST => Timing::Nearest,
            DOTBSP_TIMING_SOURCE => Timing::Source,
            _ => return Err(Error::argument("timing", "is no DOTBSP_TIMING_*")),
        };
        let seed = self.seed;
        Ok(Settings { rate, timing, seed })
    }

    fn callbacks(&self) -> Callbacks {
        Callbacks {
            user_data: self.user_data,
            damage: self.damage,
            move_body: self.move_body,
            effect: self.effect,
            event: self.event,
        }
    }
}
