extends RefCounted
## What the HUD's parts show in one frame.

const Words := preload("words.gd")
const GOAL_BY_PHASE: Dictionary[String, String] = {
	"waiting": "Waiting for more players.",
	"preparing": "The round is about to begin.",
	"over": "The next round begins soon.",
}

var map: DotMapWorld
## The viewer's `state_of` and `own_state`.
var state: Dictionary
var own: Dictionary

var _items: Array[Dictionary]


func _init(its_map: DotMapWorld) -> void:
	map = its_map
	state = map.state_of(map.get_viewer())
	own = map.own_state()
	_items = map.hud_items()
	if is_plain(_items):
		_items.append_array(_from_facts().filter(_is_lacking))


## A game that does not say who the player is has the HUD fill in what it leaves out.
static func is_plain(hud_items: Array[Dictionary]) -> bool:
	return hud_items.all(func(item: Dictionary) -> bool: return item.kind != "identity")


func items(kind: String) -> Array[Dictionary]:
	return _items.filter(func(item: Dictionary) -> bool: return item.kind == kind)


## One field of each item of a kind, a line each.
func lines(kind: String, field: String) -> String:
	var texts: PackedStringArray = []
	for item: Dictionary in items(kind):
		texts.append(str(item[field]))
	return "\n".join(texts)


func is_alive() -> bool:
	return state.get("alive", false)


## A game without the service for it publishes the fact `blind`.
func is_blind() -> bool:
	return is_alive() and (own.blind or map.facts_of(map.get_viewer()).has("blind"))


func _is_lacking(item: Dictionary) -> bool:
	return items(str(item.kind)).is_empty()


## What can be told from the facts that the SDK's rounds and sides publish.
func _from_facts() -> Array[Dictionary]:
	var game: Dictionary = map.facts_of(DotMapWorld.NOBODY)
	var player: Dictionary = map.facts_of(map.get_viewer()) if state else {}
	var found: Array[Dictionary] = []
	if "role" in player or "side" in player:
		var text: String = "You are: %s" % player.get("role", player.get("side"))
		found.append({"kind": "identity", "text": text, "color": Color.WHITE})
	if str(game.get("phase")) in GOAL_BY_PHASE:
		found.append({"kind": "objective", "text": GOAL_BY_PHASE[game.phase]})
	elif game.get("phase_began") is float:
		var seconds: float = map.get_seconds() - game.phase_began
		found.append({"kind": "clock", "label": "Round time", "runs": "up", "seconds": seconds})
	if "winner" in game:
		var detail: String = "%s won." % Words.name_of(map, game.winner)
		var title: String = "The round is over"
		found.append({"kind": "banner", "title": title, "detail": detail, "color": Color.WHITE})
	return found
