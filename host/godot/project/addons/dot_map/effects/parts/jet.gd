extends "effect.gd"
## Puffs that leave the entity one after another, grow, and fade: steam, smoke, or a particle
## system.

## In map units, where the effect does not say.
@export var usual_length: float = 80.0
@export var usual_speed: float = 120.0
@export var usual_size: float = 16.0

@onready var _puffs: CPUParticles3D = $Puffs


func _start() -> void:
	var speed: float = length("speed", usual_speed, 1.0, 2000.0)
	var sizes: Curve = Curve.new()
	sizes.max_value = 100.0
	sizes.add_point(Vector2(0.0, 3.0 * length("startsize", usual_size, 1.0, 256.0)))
	sizes.add_point(Vector2(1.0, 3.0 * length("endsize", usual_size, 1.0, 256.0)))
	_puffs.scale_amount_curve = sizes
	_puffs.lifetime = clampf(length("jetlength", usual_length, 1.0, 4096.0) / speed, 0.2, 20.0)
	_puffs.preprocess = minf(age(), _puffs.lifetime)
	_puffs.initial_velocity_min = speed * 0.85
	_puffs.initial_velocity_max = speed
	_puffs.emission_sphere_radius = length("basespread", 2.0, 1.0, 512.0)
	_puffs.color = color()
	_puffs.emitting = true
