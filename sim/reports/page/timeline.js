// The timeline's view: zooming, panning and picking.

class Timeline {
    constructor(run, choose) {
        this.run = run;
        this.choose = choose;
        this.rows = timelineRows(run);
        this.axis = html("canvas");
        this.canvas = html("canvas", {
            id: "lanes", role: "img",
            "aria-label": "The timeline. The list of events holds the same as text.",
            pointerdown: event => this.press(event),
            pointermove: event => this.move(event),
            pointerup: event => this.release(event),
            pointercancel: () => { this.grip = null; },
        });
        this.canvas.addEventListener("wheel", event => this.wheel(event), {passive: false});
        this.status = html("span", {id: "view", class: "faint"});
        const lanes = [...new Set(run.ports.map(port => port.lane))];
        this.element = card({id: "timeline", "aria-label": `Lanes: ${lanes.join(", ")}`},
            bar(html("h2", {}, "Timeline"), key("input", "input"), key("output", "output"),
                run.transfers.length > 0 && key("traffic", "traffic"),
                run.model && key("window", "allowed"), html("span", {class: "rest"}), this.status,
                button("+", "Zoom in (+, or the wheel)", () => this.zoom(0.5)),
                button("\u2212", "Zoom out (-)", () => this.zoom(2)),
                button("Event", "Zoom to the chosen event", () => this.focus(this.chosen, 3)),
                button("All", "Show the whole run (0)", () => this.showAll())),
            html("div", {}, this.axis, html("div", {class: "lanes"}, this.canvas)));
        const last = run.ports.reduce((most, port) => Math.max(most, port.marks.at(-1)?.x ?? 0),
                                      Math.max(run.end.x, 0));
        this.extent = {left: Math.min(run.start.x, 0), right: last};
        this.view = this.padded(this.extent.left, this.extent.right);
        new ResizeObserver(() => this.paint()).observe(this.element);
    }

    padded(left, right) {
        const margin = Math.max(right - left, 200) * 0.04;
        return {left: left - margin, right: right + margin};
    }

    show({left, right}) {
        const whole = Math.max(this.extent.right - this.extent.left, 1e9);
        // Far from the verdict, numbers are too coarse for single nanoseconds.
        const width = clamp(right - left, Math.max(10, Math.abs(left) * 1e-13), whole * 8);
        const start = clamp(left, this.extent.left - width * 0.9, this.extent.right - width * 0.1);
        this.view = {left: start, right: start + width};
        this.paint();
    }

    showAll() { this.show(this.padded(this.extent.left, this.extent.right)); }

    /** Shows the message with so many events before it, and the windows that it is judged by. */
    focus(message, context) {
        let first = message;
        for (let count = 0; first.previous && (count < context || first.x === message.x); ++count) {
            first = first.previous;
        }
        const left = Math.min(first.x, message === this.run.culprit ? 0 : first.x);
        const edges = (this.run.windowsBefore(message)?.windows ?? [])
            .map(each => this.run.xOf(each.endless ? each.opens : each.closes));
        const right = Math.min(Math.max(message.x, ...edges), message.x + 3 * (message.x - left));
        this.show(this.padded(left, right + (right - left) * 0.05));
    }

    zoom(factor, about) {
        const {left, right} = this.view;
        const isInView = left <= this.chosen.x && this.chosen.x <= right;
        const fixed = about ?? (isInView ? this.chosen.x : (left + right) / 2);
        if (factor < 1 && right - left <= 10) return;
        this.show({left: fixed - (fixed - left) * factor, right: fixed + (right - fixed) * factor});
    }

    pan(by, from = this.view) { this.show({left: from.left + by, right: from.right + by}); }

    select(message) {
        this.chosen = message;
        const {left, right} = this.view;
        this.pan(message.x < left || message.x > right ? message.x - (left + right) / 2 : 0);
    }

    timeAPixel() { return (this.view.right - this.view.left) / (this.canvas.clientWidth - GUTTER); }

    locate(event) {
        const box = this.canvas.getBoundingClientRect();
        const pixels = event.clientX - box.left - GUTTER;
        return {x: this.view.left + pixels * this.timeAPixel(), y: event.clientY - box.top, pixels};
    }

    /** The message nearest to the pointer, in its row if that has any. */
    pick(event) {
        const {x, y} = this.locate(event);
        const row = this.rows.find(each => each.top <= y && y < each.bottom);
        const marks = row?.marks?.length ? row.marks : this.run.messages;
        const index = countBefore(marks, x);
        const [before, after] = [marks[index - 1], marks[index]];
        const nearest = !after || (before && x - before.x < after.x - x) ? before : after;
        return nearest.message ?? nearest;
    }

    wheel(event) {
        const {x, pixels} = this.locate(event);
        // Over the names, the wheel scrolls.
        if (pixels < 0) return;
        event.preventDefault();
        const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
        const turn = clamp(event.deltaY * (event.deltaMode ? 40 : 1), -300, 300);
        if (Math.abs(sideways) >= Math.abs(event.deltaY)) this.pan(sideways * this.timeAPixel());
        else this.zoom(Math.exp(turn / 300), x);
    }

    press(event) {
        this.grip = {at: event.clientX, view: this.view, moved: false};
        if (event.isTrusted) this.canvas.setPointerCapture(event.pointerId);
    }

    move(event) {
        if (!this.grip) {
            const message = this.pick(event);
            this.canvas.title =
                `${timeText(message.t)}  ${shortened(this.run.textOf(message), 200)}`;
            return;
        }
        const pixels = this.grip.at - event.clientX;
        this.grip.moved ||= Math.abs(pixels) > 3;
        if (this.grip.moved) this.pan(pixels * this.timeAPixel(), this.grip.view);
    }

    release(event) {
        if (this.grip && !this.grip.moved) this.choose(this.pick(event));
        this.grip = null;
    }

    paint() {
        if (!this.chosen || this.canvas.clientWidth === 0) return;
        const {run, view} = this;
        const height = this.rows.at(-1)?.bottom ?? HEIGHTS.port;
        const painter = new Painter(this.canvas, height, run, view);
        const isDetailed = painter.lanes(this.rows, this.chosen);
        this.axis.style.width = `${this.canvas.clientWidth}px`;
        new Painter(this.axis, AXIS_HEIGHT, run, view).axis();
        const inner = index => clamp(index, 1, run.messages.length - 1);
        const count = inner(countBefore(run.messages, view.right)) -
                      inner(countBefore(run.messages, view.left));
        this.status.textContent =
            `${grouped(count)} of ${grouped(run.messages.length - 2)} in view` +
            (isDetailed ? "" : "; zoom in for windows and arrows");
    }
}
