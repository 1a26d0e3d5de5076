extends Node3D
## A simple person made of boxes, who walks, crouches and faces their aim. A scene that takes its
## place needs `pose` and `hand_position`, has its feet at its origin, and faces along -Z.

const Paint := preload("paint.gd")
const Stance := preload("stance.gd")
## As the scene is built, in metres.
const HEIGHT: float = 1.8
const THIGH: float = 0.425
## In their own heights: how far they go in one step of each leg, and how fast at a full run.
const STRIDE: float = 1.8
const RUN_SPEED: float = 2.0

var _walked: float = 0.0

@onready var _paint: Paint = Paint.new(self, "Suit")
@onready var _hips: Node3D = $Hips
@onready var _torso: Node3D = $Hips/Torso
@onready var _head: Node3D = $Hips/Torso/Head
@onready var _hand: Node3D = $Hips/Torso/RightArm/Hand
@onready var _arms: Array[Node3D] = [$Hips/Torso/LeftArm, $Hips/Torso/RightArm]
@onready var _legs: Array[Node3D] = [$Hips/LeftLeg, $Hips/RightLeg]
@onready var _knees: Array[Node3D] = [$Hips/LeftLeg/Knee, $Hips/RightLeg/Knee]


func pose(stance: Stance, delta: float) -> void:
	_paint.show_in(stance.color, stance.light)
	scale = Vector3.ONE * stance.height / HEIGHT
	_walked += stance.level_speed() * delta
	var swing: float = sin(TAU * _walked / STRIDE) * minf(stance.level_speed() / RUN_SPEED, 1.0)
	var is_lying: bool = stance.posture == "lying"
	var is_hunched: bool = stance.posture == "hunched"
	var bend: float = 1.35 * stance.crouch
	var lean: float = 0.8 * stance.crouch + (0.45 if is_hunched else 0.0)
	var aim: float = stance.pitch + lean
	_hips.position.y = 0.15 if is_lying else 2.0 * THIGH * cos(bend)
	_hips.rotation.x = PI / 2.0 if is_lying else 0.0
	_torso.rotation.x = -lean
	_head.rotation.x = clampf(aim, -0.8, 1.2)

	# Arms that hold or reach follow the aim, and others hang and swing.
	var reaches: bool = not is_lying and (stance.is_armed or is_hunched or stance.recoil > 0.0)
	for side: int in 2:
		var own: float = swing if side == 0 else -swing
		_legs[side].rotation.x = bend - 0.6 * own
		_knees[side].rotation.x = -0.7 * maxf(own, 0.0) - 2.0 * bend
		_arms[side].rotation.x = aim + 0.4 * stance.recoil if reaches else 0.6 * own - PI / 2.0
	_arms[0].rotation.y = -0.8 if reaches and stance.is_armed else 0.0


## In the scene.
func hand_position() -> Vector3:
	return _hand.global_position
