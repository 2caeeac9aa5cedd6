// A run, made ready to draw. Its messages lie between two that stand for its start and its end.
//
// Each has its exact time `t`, and `x`: nanoseconds from the verdict, as a number. That is exact
// where it matters most, however long the run.

class Run {
    constructor(data) {
        Object.assign(this, data);
        this.at = BigInt(data.at);
        for (const port of this.ports) Object.assign(port, {marks: [], plots: []});
        this.transfers = [];
        this.waits = [];
        let previous = null;
        this.messages.forEach((message, index) => {
            this.prepare(message, index);
            if (message.kind === "traffic" || message.kind === "step" || message.ignored) {
                message.previous = previous;
                return;
            }
            if (message.windows !== undefined) this.waits.push(message);
            message.previous = previous;
            previous = message;
        });
        this.start = this.messages[0];
        this.end = this.messages.at(-1);
        for (const port of this.ports) this.addPlots(port);
        this.culprit = this.verdict === "pass" ? null : this.findCulprit();
    }

    xOf(time) { return Number(time - this.at); }

    prepare(message, index) {
        message.index = index;
        message.t = BigInt(message.t);
        message.x = this.xOf(message.t);
        const port = this.ports[message.port];
        if (!port) {
            message.kind = index === 0 ? "start" : "end";
            return;
        }
        message.kind = message.step ? "step" : message.arrives ? "traffic"
                     : port.input ? "input" : "output";
        port.marks.push({x: message.x, message});
        if (!message.arrives) return;
        message.arrives = message.arrives.map(BigInt);
        for (const time of message.arrives) {
            this.ports[message.to].marks.push({x: this.xOf(time), message});
        }
        this.transfers.push(message);
    }

    addPlots(port) {
        port.marks.sort((first, second) => first.x - second.x);
        // What arrives over a link is plotted where it was sent.
        if (port.input && !port.tested) return;
        port.values.forEach((name, index) => {
            const points = port.marks.filter(mark => mark.message.values?.length > index)
                .map(({x, message}) => ({x, message, value: message.values[index]}));
            if (points.length === 0) return;
            const low = points.reduce((least, point) => Math.min(least, point.value), Infinity);
            const high = points.reduce((most, point) => Math.max(most, point.value), -Infinity);
            port.plots.push({name, points, low, high});
        });
    }

    /** The event that the verdict is about, or else the end. */
    findCulprit() {
        const isEvent = message => message.kind === "input" || message.kind === "output";
        const then = this.messages.filter(message => message.x === 0 && isEvent(message));
        if (this.cause === "refused-output") {
            return then.findLast(message => message.kind === "output") ?? this.end;
        }
        return this.messages.find(message => message.unexplained && message.x >= 0 &&
                                             this.cause !== "none") ?? this.end;
    }

    /** "level(3)". */
    actionOf(message) {
        const values = message.values ? `(${message.values.join(", ")})` : "";
        return (message.name ?? this.ports[message.port].name) + values;
    }

    textOf(message) {
        if (message.kind === "start") return this.skipped ? "(earlier events)" : "start";
        if (message.kind === "end") return "end of the trace";
        if (message.kind === "step") return message.name ?? "";
        const action = this.actionOf(message);
        const copies = message.arrives?.length ?? message.copies;
        const fate = message.ignored ? " (ignored)" : copies === 0 ? " (lost)"
                   : copies > 1 ? " (repeated)" : "";
        if (message.kind === "input") return `${action}?${fate}`;
        if (message.kind === "output") return `${action}!${fate}`;
        const [from, to] = [this.ports[message.port], this.ports[message.to]];
        return `${from.lane}.${action} \u2192 ${to.lane}.${to.name}${fate}`;
    }

    toneOf(message) { return message === this.culprit ? this.verdict : message.kind; }

    /** What the model allowed between the event before and this one. */
    windowsBefore(message) {
        if (message.windows === undefined) return null;
        const [count, list, followed] = this.windows[message.windows];
        const since = message.previous.t;
        const windows = list.map(([port, action, opens, strictStart, closes, strictEnd, endless,
                                   edge]) => ({
            port, action, strictStart, strictEnd, endless, edge: this.edges[edge],
            opens: since + BigInt(opens), closes: since + BigInt(closes),
        }));
        return {count, windows, since, followed: followed && since + BigInt(followed)};
    }

    stateAfter(message) {
        if (message?.state === undefined) return null;
        const [count, list] = this.states[message.state];
        const configurations = list.map(([locations, slots, clocks, pending]) =>
            ({locations, slots, clocks, pending}));
        return {count, configurations};
    }
}
