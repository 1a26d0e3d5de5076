extends RefCounted
## Times, names and the SDK's events, in words for a player.

const Events := preload("../events.gd")
## For a game with no feed of its own. `who` is the event's player, and the rest are its values.
const SENTENCES: Dictionary[String, String] = {
	Events.FINISHED: "{who} finished",
	Events.SPLIT: "{who} reached stage {stage}",
	Events.TRAP: "{by} set off a trap",
	Events.TAGGED: "{by} caught {who}",
	Events.INFECTED: "{by} infected {who}",
	Events.BARRICADE_BROKEN: "{by} broke a barricade",
	Events.PICKUP: "{who} picked something up",
}


## Such as `1:05` or `1:05.20`.
static func time(seconds: float, decimals: int) -> String:
	var scale: int = 10 ** decimals
	var steps: int = floori(maxf(seconds, 0.0) * scale + 1e-6)
	var whole: int = floori(float(steps) / scale)
	var text: String = "%d:%02d" % [floori(whole / 60.0), whole % 60]
	return text + "." + str(steps % scale).pad_zeros(decimals) if decimals > 0 else text


static func capitalised(text: String) -> String:
	return text.left(1).to_upper() + text.substr(1)


## Of a player, or of a side that is given as text.
static func name_of(map: DotMapWorld, who: Variant) -> String:
	if who is String:
		return capitalised(str(who))
	var id: int = who if who is int else DotMapWorld.NOBODY
	var known: String = map.state_of(id).get("player_name", "")
	return known if known else "Someone"


## Empty if the event is not worth a line.
static func sentence(map: DotMapWorld, event: Dictionary) -> String:
	var data: Dictionary = event.data
	var pattern: String = SENTENCES.get(event.kind, "")
	var values: Dictionary = {"stage": data.get("stage")}
	values.merge({"who": name_of(map, event.player), "by": name_of(map, data.get("by"))})
	var text: String = pattern.format(values)
	if text and data.get("time") is float:
		var seconds: float = data.time
		text += " in " + time(seconds, 2)
	return text
