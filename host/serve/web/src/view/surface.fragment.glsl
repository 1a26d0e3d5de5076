uniform sampler2D image;
uniform vec4 tint;
uniform float glow;
uniform float additive;
uniform float cutOff;
uniform float frame;
uniform float isDefault;
uniform float showsDefaults;

uniform sampler2D atlas;
uniform sampler2D styled;
uniform float styledShare;
uniform float intensity;

uniform vec3 hazeColour;
// Where it starts, where it is whole, and the most that it reaches.
uniform vec3 haze;

varying vec2 vUv;
varying vec2 vLightUv;
varying vec4 vShade;
varying vec3 vFromEye;

void main() {
  vec4 colour = texture2D(image, vUv) * tint;
  if (frame != 0.0) {
    // Steps of the golden ratio keep the hues of neighbouring frames far apart.
    vec3 hue = 1.0 + cos(6.2832 * (fract(frame * 0.618) + vec3(0.0, 0.333, 0.667)));
    colour.rgb = mix(colour.rgb, hue * dot(colour.rgb, vec3(0.333)), 0.6);
  }
#ifdef CUTS_OUT
  if (colour.a < cutOff) discard;
#endif
#ifdef BAKED
  vec3 light = intensity * (vLightUv.y < styledShare
    ? texture2D(styled, vLightUv / vec2(1.0, styledShare)).rgb
    : texture2D(atlas, vLightUv).rgb);
#else
  vec3 light = vShade.rgb;
#endif
  vec3 shown = colour.rgb * max(light, glow);
  float stripe = step(0.5, fract((gl_FragCoord.x + gl_FragCoord.y) / 12.0));
  shown = mix(shown, vec3(1.0, 0.05, 0.6), 0.4 * stripe * isDefault * showsDefaults);

  // The engine squares the share.
  float share = clamp((length(vFromEye) - haze.x) / (haze.y - haze.x), 0.0, haze.z);
  shown = mix(shown, hazeColour * (1.0 - additive), share * share);
  gl_FragColor = vec4(shown, colour.a * vShade.a);
#ifdef OPAQUE
  gl_FragColor.a = 1.0;
#endif
  #include <colorspace_fragment>
}
