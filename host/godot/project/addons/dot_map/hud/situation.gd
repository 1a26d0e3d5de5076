extends ColorRect
## Why the player cannot play just now, in words and in a veil over the view. A blind player's is
## opaque.

const Ancestry := preload("../ancestry.gd")
const Events := preload("../events.gd")
const Reading := preload("reading.gd")
const Words := preload("words.gd")
const HURT_SECONDS: float = 0.4

@export var blind_color: Color = Color(0.02, 0.02, 0.03)
@export var dead_color: Color = Color(0.25, 0.0, 0.0, 0.4)
@export var hurt_color: Color = Color(0.8, 0.0, 0.0, 0.3)

var _health: int = 0
var _hurt_at: float = -INF
## A latecomer who watches has not died.
var _has_lived: bool = false
var _cause: String = ""

@onready var _map: DotMapWorld = Ancestry.map_of(self)
@onready var _headline: Label = $Words/Headline
@onready var _detail: Label = $Words/Detail


func _ready() -> void:
	_map.event_raised.connect(_on_event)


func show_reading(reading: Reading) -> void:
	var health: int = reading.state.get("health", 0)
	if health < _health:
		_hurt_at = _map.get_seconds()
	_health = health
	_has_lived = _has_lived or reading.is_alive()
	var hurt: float = clampf(1.0 - absf(_map.get_seconds() - _hurt_at) / HURT_SECONDS, 0.0, 1.0)
	color = Color(hurt_color, hurt_color.a * hurt)

	if reading.state.is_empty():
		_say("", "")
	elif not reading.is_alive():
		_speak_to_the_dead(reading.own)
	elif reading.is_blind():
		color = blind_color
		_say("You are blindfolded", str(reading.own.why_blind))
	elif reading.state.camera != DotMapWorld.NOBODY:
		_say("", "You are looking through one of the map's cameras.")
	else:
		_say("", "You are held in place for now." if reading.own.frozen else "")


func _speak_to_the_dead(own: Dictionary) -> void:
	var headline: String = "You died" if _has_lived else ""
	if own.watching != DotMapWorld.NOBODY:
		var watched: String = Words.name_of(_map, own.watching)
		_say(headline, "%sYou watch %s. Click for the next." % [_cause, watched])
	elif own.flies:
		_say(headline, _cause + "You can fly about and watch.")
	else:
		color = dead_color
		_say(headline, _cause + "R asks to respawn.")


func _say(headline: String, detail: String) -> void:
	_headline.text = headline
	_detail.text = detail


func _on_event(event: Dictionary) -> void:
	if event.kind == Events.DIED and event.player == _map.get_viewer():
		var data: Dictionary = event.data
		var killer: int = data.killer if data.get("killer") is int else DotMapWorld.NOBODY
		var is_known: bool = killer != event.player and _map.state_of(killer).get("player_name")
		_cause = "%s killed you. " % Words.name_of(_map, killer) if is_known else ""
