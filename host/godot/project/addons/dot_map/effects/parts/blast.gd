extends "effect.gd"
## An explosion or a shock wave. Its particles are made for a radius of one metre.

const NO_FIREBALL: int = 4


func _start() -> void:
	if effect.kind == "explosion" and has_flag(NO_FIREBALL):
		$Puffs.free()
	scale = Vector3.ONE * length("radius", 128.0, 48.0, 320.0)
	for puffs: CPUParticles3D in get_children():
		puffs.emitting = true
