extends Label
## It turns and takes a colour for a moment when the player's weapon has hurt another.

const Ancestry := preload("../ancestry.gd")
const Effects := preload("../effects.gd")
const Reading := preload("reading.gd")
const HIT_SECONDS: float = 0.35

@export var hit_color: Color = Color(1.0, 0.85, 0.3)
@export var kill_color: Color = Color(1.0, 0.25, 0.2)

var _hit_at: float = -INF
var _was_fatal: bool = false


func _ready() -> void:
	Ancestry.map_of(self).effect_raised.connect(_on_effect)


func show_reading(reading: Reading) -> void:
	visible = reading.is_alive() and not reading.is_blind()
	var is_fresh: bool = absf(reading.map.get_seconds() - _hit_at) < HIT_SECONDS
	text = "×" if is_fresh else "+"
	self_modulate = (kill_color if _was_fatal else hit_color) if is_fresh else Color.WHITE


func _on_effect(effect: Dictionary) -> void:
	if effect.kind == Effects.HIT_CONFIRMED:
		_hit_at = effect.since
		_was_fatal = effect.data[Effects.HIT_CONFIRMED_IS_FATAL]
