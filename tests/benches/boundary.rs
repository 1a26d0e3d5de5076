//! What one call across the plugin boundary costs, each way, with a real library.

use dotbsp_loader::{Library, assemble};
use dotbsp_plugin::component::{Context, Hook, Roles, Value};
use dotbsp_tests::plugin_file;
use dotbsp_world::{Settings, World, plain};
use std::hint::black_box;
use std::time::Instant;

const CALLS: i32 = 1 << 20;

/// In nanoseconds a call: the median of nine batches.
fn time(mut batch: impl FnMut()) -> f64 {
    let mut times = [(); 9].map(|()| {
        let start = Instant::now();
        batch();
        start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
    });
    times.sort_by(f64::total_cmp);
    times[4]
}

fn main() {
    let built_in = dotbsp_world::built_in();
    let assembly = assemble(
        built_in,
        &[Library::open(&plugin_file("specimen")).unwrap()],
    )
    .unwrap();
    let echo = assembly
        .components
        .iter()
        .find(|kind| kind.declaration().name == "echo")
        .unwrap();
    let mut world = World::new(
        Default::default(),
        dotbsp_world::components(),
        Settings::default(),
        plain::callables(),
    );
    let (me, declaration) = (world.add_spectator(0), echo.declaration());
    let roles = Roles {
        activator: Some(me),
        caller: Some(me),
    };
    let mut cx = Context::new(&mut world, &declaration, me, roles, 0);
    let mut instance = echo.spawn(&mut cx);

    let hook = time(|| (0..CALLS).for_each(|_| _ = black_box(instance.run(&mut cx, Hook::Think))));
    let input =
        time(|| (0..CALLS).for_each(|_| instance.input(&mut cx, 0, &Value::Int(0)).unwrap()));
    let back = time(|| instance.input(&mut cx, 0, &Value::Int(CALLS)).unwrap());
    println!("a hook, host to plugin       {hook:6.1} ns");
    println!("an input with a value        {input:6.1} ns");
    println!("a question, plugin to host   {back:6.1} ns");
}
