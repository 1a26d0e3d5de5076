//! A component: the code that runs an entity class. `rules/classes.tsv` says which classes.

use dotbsp_plugin::component::Solidity;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Coin);

/// Its fields are its state, and are saved with the world.
#[derive(Serialize, Deserialize)]
struct Coin {
    worth: i32,
}

impl Component for Coin {
    const NAME: &str = "coin";
    const KEYS: &[&str] = &["worth"];
    const OUTPUTS: &[&str] = &["OnPlayerTouch"];
    const INPUTS: &[Input<Self>] = &[Input::int("SetWorth", |coin, _, worth| coin.worth = worth)];

    fn spawn(cx: &mut Context) -> Self {
        cx.world.set_model(cx.me, crate::COIN);
        cx.world.set_solidity(cx.me, Solidity::Volume);
        let worth = cx.int("worth").max(1);
        Self { worth }
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if let (Contact::Began, Some(player)) = (contact, cx.player()) {
            let coins = cx.world.add_to_fact(Some(player), "coins", self.worth);
            cx.world.show(player, "coins", Counter::new("Coins", coins));
            cx.fire("OnPlayerTouch");
            cx.world.kill(cx.me);
        }
    }
}
