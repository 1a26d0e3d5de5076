extends "effect.gd"
## A flash in front of whoever fires.


func _start() -> void:
	var entity: int = effect.entity
	var state: Dictionary = map.state_of(entity)
	var weapon: Dictionary = state.get("weapon", {})
	visible = "pitch" in state and not weapon.get("melee", false)
	if visible:
		var pitch: float = state.pitch
		var eye_height: float = state.eye_height
		var body: Transform3D = map.shown_transform(entity)
		var muzzle: Vector3 = Vector3(8.0, -7.0, -40.0).rotated(Vector3.RIGHT, pitch) * metres(1.0)
		global_position = body * (Vector3.UP * eye_height + muzzle)
