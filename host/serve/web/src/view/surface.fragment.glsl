uniform sampler2D image;
uniform sampler2D normals;
uniform sampler2D finishes;
uniform sampler2D emission;
uniform vec4 tint;
uniform float roughness;
uniform float metal;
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
varying vec3 vNormal;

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
  float bump = 1.0;
#ifdef BUMPS
  // Baked light has no direction, so the normal map is lit from a fixed one.
  bump = max(dot(texture2D(normals, vUv).rgb * 2.0 - 1.0, vec3(-0.35, 0.45, 0.82)) / 0.82, 0.2);
#endif
  vec2 finish = vec2(roughness, metal);
#ifdef HAS_FINISHES
  finish *= texture2D(finishes, vUv).gb;
#endif
  float gloss = 1.0 - finish.x;
  float facing = abs(dot(normalize(vNormal), normalize(vFromEye)));
  facing = clamp(facing + 0.5 * (bump - 1.0), 0.001, 0.999);
  float sheen = gloss * gloss * (0.04 * pow(facing, 12.0) + 0.3 * pow(1.0 - facing, 4.0));
  vec3 shown = (colour.rgb * bump + sheen * mix(vec3(1.0), 6.0 * colour.rgb, finish.y)) * light;
  shown = max(shown, colour.rgb * glow);
#ifdef EMITS
  shown += texture2D(emission, vUv).rgb;
#endif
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
