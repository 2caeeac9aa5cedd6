// Times as text. They are BigInts of nanoseconds, and are shown exactly.

const SECOND = 1000000000n;
const UNITS = [["d", 86400n * SECOND], ["h", 3600n * SECOND], ["min", 60n * SECOND],
               ["s", SECOND], ["ms", 1000000n], ["us", 1000n], ["ns", 1n]];

/** As the terminal writes it. */
function timeText(time) {
    if (time < 0n) return "-" + timeText(-time);
    for (const [name, length] of UNITS) {
        const rest = time % length;
        if (time < length || (length > SECOND && rest !== 0n)) continue;
        if (rest === 0n) return `${time / length} ${name}`;
        return `${time / length}.${String(length + rest).slice(1).replace(/0+$/, "")} ${name}`;
    }
    return "0 s";
}

const ROUND_STEPS = [
    ...[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap(power => [1, 2, 5].map(step => step * 10 ** power)),
    ...[10, 20, 30, 60, 120, 300, 600, 1200, 1800].map(seconds => seconds * 1e9),
    ...[1, 2, 3, 6, 12].map(hours => hours * 3600e9),
    ...[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000].map(days => days * 86400e9),
];

/** The round times from `first` to `last`, at least `gap` apart. */
function roundTimes(first, last, gap) {
    const step = BigInt(ROUND_STEPS.find(each => each >= gap) ?? ROUND_STEPS.at(-1));
    const times = [];
    for (let time = first <= 0n ? 0n : (first + step - 1n) / step * step; time <= last;
         time += step) {
        times.push(time);
    }
    return times;
}
