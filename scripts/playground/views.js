// What each view of the playground asks for, and the command line that asks for the same.
/* exported views, commandWords */
"use strict";

// The estimates of cost are for the compiled command, which is several times faster than a browser.
const budget = "5s";

/**
 * A field that is empty is left out of the request, and so takes the library's default.
 * @param {string} text
 */
const number = text => (text === "" ? undefined : Number(text));

/**
 * For each view, the jobs that its fields describe. Each job's answer replaces the one before.
 * @type {Record<string, (fields: Record<string, string>) => Job[]>}
 */
const views = {
  spectrum(f) {
    const flags = {
      kernel: [f.kernel, f.other].filter(Boolean),
      k: f.k,
      pattern: f.pattern ? [f.pattern] : undefined,
      zeta: number(f.zeta),
      dim: number(f.dim),
      budget,
    };
    return [{ command: "spectrum", flags }];
  },

  bias(f) {
    const side = Number(f.side);
    const isImage = f.input === "image";
    /** @param {string | number} place a number or a range, along each axis */
    const patternAt = place => `${Number(f.degree)}@${isImage ? `r${place}c${place}` : place}`;
    const moving = patternAt(`0..${side - 1}`);
    const flags = {
      kernel: [`${f.kernel}:depth=${Number(f.depth)},q=${Number(f.filter)},head=${f.head}`],
      shape: [...(isImage ? [side, side] : [side]), Number(f.zeta)].join("x"),
      k: f.pixels === "2" ? `${patternAt(Math.floor(side / 2))}:${moving}` : moving,
      budget,
    };
    return [{ command: "spectrum", flags }];
  },

  curve(f) {
    const flags = {
      teacher: `${f.teacher}:c=chordal,s=${Number(f["teacher-filter"])}`,
      student: [`${f.student}:c=chordal,s=${Number(f["student-filter"])}`],
      domain: "torus",
      dim: number(f.dim),
      noise: number(f.noise),
      ridge: f.ridge || undefined,
      sizes: [16, 32, 64, 128, 256, 512, 1024].filter(size => size <= Number(f.size)),
      budget,
    };
    return [
      { command: "curve", flags: { ...flags, "predict-only": true } },
      { command: "curve", flags: { ...flags, seed: number(f.seed), predict: true } },
    ];
  },
};

/**
 * Returns the quoted words of the shell command that writes a job's table and figure.
 * @param {Job} job
 */
function commandWords({ command, flags }) {
  const words = ["convspectra", command];
  for (const [name, value] of Object.entries(flags)) {
    if (value === true) {
      words.push("--" + name);
    } else if (Array.isArray(value) && typeof value[0] === "string") {
      for (const item of value) words.push("--" + name, String(item));
    } else if (value !== undefined) {
      words.push("--" + name, String(value));
    }
  }
  words.push("-o", command + ".csv", "-o", command + ".svg");
  return words.map(word => (/^[\w@:=,./+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
}
