extends "effect.gd"
## The pieces of what has broken, from all through the box that it filled.

## By a word in the name of their material.
@export var colors: Dictionary[String, Color] = {
	"wood": Color(0.45, 0.32, 0.2),
	"metal": Color(0.45, 0.47, 0.5),
	"flesh": Color(0.55, 0.12, 0.1),
	"glass": Color(0.78, 0.9, 1.0),
}

@onready var _puffs: CPUParticles3D = $Puffs


func _start() -> void:
	if "low" in data and "high" in data:
		var box: AABB = AABB(place("low"), place("high") - place("low")).abs()
		global_position = box.get_center()
		_puffs.emission_box_extents = box.size / 2.0
	if "velocity" in data and way("velocity") != Vector3.ZERO:
		_puffs.direction = way("velocity").normalized()
		_puffs.spread = 15.0
		_puffs.initial_velocity_min = 0.8 * way("velocity").length()
		_puffs.initial_velocity_max = way("velocity").length()
	for word: String in colors:
		if str(data.material).containsn(word):
			_puffs.color = colors[word]
	_puffs.amount = int(number("count", _puffs.amount, 1.0, 64.0))
	_puffs.emitting = true
