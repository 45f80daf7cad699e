// What viser's page cannot do by itself: pose puppets, keep models' own normals, cast one sharp
// shadow, and tell when a key is let go. It is run each time that the page connects.
// `settings` comes from script.py.

const NO_TONE_MAPPING = 0; // as three.js numbers it; the colours are then those of the cameras
const SHADOW_PIXELS = 2048;
const SUN_DISTANCE = 60;
const KEY_REPEAT_MILLISECONDS = 100;

window.rollwalk?.abort();
const { signal } = (window.rollwalk = new AbortController());

function finishModel(mesh, renderer) {
  const normals = mesh.geometry?.getAttribute("_normal");
  if (!normals) return;
  mesh.geometry.setAttribute("normal", normals).deleteAttribute("_normal");
  mesh.frustumCulled &&= !mesh.isSkinnedMesh; // its bounds are those of its first pose
  for (const material of [mesh.material].flat()) {
    material.flatShading = false;
    material.needsUpdate = true;
    if (material.map) {
      material.map.anisotropy = Math.min(8, renderer.capabilities.getMaxAnisotropy());
      material.map.needsUpdate = true;
    }
  }
}

// A puppet's bones come as the arrays of a hidden node.
function posePuppet(node, pose) {
  const bones = node?.getObjectByProperty("isSkinnedMesh", true)?.skeleton.bones;
  if (!bones || bones.shownPose === pose) return;
  bones.shownPose = pose;
  bones.forEach((bone, index) => {
    const [w, x, y, z] = pose.batched_wxyzs.subarray(4 * index, 4 * index + 4);
    bone.quaternion.set(x, y, z, w);
    bone.position.fromArray(pose.batched_positions, 3 * index);
    bone.scale.fromArray(pose.batched_scales, 3 * index);
  });
  node.updateMatrixWorld(true);
}

// The shadow's pixels are spent on what the camera is looking at.
function aimSun(viewer, castsShadow) {
  const node = viewer.nodeRefFromName[settings.sun];
  const sun = node?.getObjectByProperty("isDirectionalLight", true);
  if (!sun || !viewer.cameraControl) return;
  const focus = viewer.cameraControl.getTarget(sun.target.position, false);
  const reach = Math.min(Math.max(1.3 * focus.distanceTo(viewer.camera.position), 3), 50);
  node.getWorldPosition(sun.position).setLength(SUN_DISTANCE).add(focus);
  sun.parent.worldToLocal(sun.position);
  sun.updateMatrixWorld();
  sun.target.updateMatrixWorld();
  sun.castShadow = castsShadow;
  sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
  Object.assign(sun.shadow, { radius: 2.5, normalBias: (5 * reach) / SHADOW_PIXELS });
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, bottom: -reach, top: reach });
  Object.assign(sun.shadow.camera, { near: 1, far: 2 * SUN_DISTANCE }).updateProjectionMatrix();
}

function beforeEachFrame(viewer, renderer) {
  const nodes = window.__viserSceneTree.getState();
  renderer.toneMapping = NO_TONE_MAPPING;
  viewer.scene.traverse((object) => finishModel(object, renderer));
  for (const [name, node] of Object.entries(nodes)) {
    if (node && name.endsWith(settings.bones)) {
      const puppet = viewer.nodeRefFromName[name.slice(0, -settings.bones.length)];
      posePuppet(puppet, node.message.props);
    }
  }
  aimSun(viewer, nodes[settings.shadows] !== undefined);
}

// The keys that are down are told again and again, so that a page that goes quiet stops driving.
function watchKeys(viewer, { uuid, letters }) {
  const held = new Set();
  let count = 0;
  const tell = () => {
    const value = `${[...held].join("")} ${++count}`;
    viewer.sendMessage({ type: "GuiUpdateMessage", uuid, updates: { value } });
  };
  const listen = (kind, listener) => window.addEventListener(kind, listener, { signal });
  listen("keydown", (event) => {
    const letter = event.key.toUpperCase();
    const isTyping = event.target.matches?.("input:not([readonly], [type=checkbox]), textarea");
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (letters.includes(letter) && !held.has(letter) && !isTyping && !isShortcut) {
      held.add(letter);
      tell();
    }
  });
  listen("keyup", (event) => held.delete(event.key.toUpperCase()) && tell());
  listen("blur", () => held.size > 0 && (held.clear(), tell()));
  const timer = setInterval(() => held.size > 0 && tell(), KEY_REPEAT_MILLISECONDS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

function start() {
  const viewer = window.__viserMutable;
  if (signal.aborted) return;
  if (!viewer?.scene) return setTimeout(start, 20);
  viewer.scene.onBeforeRender = (renderer) => beforeEachFrame(viewer, renderer);
  if (settings.keys) watchKeys(viewer, settings.keys);
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = 'img[src^="blob:"] { width: 100%; border-radius: 4px }';
  signal.addEventListener("abort", () => style.remove());
  viewer.requestRender();
}

start();
