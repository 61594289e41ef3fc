// One query on one engine: each dataset's tasks by node, on a common time axis.
function setUpTimelines(data) {
  const choices = [...document.querySelectorAll("#why select")];
  const panels = document.querySelector("#timelines");

  function show(dataset) {
    const chosen = data.details.filter((detail) => choices.every((choice) => detail[choice.name] === choice.value));
    chosen.sort((a, b) => data.levels.dataset.indexOf(a.dataset) - data.levels.dataset.indexOf(b.dataset));
    const tasks = chosen.flatMap((detail) => detail.tasks);
    const stages = [...groups(tasks, (task) => task.stage).keys()];
    // Once the palette is used up, it comes round again darker.
    const colourOf = (stage) => {
      const number = stages.indexOf(stage);
      const darker = 45 * (Math.floor(number / data.colours.length) % 2);
      return `color-mix(in srgb, ${data.colours[number % data.colours.length]}, black ${darker}%)`;
    };
    const span = tasks.reduce((most, task) => Math.max(most, task.end), Math.max(...chosen.map((detail) => detail.seconds)));
    panels.replaceChildren(...chosen.map((detail) => panel(detail, span, colourOf, detail.dataset === dataset)));
    if (!chosen.length) panels.append(html("p", { class: "quiet" }, "This has not run yet."));
  }

  for (const choice of choices) {
    choice.append(...data.levels[choice.name].map((level) => new Option(level, level)));
    choice.parentElement.hidden = ["cluster", "variant", "streams"].includes(choice.name) && choice.length === 1;
    choice.addEventListener("change", () => show());
  }
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-query]");
    if (!link) return;
    for (const choice of choices) choice.value = link.dataset[choice.name];
    show(link.dataset.dataset);
  });
  show();
}

function panel(detail, span, colourOf, chosen) {
  const phases = Object.entries(detail.phases).filter(([, seconds]) => seconds !== null);
  const settings = Object.entries(detail.settings).map(([name, value]) => `SET ${name}=${value};\n`).join("");
  return html("article", { class: chosen ? "chosen" : "" },
    html("h3", {}, `${detail.dataset}: ${detail.seconds.toFixed(1)} s `, html("small", {}, `round ${detail.round}`)),
    detail.error && html("pre", { class: "bad" }, `${detail.status}: ${detail.error}`),
    html("p", { class: "quiet" }, phases.map(([phase, seconds]) => `${phase} ${seconds.toFixed(2)} s`).join(" · ")),
    detail.statements.length > 0 && html("div", { class: "scroll" }, statementTable(detail.statements)),
    detail.tasks.length > 0 ? timeline(detail, span, colourOf) : html("p", { class: "quiet" }, "No task is known."),
    html("ul", {}, detail.findings.map((finding) => html("li", {}, finding))),
    detail.tasks.length > 0 && html("div", { class: "scroll" }, stageTable(detail.tasks, colourOf)),
    html("details", {}, html("summary", {}, "SQL"), html("pre", {}, settings + detail.sql)),
    html("details", {}, html("summary", {}, "Plan"), html("pre", { class: "plan" }, detail.plan ?? "Hive gave no plan.")));
}

function timeline(detail, span, colourOf) {
  const percent = (seconds) => `${(100 * Math.min(Math.max(seconds, 0), span)) / span}%`;
  const byNode = groups(detail.tasks, (task) => task.node);
  const rows = [...new Set([...Object.keys(detail.served), ...byNode.keys()])].map((node) => {
    const laneEnds = [];
    const bars = (byNode.get(node) ?? []).map((task) => {
      // Clocks round, so a task may seem to start a moment before the last one in its slot ended.
      const free = laneEnds.findIndex((end) => end <= task.start + 0.05);
      const lane = free < 0 ? laneEnds.length : free;
      laneEnds[lane] = task.end;
      const place = `left: ${percent(task.start)}; width: ${percent(task.end - task.start)}; top: ${lane * 20 + 4}px`;
      const unusual = task.outcome !== "succeeded" ? " lost" : task.locality && task.locality !== "node" ? " remote" : "";
      return html("i", { class: `task${unusual}`, title: describe(task), style: `${place}; --ink: ${colourOf(task.stage)}` });
    });
    const lanes = html("span", { class: "lanes", style: `height: ${Math.max(1, laneEnds.length) * 20 + 6}px` },
      html("i", { class: "extent", style: `width: ${percent(detail.seconds)}` }), bars);
    return html("div", {}, html("span", {}, node, node in detail.served && html("small", {}, `served ${size(detail.served[node])}`)), lanes);
  });
  const step = [0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, Infinity].find((step) => span / step <= 6);
  const ticks = Array.from({ length: Math.floor((0.96 * span) / step) + 1 }, (_, number) => number * step || 0);
  const axis = ticks.map((tick) => html("b", { style: `left: ${percent(tick)}` }, `${short(tick)} s`));
  const marks = [["remote", "Striped tasks ran away from their blocks."], ["lost", "Outlined tasks failed or were killed."]];
  const explained = marks.filter(([name]) => rows.some((row) => row.querySelector(`.${name}`))).map(([, text]) => text);
  return html("div", { class: "timeline" }, rows,
    html("div", { class: "ticks" }, html("span"), html("span", { class: "lanes" }, axis)),
    html("small", {}, explained.join(" ")));
}

function describe(task) {
  return [
    `${task.stage}, ${(task.end - task.start).toFixed(2)} s, ${task.outcome}`,
    task.records_in !== null && `${task.records_in.toLocaleString("en")} rows in`,
    task.bytes_in && `${size(task.bytes_in)} from HDFS`,
    task.locality && `locality: ${task.locality}`,
  ].filter(Boolean).join("\n");
}

function row(tag, cells) {
  return html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
}

function statementTable(statements) {
  const rows = statements.map((each) => row("td", [html("code", {}, each.opening), each.line, `${each.seconds.toFixed(2)} s`]));
  return html("table", { class: "stages statements" }, row("th", ["statement", "line", "time"]), rows);
}

function stageTable(tasks, colourOf) {
  const rows = [...groups(tasks, (task) => task.stage)].map(([stage, own]) => {
    const total = (name, format) =>
      own.every((task) => task[name] === null) ? "" : format(own.reduce((sum, task) => sum + task[name], 0));
    const longest = Math.max(...own.map((task) => task.end - task.start));
    return row("td", [key(colourOf(stage), stage), own.length, `${longest.toFixed(1)} s`,
      total("records_in", short), total("bytes_in", size), total("shuffle_bytes", size)]);
  });
  return html("table", { class: "stages legend" }, row("th", ["stage", "tasks", "longest", "rows in", "HDFS", "shuffle"]), rows);
}
