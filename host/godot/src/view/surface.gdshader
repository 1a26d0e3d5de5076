// Baked light is given off as emission, so that a game's own lights can still add to it.
render_mode ambient_light_disabled, specular_disabled, fog_disabled;
#ifdef TWO_SIDED
render_mode cull_disabled;
#endif
#ifdef ADDS
render_mode blend_add;
#endif

uniform sampler2D image : hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D normals : filter_linear_mipmap, repeat_enable;
uniform sampler2D finishes : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D emission : hint_default_black, filter_linear_mipmap, repeat_enable;
uniform float roughness = 1.0;
uniform float metal = 0.0;
// The share of its distance by which it is drawn nearer, to win over what lies in its plane.
uniform float nearer = 0.0;
uniform vec2 repeats = vec2(1.0);
// How far a belt has carried its texture.
uniform float slide = 0.0;
uniform vec3 tint = vec3(1.0);
uniform float alpha = 1.0;
uniform float glow = 0.0;
uniform vec3 around = vec3(1.0);
uniform bool is_far = false;

uniform sampler2D atlas : filter_linear, repeat_disable;
uniform sampler2DArray styled : filter_linear, repeat_disable;
uniform int styles = 0;
uniform float styled_share = 0.0;
uniform float intensity = 1.0;

varying vec3 shade;

void vertex() {
	UV.x -= slide;
	// From a fixed direction, so that what has no lightmap still shows its form.
	vec3 facing = normalize(mat3(MODEL_MATRIX) * NORMAL);
	shade = around * COLOR.rgb * (0.68 + 0.32 * dot(facing, vec3(0.48, 0.82, -0.32)));
#ifdef VERTEX_LIGHT
	shade = 2.0 * COLOR.rgb;
#endif
	vec3 seen = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	POSITION = PROJECTION_MATRIX * vec4(seen * (1.0 - nearer), 1.0);
}

void fragment() {
	vec4 texel = texture(image, UV * repeats);
	vec3 colour = decoded(texel.rgb) * tint;
	vec3 lit = shade;
#ifdef BAKED
	lit = vec3(0.0);
	if (UV2.y < styled_share) {
		for (int style = 0; style < styles; style++) {
			vec3 at = vec3(UV2.x, UV2.y / styled_share, float(style));
			lit += decoded(textureLod(styled, at, 0.0).rgb) * state_texel(5 + style).x;
		}
	} else {
		lit = decoded(textureLod(atlas, UV2, 0.0).rgb);
	}
	lit *= intensity;
#endif

	float bump = 1.0;
#ifdef BUMPS
	// Baked light has no direction, so the normal map is lit from a fixed one.
	bump = max(dot(texture(normals, UV * repeats).rgb * 2.0 - 1.0, vec3(-0.35, 0.45, 0.82)) / 0.82, 0.2);
#endif
	vec2 finish = vec2(roughness, metal) * texture(finishes, UV * repeats).gb;
	float gloss = 1.0 - finish.x;
	float facing = clamp(abs(dot(NORMAL, VIEW)) + 0.5 * (bump - 1.0), 0.001, 0.999);
	float sheen = gloss * gloss * (0.04 * pow(facing, 12.0) + 0.3 * pow(1.0 - facing, 4.0));
	vec3 shown = (colour * bump + sheen * mix(vec3(1.0), 6.0 * colour, finish.y)) * lit;
	shown = max(shown, colour * glow) + decoded(texture(emission, UV * repeats).rgb);

	// The original squares the fog's share.
	vec3 haze = state_texel(is_far ? 3 : 1).rgb;
	vec3 reach = state_texel(is_far ? 4 : 2).xyz;
	float share = clamp((length(VERTEX) - reach.x) / (reach.y - reach.x), 0.0, reach.z);
#ifdef ADDS
	haze = vec3(0.0);
#endif
	EMISSION = developed(mix(shown, haze, share * share));
	ALBEDO = handed_over(colour * (1.0 - share * share));
#ifdef CUTS_OUT
	ALPHA = texel.a * alpha;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
#ifdef BLENDS
	ALPHA = texel.a * alpha * COLOR.a;
#endif
}
