extends "effect.gd"
## A burst of sparks, which comes again for as long as the scene is there.

var _next_at: float = 0.0

@onready var _puffs: CPUParticles3D = $Puffs


func _process(_delta: float) -> void:
	if age() >= _next_at:
		_next_at = age() + 1.0 + randf() * number("maxdelay", 0.0, 0.0, 60.0)
		_puffs.initial_velocity_max = metres(100.0 + 40.0 * number("magnitude", 1.0, 1.0, 8.0))
		_puffs.restart()
