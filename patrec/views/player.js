// The player's front end, the same in JupyterLab and in an exported page.
//
// `mount(el, link)` builds it. The link is where the pictures come from:
//   link.fetch({step, tween, picture, captions, code, scale, version})
//                                          -> Promise of {words, image, code}, or of {} if out of date
//   link.point({phase, x, y, step, scale}) -> Promise; absent where nothing can be edited
//   link.moved(step)                       optional
// A picture that someone waits for is fetched alone, and its captions and code once it is shown.
// An image is a data URL. `player.load(show)` starts a scene: see `outline`
// in player.py. If `show.steps` lists step numbers, only those are visited.

const AHEAD = 10, AHEAD_WHEN_IDLE = 2, BEHIND = 2, MOST_KEPT = 150, SMALLEST_TYPE = 60;
const TWEEN_MS = 70, SETTLE_MS = 120, STALE_MS = 200, WORRY_MS = 2000, PATIENCE_MS = 4000;

const icon = (path) => `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;
const PLAY = icon("M4 2l10 6-10 6z"), PAUSE = icon("M3 2h4v12H3zM9 2h4v12H9z");
const button = (name, title, face) =>
  `<button type="button" data-do="${name}" title="${title}" aria-label="${title}">${face}</button>`;

const TEMPLATE = `
  <div class="patrec-stage">
    <img class="patrec-picture" draggable="false" alt="">
    <div class="patrec-side" aria-live="polite">
      <div class="patrec-words patrec-caption"></div><div class="patrec-words"></div>
    </div>
    <div class="patrec-notice">Waiting for Python. If the kernel was restarted, run this cell again.</div>
  </div>
  <div class="patrec-bar">
    ${button("first", "First step (Home)", icon("M2 2h2v12H2zM14 2v12L5 8z"))}
    ${button("back", "Back (← or PageUp)", icon("M11 1l1.6 1.6L7.2 8l5.4 5.4L11 15 4 8z"))}
    ${button("play", "Play or pause (Space)", PLAY)}
    ${button("forward", "Forward (→ or PageDown)", icon("M5 1L3.4 2.6 8.8 8l-5.4 5.4L5 15l7-7z"))}
    ${button("last", "Last step (End)", icon("M12 2h2v12h-2zM2 2v12l9-6z"))}
    ${button("mark", "Next correction (N)", "")}
    <input type="range" min="0" value="0" aria-label="Step">
    <span class="patrec-count"></span>
    <select aria-label="Speed of play" title="Speed of play">
      <option value="1600">slow</option><option value="700" selected>steady</option>
      <option value="60">fast</option>
    </select>
    ${button("predict", "Ask before each step is shown (P)", "predict")}
    ${button("full", "Full screen (F)", icon("M1 1h5v2H3v3H1zM10 1h5v5h-2V3h-3zM1 10h2v3h3v2H1zM13 10h2v5h-5v-2h3z"))}
  </div>
  <div class="patrec-code" hidden><code></code>${button("copy", "Copy this line of code", "copy")}</div>`;

const KEYS = {
  ArrowRight: "forward", ArrowDown: "forward", PageDown: "forward",
  ArrowLeft: "back", ArrowUp: "back", PageUp: "back",
  Home: "first", End: "last", " ": "play", n: "mark", p: "predict", f: "full",
};

const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const afterPaint = (action) => requestAnimationFrame(() => setTimeout(action));
const write = (element, text) => { if (element.textContent !== text) element.textContent = text; };

// Decoded pictures, so that showing one takes no time and cannot flicker.
class Frames {
  kept = new Map();

  get(step, tween = 0) { return this.kept.get(`${step}/${tween}`); }

  put(step, tween, { image, words }) {
    const picture = Object.assign(new Image(), { src: image });
    picture.decode().catch(() => {}); // not awaited: the old picture stays until this one is ready
    this.kept.set(`${step}/${tween}`, { picture, image, words: { ...words } });
    if (this.kept.size <= MOST_KEPT) return;
    const distance = (key) => Math.abs(parseInt(key) - step);
    this.kept.delete([...this.kept.keys()].reduce((a, b) => (distance(a) >= distance(b) ? a : b)));
  }

  clear() { this.kept.clear(); }
}

class Player {
  frames = new Frames();
  pointerEvents = [];
  target = 1; // the step that is wanted
  onScreen = null; // the frame that is shown
  scale = 1;
  epoch = 0; // counts scenes and scales: a late picture from an earlier one is dropped
  quietUntil = 0;

  constructor(el, link) {
    this.link = link;
    this.root = Object.assign(document.createElement("div"), {
      className: "patrec-player", tabIndex: 0, innerHTML: TEMPLATE,
    });
    this.root.setAttribute("role", "group");
    this.root.setAttribute("aria-label", "Step-by-step player");
    this.root.dataset.lmSuppressShortcuts = "true"; // JupyterLab leaves our keys alone
    el.append(this.root);
    [this.img, this.caption, this.slider] = ["img", ".patrec-caption", "input"].map((s) => this.$(s));
    this.spare = this.caption.nextElementSibling; // hidden; the next caption is typeset in it
    this.listen();
  }

  $(selector) { return this.root.querySelector(selector); }

  listen() {
    const { root, img } = this;
    root.addEventListener("click", (event) => {
      const name = event.target.closest("button")?.dataset.do;
      if (name) this[name]();
    });
    root.addEventListener("keydown", (event) => {
      const name = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target.tagName === "SELECT") return;
      event.preventDefault();
      event.stopPropagation();
      this[name]();
    });
    root.addEventListener("mousedown", (event) => event.stopPropagation());
    root.addEventListener("focusin", () => this.settle());
    this.$("select").addEventListener("change", () => root.focus({ preventScroll: true }));
    this.slider.addEventListener("input", () => this.jump(this.stepAt(+this.slider.value)));
    const move = "onpointerrawupdate" in img ? "rawupdate" : "move"; // "move" waits for a frame
    for (const [phase, name] of Object.entries({ down: "down", move, up: "up", cancel: "cancel" })) {
      img.addEventListener(`pointer${name}`, (event) => this.point(phase, event));
    }
    this.resizing = new ResizeObserver(() => {
      this.fit(this.caption);
      this.spare.html = null;
      this.resized();
    });
    this.resizing.observe(img);
  }

  load(show) {
    this.epoch++;
    this.stop();
    this.frames.clear();
    this.show = show;
    this.scale = show.scale ?? 1;
    this.target = show.words.step;
    this.asking = false;
    this.frames.put(this.target, 0, show);
    this.root.style.setProperty("--aspect", show.size[0] / show.size[1]);
    this.root.classList.toggle("patrec-editable", Boolean(show.takesPointer && this.link.point));
    this.root.classList.toggle("patrec-still", show.length === 1);
    this.slider.max = this.count() - 1;
    const mark = this.$("[data-do=mark]");
    write(mark, `next ${show.markName}`);
    mark.title = mark.ariaLabel = `Next ${show.markName} (N)`;
    mark.hidden = !show.marks.length;
    this.showCode(show.code);
    this.settle();
    this.present();
    afterPaint(() => this.resized());
  }

  // The old line stays until the new one is known.
  showCode(code) {
    this.code = code;
    if (code === undefined) return;
    write(this.$("code"), code);
    this.$(".patrec-code").hidden = !code;
  }

  close() {
    this.stop();
    this.resizing.disconnect();
    this.frames.clear();
    this.show = null;
  }

  // Positions and step numbers

  count() { return this.show.steps?.length ?? this.show.length; }

  stepAt(position) {
    const inside = Math.max(0, Math.min(position, this.count() - 1));
    return this.show.steps?.[inside] ?? inside + 1;
  }

  positionOf(step) { return this.show.steps?.indexOf(step) ?? step - 1; }

  beside(offset) { return this.stepAt(this.positionOf(this.target) + offset); }

  // Commands

  first() { this.jump(this.stepAt(0)); }

  last() { this.jump(this.stepAt(Infinity)); }

  back() {
    this.stop();
    this.go(this.asking ? this.target : this.beside(-1));
  }

  forward() {
    this.stop();
    const ask = this.predicting && !this.asking && this.beside(1) === this.target + 1;
    this.go(ask ? this.target : this.beside(1), ask);
  }

  mark() {
    const next = this.show.marks.find((step) => step > this.target && this.positionOf(step) >= 0);
    this.jump(next ?? this.stepAt(Infinity));
  }

  async play() {
    if (this.playing) return this.jump(this.onScreen.words.step);
    const turn = (this.playing = {});
    this.$("[data-do=play]").innerHTML = PAUSE;
    this.go(this.beside(1) === this.target ? this.stepAt(0) : this.beside(1));
    while (this.playing === turn) {
      await new Promise((arrived) => { this.onArrival = arrived; this.checkArrival(); });
      if (this.playing === turn && this.beside(1) === this.target) return this.stop();
      await pause(+this.$("select").value);
      if (this.playing === turn) this.go(this.beside(1));
    }
  }

  stop() {
    if (this.playing) this.$("[data-do=play]").innerHTML = PLAY;
    this.playing = null;
  }

  predict() {
    this.predicting = !this.predicting;
    this.$("[data-do=predict]").ariaPressed = this.predicting;
    this.root.classList.toggle("patrec-predicting", this.predicting);
    this.stop();
    this.go(this.target, this.predicting && this.beside(1) === this.target + 1);
  }

  async full() {
    await (document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen());
    this.root.focus();
  }

  copy() {
    getSelection().selectAllChildren(this.$("code"));
    navigator.clipboard?.writeText(this.$("code").textContent).catch(() => {});
  }

  jump(step) {
    this.stop();
    this.settle();
    this.go(step);
  }

  go(step, asking = false) {
    this.target = step;
    this.asking = asking;
    if (Date.now() - this.sentAt > PATIENCE_MS) this.busy = false; // a reply was lost
    this.present();
    this.pump();
    this.link.moved?.(step);
  }

  // The screen

  async present() {
    const step = this.target, frame = this.frames.get(step);
    this.slider.value = this.positionOf(step);
    if (!frame) return;
    const earlier = this.onScreen;
    this.onScreen = frame;
    const growing = earlier?.words.step === step - 1 && earlier === this.frames.get(step - 1);
    const tweens = Array.from({ length: growing ? frame.words.tweens : 0 }, (_, i) =>
      this.frames.get(step, i + 1)).filter(Boolean);
    const turn = (this.animation = {});
    this.describe(frame);
    for (const tween of tweens) {
      this.img.src = tween.image;
      await pause(TWEEN_MS);
      if (this.animation !== turn) return;
    }
    this.img.src = frame.image;
    this.animation = null;
    this.checkArrival();
  }

  checkArrival() {
    if (!this.animation && this.onScreen?.words.step === this.target) this.onArrival?.();
  }

  describe(frame) {
    const { words } = frame;
    const total = this.predicting ? "" : ` of ${this.show.length}`;
    const chosen = this.show.steps ? ` (${this.count()} shown)` : "";
    write(this.$(".patrec-count"), `step ${words.step}${total}${chosen}`);
    this.$(".patrec-count").style.minWidth = `${8 + 2 * `${this.show.length}`.length + chosen.length}ch`;
    this.img.alt = words.alt;
    this.root.dataset.step = words.step;
    this.root.classList.toggle("patrec-asking", Boolean(this.asking));
    if (words.caption === undefined) {
      afterPaint(() => { frame.painted = true; this.pump(); });
      return;
    }
    this.captionedAt = Date.now();
    const html = this.withHint(this.asking ? words.question : words.caption);
    if (this.spare.html === html) {
      [this.caption, this.spare] = [this.spare, this.caption];
      for (const box of [this.caption, this.spare]) box.classList.toggle("patrec-caption");
    }
    this.wording = html; // if it is not typeset yet, let the picture reach the screen first
    afterPaint(() => this.typeset(this.caption, this.wording));
    this.prepareCaption();
  }

  withHint(html) {
    const hint = { className: "patrec-hint", textContent: this.show.hint };
    return html + (this.show.hint ? Object.assign(document.createElement("p"), hint).outerHTML : "");
  }

  prepareCaption() {
    clearTimeout(this.preparing);
    this.preparing = setTimeout(() => {
      const next = this.show && this.frames.get(this.beside(1));
      if (next?.words.caption) this.typeset(this.spare, this.withHint(next.words.caption));
    }, TWEEN_MS);
  }

  typeset(box, html) {
    if (box.html === html) return;
    box.innerHTML = box.html = html;
    this.fit(box);
  }

  // Shrink the type, by as much as the overflow suggests, until all of it shows.
  fit(box) {
    box.style.fontSize = "";
    for (let size = 100; size > SMALLEST_TYPE;) {
      const high = box.scrollHeight / box.clientHeight, wide = box.scrollWidth / box.clientWidth;
      if (!(high > 1 || wide > 1)) break;
      size = Math.max(SMALLEST_TYPE, size / Math.max(wide, Math.sqrt(high)) - 4);
      box.style.fontSize = `${size}%`;
    }
  }

  resized() {
    if (!this.show || !this.img.clientWidth) return;
    const needed = (this.img.clientWidth * devicePixelRatio) / this.show.size[0];
    const scale = Math.min(3, Math.ceil(needed * 20) / 20), blurred = scale > this.scale;
    this.scale = scale;
    if (!blurred || this.link.fixedScale) return;
    this.epoch++;
    this.frames.clear();
    this.pump();
  }

  // One request at a time, the most urgent first

  point(phase, event) {
    if (phase === "down") this.root.focus({ preventScroll: true });
    if (!this.root.classList.contains("patrec-editable")) return;
    if (phase === "down" ? event.button !== 0 : !this.dragging) return;
    if (phase === "down") {
      this.jump(this.target);
      this.img.setPointerCapture(event.pointerId);
    }
    this.dragging = phase === "down" || phase === "move";
    const box = this.img.getBoundingClientRect();
    if (phase === "move" && this.pointerEvents.at(-1)?.phase === "move") this.pointerEvents.pop();
    this.pointerEvents.push({
      phase: this.dragging ? phase : "up",
      x: (event.clientX - box.left) / box.width,
      y: (box.bottom - event.clientY) / box.height,
    });
    this.pump();
  }

  // After a change, more are likely: leave the kernel free for a moment.
  settle() {
    this.quietUntil = Date.now() + SETTLE_MS;
    setTimeout(() => this.pump(), SETTLE_MS + 5);
  }

  wanted() {
    const current = this.frames.get(this.target);
    if (!current) return { step: this.target, tween: 0, picture: true, captions: !!this.playing };
    if (current.words.caption === undefined) {
      const soon = !current.painted && !this.pointerEvents.length;
      return soon ? null : { step: this.target, tween: 0, picture: false, captions: true };
    }
    if (this.dragging || Date.now() < this.quietUntil) return null;
    const active = this.playing || this.root.matches(":focus-within");
    const ahead = Array.from({ length: active ? AHEAD : AHEAD_WHEN_IDLE }, (_, i) => i + 1);
    const behind = Array.from({ length: active ? BEHIND : 0 }, (_, i) => -i - 1);
    for (const offset of [...ahead.slice(0, 2), ...behind, ...ahead.slice(2)]) {
      const step = this.beside(offset), frame = this.frames.get(step);
      if (frame?.words.caption === undefined) return { step, tween: 0, picture: !frame, captions: true };
      for (let tween = 1; step > this.target && tween <= frame.words.tweens; tween++) {
        if (!this.frames.get(step, tween)) return { step, tween, picture: true, captions: false };
      }
    }
    return null;
  }

  async pump() {
    if (this.busy || !this.show) return;
    const wanted = this.wanted(); // in a long drag, the captions get a turn now and then
    const overdue = wanted?.picture === false && Date.now() - this.captionedAt > STALE_MS;
    const event = !overdue && this.pointerEvents.shift();
    if (!event && !wanted) return;
    const turn = (this.busy = {});
    this.sentAt = Date.now();
    const worry = setTimeout(() => this.root.classList.add("patrec-waiting"), WORRY_MS);
    let answered = false;
    try {
      answered = await (event ? this.link.point({ ...event, step: this.target, scale: this.scale }) : this.fetch(wanted));
      clearTimeout(worry);
      this.root.classList.remove("patrec-waiting");
    } catch { /* the kernel is gone, and the notice will say so */ }
    if (this.busy === turn) this.busy = false;
    if (answered) this.pump();
  }

  async fetch(request) {
    const { epoch, scale } = this, { step, tween } = request;
    const code = request.captions && this.code === undefined;
    const reply = await this.link.fetch({ ...request, code, scale, version: this.show.version });
    if (epoch !== this.epoch || !this.show) return true;
    if (!reply.words) return false;
    if (code) this.showCode(reply.code);
    if (request.picture) this.frames.put(step, tween, reply);
    const frame = this.frames.get(step, tween);
    Object.assign(frame?.words ?? {}, reply.words);
    if (frame === this.onScreen) this.describe(frame);
    else if (step === this.target && !tween) this.present();
    else this.prepareCaption();
    return true;
  }
}

export function mount(el, link) { return new Player(el, link); }

export default {
  render({ model, el }) {
    const waiting = new Map();
    const ask = (request) => new Promise((resolve) => {
      const id = `${Math.random()}`; // other views of this widget hear the replies too
      waiting.set(id, resolve);
      model.send({ ...request, id });
    });
    const receive = ({ id, ...reply }) => {
      waiting.get(id)?.(reply);
      waiting.delete(id);
    };
    let reporting;
    const moved = (step) => {
      clearTimeout(reporting);
      reporting = setTimeout(() => {
        model.set("step", step);
        try { model.save_changes(); } catch { /* no kernel: the player says so itself */ }
      }, SETTLE_MS);
    };
    const player = mount(el, { fetch: ask, point: ask, moved });
    const load = () => {
      clearTimeout(reporting);
      player.load(model.get("show"));
      follow();
      player.pump();
    };
    const follow = () => queueMicrotask(() => {
      if (!player.show) return;
      const step = player.stepAt(model.get("step") - 1);
      if (step !== player.target) player.jump(step);
    });
    model.on("msg:custom", receive);
    model.on("change:show", load);
    model.on("change:step", follow);
    load();
    return () => player.close();
  },
};
