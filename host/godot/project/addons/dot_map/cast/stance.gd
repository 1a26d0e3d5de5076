extends RefCounted
## All that a character scene is told in each frame.

## By the map's team number, for a player whom the game has given no appearance.
const TEAM_COLORS: Dictionary[int, Color] = {
	0: Color("e8c15a"),
	1: Color("b0b6c0"),
	2: Color("e2574c"),
	3: Color("4c8fe2"),
}
const OTHER_TEAMS_COLOR: Color = Color("6fcf7a")
const RECOIL_SECONDS: float = 0.2

## Of their side.
var color: Color
## The baked light where they stand.
var light: Color
## `upright`, `hunched` or `lying`.
var posture: String
## In metres, when they stand.
var height: float
## From 0, standing, to 1.
var crouch: float
## In radians; above 0 looks up.
var pitch: float
## In their own heights a second, smoothed.
var velocity: Vector3
var is_armed: bool
## From 1 as they attack, to 0.
var recoil: float


static func color_of(state: Dictionary) -> Color:
	var appearance: Dictionary = state.get("appearance", {})
	return appearance.get("color", TEAM_COLORS.get(state.get("team", 0), OTHER_TEAMS_COLOR))


static func recoil_after(seconds: float) -> float:
	return clampf(1.0 - seconds / RECOIL_SECONDS, 0.0, 1.0)


func level_speed() -> float:
	return Vector2(velocity.x, velocity.z).length()
