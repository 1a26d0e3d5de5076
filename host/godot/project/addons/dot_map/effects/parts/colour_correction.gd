extends "effect.gd"
## The look-up table is the author's art, so a faint tint stands in.

@onready var _tint: ColorRect = $Layer/Tint


func _process(_delta: float) -> void:
	var share: float = minf(age() / number("fadeinduration", 0.0, 0.01, 1e4), 1.0)
	_tint.modulate.a = share * number("maxweight", 1.0, 0.0, 1.0)
