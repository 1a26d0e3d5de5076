// Where the sky shows. It hides whatever of the map lies behind.
render_mode unshaded, fog_disabled;

uniform bool has_skybox = false;
uniform sampler2D skybox : source_color, filter_linear, repeat_disable;

void fragment() {
	vec3 way = normalize(mat3(INV_VIEW_MATRIX) * VERTEX);
	ALBEDO = has_skybox ? texture(skybox, SCREEN_UV).rgb : sky_colour(way);
}
