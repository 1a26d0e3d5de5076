extends "effect.gd"
## The screen fades to a colour, or from it.

const FADES_IN: int = 1
const STAYS: int = 8

@onready var _veil: ColorRect = $Layer/Veil


func _process(_delta: float) -> void:
	var seconds: float = number("duration", 0.0, 0.01, 1e4)
	var hold: float = number("holdtime", 0.0, 0.0, 1e4)
	var share: float = age() / seconds
	if has_flag(FADES_IN):
		share = 1.0 - (age() - hold) / seconds
	elif age() > seconds + hold and not has_flag(STAYS):
		share = 0.0
	_veil.color = Color(color(), color().a * clampf(share, 0.0, 1.0))
