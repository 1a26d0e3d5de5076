extends "effect.gd"
## A spray where a shot or a blow has landed, and the spot that it leaves on the world.

@export var blood: Color = Color(0.67, 0.08, 0.08)

@onready var _puffs: CPUParticles3D = $Puffs
@onready var _spot: MeshInstance3D = $Spot


func _start() -> void:
	var normal: Vector3 = way("normal").normalized()
	if normal != Vector3.ZERO:
		global_basis = Basis(Quaternion(Vector3.BACK, normal))
	_spot.visible = data.is_fixed
	if data.is_body:
		_puffs.color = blood
		_puffs.scale_amount_max *= 2.5
	_puffs.emitting = true
