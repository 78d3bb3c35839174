import type { Controls } from "./controls.js";

/** Keys by button number in the standard mapping. Buttons 0 to 5 (A, B, X, Y and the shoulders) are the game's own. */
const FIXED_BUTTONS: Readonly<Record<number, string>> = {
  6: "MouseRight",
  7: "MouseLeft",
  8: "Escape",
  9: "Enter",
  12: "ArrowUp",
  13: "ArrowDown",
  14: "ArrowLeft",
  15: "ArrowRight",
};
const STICK_AS_KEY = 0.5;
const DEAD_ZONE = 0.15;
/** At full tilt, in screen widths a second. */
const POINTER_SPEED = 1.1;
/** While there is no gamepad, the browser is asked for one only this often. */
const SEARCH_SECONDS = 0.1;

/** Gamepads. The pad and left stick are the arrow keys; the right stick and the triggers are the mouse. */
export class Gamepads {
  private buttons: Readonly<Record<number, string>> = FIXED_BUTTONS;
  private held = new Set<string>();
  private hasArrows = true;
  private secondsToSearch = 0;

  constructor(private readonly controls: Controls) {}

  /** `keys` are those that the program is played with. */
  setKeys(keys: readonly string[]): void {
    const own = keys.filter((key) => !key.startsWith("Arrow") && key !== "Escape");
    this.buttons = { ...own, ...FIXED_BUTTONS };
    this.hasArrows = keys.some((key) => key.startsWith("Arrow"));
  }

  poll(seconds: number, screenWidth: number): void {
    this.secondsToSearch -= seconds;
    if (this.secondsToSearch > 0) return;
    const pads = connectedPads();
    this.secondsToSearch = pads.length > 0 ? 0 : SEARCH_SECONDS;
    const held = new Set<string>();
    for (const pad of pads) {
      for (const [index, key] of Object.entries(this.buttons)) if (pad.buttons[Number(index)]?.pressed) held.add(key);
      const [leftX = 0, leftY = 0, rightX = 0, rightY = 0] = pad.axes;
      if (this.hasArrows && Math.abs(leftX) > STICK_AS_KEY) held.add(leftX < 0 ? "ArrowLeft" : "ArrowRight");
      if (this.hasArrows && Math.abs(leftY) > STICK_AS_KEY) held.add(leftY < 0 ? "ArrowUp" : "ArrowDown");
      const [x, y] = this.hasArrows ? [rightX, rightY] : [leftX + rightX, leftY + rightY];
      const reach = POINTER_SPEED * screenWidth * seconds;
      if (Math.hypot(x, y) > DEAD_ZONE) this.controls.moveBy(Math.round(x * reach), Math.round(y * reach));
    }
    for (const key of this.held) if (!held.has(key)) this.controls.set(key, false);
    for (const key of held) this.controls.set(key, true);
    this.held = held;
  }
}

function connectedPads(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    // A page's permissions policy can forbid gamepads, and an insecure page may lack them.
    return [];
  }
}
