// A character, lit by the baked light of the floor under it.
shader_type spatial;
render_mode unshaded;

uniform sampler2D image : source_color, hint_default_white, filter_linear_mipmap;
uniform vec3 tint : source_color = vec3(1.0);
uniform vec3 light : source_color = vec3(1.0);

varying float shade;

void vertex() {
	// From a fixed direction, so that its form shows.
	shade = 0.78 + 0.22 * dot(normalize(mat3(MODEL_MATRIX) * NORMAL), vec3(0.48, 0.82, -0.32));
}

void fragment() {
	ALBEDO = texture(image, UV).rgb * tint * light * shade;
}
