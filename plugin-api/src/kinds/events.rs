//! The kinds of [`Event`](crate::component::Event): what a game shows or decides.
//!
//! "The player" is the event's own [`player`](crate::component::Event::player).

use super::declare::kinds;
use super::{MapText, field};
use crate::component::{EntityId, Value};

kinds! {
    /// An event of any declared kind, from [`Event::known`](crate::component::Event::known).
    enum KnownEvent: EventData;

    /// A line of chat, from a player or from the map's `say` and its like.
    Chat = "chat" {
        required {
            text: String = "What is said.",
        }
        optional {
            by: EntityId = "The player who says it. Left out if the map does, and for a client that is not sent their name tag.",
            name: String = "What that player is called.",
        }
    }

    /// The map sets a console variable that is on the game's `allow_cvars`.
    Command = "command" {
        required {
            cvar: String = "Its name, in lower case.",
            value: MapText = "One word of letters, digits and `._+-`.",
        }
    }

    /// Words on the screen, from `game_text` or from a game.
    Text = "text" {
        required {
            text: String = "The words. A backslash and an `n` start a new line.",
        }
        optional {
            x: f32 = "A share of the screen: -1 centres, and others below 0 count from the right.",
            y: f32 = "The same, from the top or the bottom.",
            fadein: f32 = "The seconds that it takes to come.",
            fadeout: f32 = "The seconds that it takes to go.",
            holdtime: f32 = "The seconds for which it stays.",
            fxtime: f32 = "The seconds for which a typed letter has `color2`.",
            channel: i32 = "It replaces the text that is on the same channel.",
            effect: i32 = "0 fades, 1 flickers, and 2 is typed letter by letter.",
            color: [u8; 4] = "The colour that `game_text` gives it.",
            color2: [u8; 4] = "The colour of a letter as it is typed.",
            colour: [u8; 4] = "The colour that a game gives it, in place of `color`.",
        }
    }

    /// A short line of help, which replaces the last.
    Hint = "hint" {
        required {
            text: String = "The words.",
        }
        optional {
            shown: bool = "False takes the hint away. Left out, it is shown.",
        }
    }

    /// A sentence for the feed: who has done what.
    Feed = "feed" {
        required {
            text: String = "The sentence.",
        }
        optional {
            colour: [u8; 4] = "Its colour.",
        }
    }

    /// The map awards points to the player.
    Score = "score" {
        required {
            points: i32 = "How many; below 0 takes them away.",
            allow_negative: bool = "Whether the score may fall below 0.",
            to_team: bool = "Whether they go to the player's team instead.",
        }
    }

    /// The map gives the player weapons and items.
    Equip = "equip" {
        others {
            items: i32 = "How many to give of the class with this name. At most 32 are named.",
        }
    }

    /// The map takes the player's weapons away.
    Strip = "strip" {
        required {
            suit: bool = "Whether the suit goes too.",
        }
    }

    /// The player has picked something up. A weapon of the game's table is given if the event is passed on; all else is for the game to decide.
    Pickup = "pickup" {
        required {
            role: String = "What the game's rules call the item; `pickup` if they do not.",
            class: String = "The item's class name.",
        }
        optional {
            loaded: i32 = "For a weapon that a player has dropped: the shots in it.",
            reserve: i32 = "The shots that were dropped with it.",
        }
    }

    /// The map sets the player's health or maximum health. This is not damage, and does not kill.
    Health = "health" {
        optional {
            health: i32 = "The new health.",
            max_health: i32 = "The new maximum.",
        }
    }

    /// The map shows or hides the player's HUD.
    Hud = "hud" {
        required {
            shown: bool = "Whether it is shown.",
        }
    }

    /// The map gives the player another fog controller.
    Fog = "fog" {
        required {
            fog: EntityId = "The controller, whose `fog` effect says how it looks.",
        }
    }

    /// The player has died.
    Died = "died" {
        required {
            killer: Option<EntityId> = "Who or what killed them, if anything did.",
        }
    }

    /// A recognised script sets the speed of the player, or of all players.
    SetPlayerSpeed = "script.set_player_speed" {
        optional {
            run: f32 = "The running speed, in units a second.",
            walk: f32 = "The walking speed, in units a second.",
        }
    }

    /// A recognised script kills the player, or all players.
    KillPlayers = "script.kill_players" {}

    /// A recognised script asks for the map to be rebuilt.
    CleanupMap = "script.cleanup_map" {}

    /// The map ends the game. Unless a game does better, a new round starts.
    GameEnd = "game_end" {}

    /// A round has been won. The SDK's `Round` raises it.
    RoundOver = "round_over" {
        required {
            winner: Value = "A side's name as text, or a player as an entity.",
        }
        optional {
            reason: String = "`elimination`, `objective` or `time`, if the game says.",
        }
    }

    /// The player has reached the finish.
    Finished = "finished" {
        optional {
            place: i32 = "1 for the first to finish.",
            time: f32 = "The seconds that they took.",
        }
    }

    /// The player has reached a new stage.
    Split = "split" {
        required {
            stage: i32 = "How many stages they have reached in this run.",
            time: f32 = "The seconds since the run began.",
        }
    }

    /// A trap's button has been pressed.
    Trap = "trap" {
        required {
            by: Option<EntityId> = "Who pressed it, if anyone did.",
            does: String = "What the trap does, in words.",
        }
    }

    /// The player has been caught.
    Tagged = "tagged" {
        required {
            by: EntityId = "The seeker who caught them.",
        }
    }

    /// The player has become a zombie.
    Infected = "infected" {
        required {
            by: EntityId = "The zombie who infected them.",
        }
    }

    /// A barricade has given way.
    BarricadeBroken = "barricade_broken" {
        required {
            by: EntityId = "The zombie who broke it.",
        }
    }

    /// What the player tried is not allowed.
    Refused = "refused" {
        required {
            why: String = "The reason, in words for the player.",
        }
    }
}
