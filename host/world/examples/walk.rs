use dotbsp_world::{Command, Settings, Space, plain};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let manifest = std::env::args().nth(1).ok_or("name a manifest")?;
    let mut callables = plain::callables();
    callables.effect = Some(Box::new(|_, effect| {
        println!("{} {}", effect.kind, effect.on)
    }));
    let mut world = dotbsp_world::load(manifest, Settings::default(), callables)?;

    let spawn = *world.spawns(None).first().ok_or("the map has no spawn")?;
    let player = world.add_body(0, spawn);
    world.command(
        player,
        Command {
            forward: 1.0,
            ..Command::default()
        },
    );
    world.advance(200);
    println!("{:?}", world.body(player));
    Ok(())
}
