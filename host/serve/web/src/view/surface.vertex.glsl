attribute vec2 uv1;
uniform vec2 repeat;
uniform vec3 light;
#include <skinning_pars_vertex>

varying vec2 vUv;
varying vec2 vLightUv;
varying vec4 vShade;
varying vec3 vFromEye;
varying vec3 vNormal;

void main() {
  #include <beginnormal_vertex>
  #include <begin_vertex>
  #include <skinbase_vertex>
  #include <skinnormal_vertex>
  #include <skinning_vertex>
  mat4 placed = modelMatrix;
  vShade = vec4(light, 1.0);
#ifdef USE_INSTANCING
  placed *= instanceMatrix;
  vShade.rgb = instanceColor;
#endif
#ifdef FADES
  vShade.a = color.a;
#endif
  vec3 facing = normalize(mat3(placed) * objectNormal);
#ifdef VERTEX_LIGHT
  vShade.rgb = 2.0 * color.rgb;
#else
  // From a fixed direction, so that what has no baked light still shows its form.
  vShade.rgb *= 0.68 + 0.32 * dot(facing, vec3(0.48, 0.32, 0.82));
#endif
  vUv = uv * repeat;
  vLightUv = uv1;
  vec4 seen = viewMatrix * placed * vec4(transformed, 1.0);
  vFromEye = seen.xyz;
  vNormal = mat3(viewMatrix) * facing;
  gl_Position = projectionMatrix * seen;
}
