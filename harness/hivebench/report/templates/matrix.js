// A triangle of small plots: bars, curves, heat maps or dots, by the kinds of the two variables.
const PLOT = { width: 156, height: 110, left: 42, right: 152, top: 6, bottom: 94 };

// `highlighted` is a Set of executions, or null. `choose` gets the executions of a mark and their description.
function drawMatrix(data, highlighted, choose) {
  const factors = Object.keys(data.levels).filter((name) => data.levels[name].length > 1);
  const variables = [...factors, ...data.numbers, ...data.measures];
  const levels = (name) => data.levels[name] ?? [...new Set(known(data.executions, name).map((each) => each[name]))].sort((a, b) => a - b);
  const lit = (executions) => (highlighted ? executions.filter((each) => highlighted.has(each)) : executions);
  const ink = (engine) => data.colours[data.levels.engine.indexOf(engine)];

  function mark(tag, attributes, executions, name, value) {
    const element = svg(tag, { class: lit(executions).length ? "mark" : "mark dim", ...attributes }, svg("title", {}, `${name}: ${value}`));
    element.addEventListener("click", () => choose(executions, name));
    return element;
  }

  function bars(x, y) {
    const byLevel = groups(known(data.executions, y), (each) => each[x]);
    const tops = [...byLevel.values()].flatMap((own) => [middle(own, y), middle(lit(own), y) ?? 0]);
    const up = linear(0, Math.max(0, ...tops), PLOT.bottom, PLOT.top);
    const across = bands(levels(x), PLOT.left, PLOT.right);
    const marks = [...byLevel].flatMap(([level, own]) => {
      const box = (value) => ({ x: across(level) + across.step * 0.1, width: across.step * 0.8, y: up(value), height: PLOT.bottom - up(value) });
      const fill = x === "engine" ? ink(level) : "#4a6378";
      const whole = mark("rect", { ...box(middle(own, y)), fill, ...(highlighted && { class: "mark dim" }) }, own, `${x} ${level}`, short(middle(own, y)));
      return [whole, highlighted && lit(own).length > 0 && svg("rect", { ...box(middle(lit(own), y)), fill, class: "part" })];
    });
    return [marks, bandLabels(across, true), rangeLabels(up, false)];
  }

  function curves(x, y) {
    const points = [...groups(known(known(data.executions, x), y), (each) => each.engine)].map(([engine, own]) =>
      [...groups(own, (each) => each[x])].sort(([a], [b]) => a - b).map(([at, same]) => (
        { engine, at, same, value: middle(lit(same), y) ?? middle(same, y) })));
    const across = linear(levels(x)[0], levels(x).at(-1), PLOT.left + 4, PLOT.right - 4);
    const up = linear(0, Math.max(0, ...points.flat().map((point) => point.value)), PLOT.bottom, PLOT.top);
    const lines = points.map((line) => svg("polyline", {
      points: line.map((point) => `${across(point.at)},${up(point.value)}`).join(" "), fill: "none", stroke: ink(line[0].engine),
      class: line.some((point) => lit(point.same).length) ? "" : "dim" }));
    const dots = points.flat().map(({ engine, at, same, value }) =>
      mark("circle", { cx: across(at), cy: up(value), r: 3, fill: ink(engine) }, same, `${engine}, ${x} ${at}`, short(value)));
    return [lines, dots, rangeLabels(across, true), rangeLabels(up, false)];
  }

  function heat(x, y) {
    const tiles = [...groups(known(known(data.executions, x), y), (each) => JSON.stringify([each[x], each[y]])).values()];
    const seconds = (own) => middle(lit(own), "seconds") ?? middle(own, "seconds");
    const shade = linear(0, Math.max(0, ...tiles.map(seconds)), 97, 22);
    const across = bands(levels(x), PLOT.left, PLOT.right);
    const down = bands(levels(y), PLOT.top, PLOT.bottom);
    const marks = tiles.map((own) => mark("rect",
      { x: across(own[0][x]), y: down(own[0][y]), width: across.step, height: down.step, fill: `hsl(207 70% ${shade(seconds(own))}%)` },
      own, `${x} ${own[0][x]}, ${y} ${own[0][y]}`, `${short(seconds(own))} s`));
    return [marks, bandLabels(across, true), bandLabels(down, false)];
  }

  function dots(x, y) {
    const executions = known(known(data.executions, x), y);
    const most = (name) => executions.reduce((most, each) => Math.max(most, each[name]), 0);
    const across = linear(0, most(x), PLOT.left, PLOT.right - 3);
    const up = linear(0, most(y), PLOT.bottom, PLOT.top);
    const marks = executions.map((each) => mark("circle", { cx: across(each[x]), cy: up(each[y]), r: 2.2, fill: ink(each.engine) },
      [each], [...factors.map((factor) => each[factor]), `round ${each.round}`].join(", "), `${short(each[x])}, ${short(each[y])}`));
    return [marks, rangeLabels(across, true), rangeLabels(up, false)];
  }

  function plot(x, y) {
    const draw = !data.measures.includes(y) ? heat : data.measures.includes(x) ? dots : data.numbers.includes(x) ? curves : bars;
    const frame = svg("path", { d: `M${PLOT.left},${PLOT.top}V${PLOT.bottom}H${PLOT.right}`, class: "frame" });
    const attributes = { width: PLOT.width, height: PLOT.height, class: draw.name, role: "img", "aria-label": `${y} by ${x}` };
    return html("td", {}, svg("svg", attributes, frame, ...draw(x, y)));
  }

  const rows = variables.slice(1).map((y, row) => html("tr", {},
    html("th", { scope: "row" }, html("span", {}, y)), variables.slice(0, row + 1).map((x) => plot(x, y)),
    row + 2 < variables.length && html("th", { scope: "col" }, `${y} ↓`)));
  const heading = html("tr", {}, html("td"), html("th", { scope: "col" }, `${variables[0]} ↓`));
  document.querySelector("#matrix").replaceChildren(heading, ...rows);
}

const known = (executions, name) => executions.filter((each) => each[name] !== null);

function middle(executions, name) {
  const values = executions.map((each) => each[name]).sort((a, b) => a - b);
  return values.length ? (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2 : null;
}

function linear(low, high, from, to) {
  return Object.assign((value) => from + ((value - low) / (high - low || 1)) * (to - from), { ends: [low, high] });
}

function bands(levels, from, to) {
  const step = (to - from) / levels.length;
  return Object.assign((level) => from + levels.indexOf(level) * step, { levels, step });
}

function label(text, position, below) {
  const place = below ? { x: position, y: PLOT.height - 4, "text-anchor": "middle" } : { x: PLOT.left - 3, y: position + 3, "text-anchor": "end" };
  return svg("text", place, text);
}

function rangeLabels(scale, below) {
  const ends = scale.ends.filter(Number.isFinite);
  return ends.map((end, last) => label(short(end), scale(end) - (below && last ? 8 : 0), below));
}

// Where they do not all fit, the first and the last; every mark has its name as a tooltip.
function bandLabels(scale, below) {
  const fits = scale.step >= (below ? 22 : 10);
  const room = below && fits ? Math.floor(scale.step / 5) : 7;
  const cut = (name) => (name.length > room ? `${name.slice(0, room - 1)}…` : name);
  const shown = fits ? scale.levels : [scale.levels[0], scale.levels.at(-1)];
  return shown.map((level, last) => label(cut(String(level)), scale(level) + scale.step / 2 - (below && !fits && last ? 5 : 0), below));
}
