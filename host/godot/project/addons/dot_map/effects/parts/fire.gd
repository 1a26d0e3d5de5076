extends "effect.gd"
## Flames that rise straight up, however the entity is turned.

const PLASMA: Color = Color(0.35, 0.6, 1.0)

@onready var _puffs: CPUParticles3D = $Puffs


func _start() -> void:
	var height: float = length("firesize", 64.0, 16.0, 256.0)
	_puffs.global_basis = Basis.IDENTITY
	_puffs.emission_sphere_radius = height / 6.0
	_puffs.initial_velocity_min = 0.6 * height / _puffs.lifetime
	_puffs.initial_velocity_max = height / _puffs.lifetime
	_puffs.scale_amount_min = height * 0.5
	_puffs.scale_amount_max = height * 0.8
	if number("firetype", 0.0, 0.0, 1.0) == 1.0:
		_puffs.color = PLASMA
	_puffs.emitting = true
