// Texel 0 is the exposure; 1 to 4 are the colour and the reach of the map's fog and of the
// skybox's; from 5 on, how bright each light style is.
uniform sampler2D state : filter_nearest, repeat_disable;

vec4 state_texel(int texel) {
	return texelFetch(state, ivec2(texel, 0), 0);
}

// Images are decoded here, because the renderers differ in whether they do that.
vec3 decoded(vec3 colour) {
	return mix(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, lessThan(colour, vec3(0.04045)));
}

// Linear light as this renderer wants it.
vec3 handed_over(vec3 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return max(1.055 * pow(max(colour, vec3(0.0)), vec3(1.0 / 2.4)) - 0.055, vec3(0.0));
#else
	return colour;
#endif
}

// Bright light rolls off instead of clipping.
vec3 developed(vec3 colour) {
	vec3 exposed = colour * state_texel(0).x;
	vec3 over = max(exposed - 0.6, vec3(0.0));
	return handed_over(exposed - over + 0.4 * over / (over + 0.4));
}
