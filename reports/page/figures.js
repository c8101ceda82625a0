// Tensors as tables and heat maps, boxes, and error curves. Numbers stay text; only colours come from parsing them.

const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);
const shapeText = (shape) => `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;
const valueAt = (tensor, position) => tensor.values[position - (tensor.start ?? 0)];

function indexText(position, shape) {
  const index = [];
  for (const length of [...shape].reverse()) {
    index.unshift(position % length);
    position = Math.floor(position / length);
  }
  return `[${index.join(", ")}]`;
}

function tensorCaption(tensor) {
  const layout = tensor.layout ? `, ${tensor.layout}` : "";
  return [h("b.name", null, tensor.label), h("span.muted", null, ` ${tensor.dtype} ${shapeText(tensor.shape)}${layout}`)];
}

function tensorGrid(tensor) {
  const { shape, values } = tensor;
  const width = shape.length > 1 && shape.at(-1) <= 16 ? shape.at(-1) : 16;
  const shown = Math.min(values.length, width * 12);
  const rows = [];
  for (let start = 0; start < shown; start += width) {
    const place = shown > width && h("th", { scope: "row" }, indexText(start, shape));
    rows.push(h("tr", null, place, values.slice(start, start + width).map((value) => h("td", null, value))));
  }
  const rest = sizeOf(shape) - shown;
  return h("figure.tensor", null, h("figcaption", null, tensorCaption(tensor)),
    rows.length ? h("div.scroll", { tabindex: 0 }, h("table.grid", null, h("tbody", null, rows))) : nothing("no elements"),
    rest > 0 && h("p.muted", null, `and ${plural(rest, "more element")}; the script has them all`));
}

// The last two axes around one position, as far as the stored window reaches.
function planeOf(tensor, position = 0) {
  if (!tensor || tensor.shape.length < 2 || !tensor.values.length) return null;
  const [height, width] = tensor.shape.slice(-2);
  const first = Math.floor(position / (height * width)) * height * width;
  const start = tensor.start ?? 0;
  const cells = tensor.values.map((text, i) => ({ text, number: Number(text), position: start + i }))
    .filter((cell) => cell.position >= first && cell.position < first + height * width);
  for (const cell of cells) Object.assign(cell, { row: Math.floor((cell.position - first) / width), column: cell.position % width });
  return cells.length > 1 ? { height, width, cells } : null;
}

function heatCells(plane, reach, marked = []) {
  return plane.cells.map(({ text, number, position, row, column }) => {
    const finite = Number.isFinite(number);
    const strength = finite ? 0.06 + (0.8 * Math.abs(number)) / reach : 0.25;
    const sign = marked.includes(position) ? "✕" : !finite && text.replace("inf", "∞").replace("nan", "?").slice(0, 2);
    return svg("g", null, svg("title", null, `[${row}, ${column}] ${text}`),
      svg("rect", { x: column, y: row, width: 1, height: 1, "fill-opacity": strength,
        class: !finite ? "odd" : number < 0 ? "below" : "above" }),
      sign && svg("text", { x: column + 0.5, y: row + 0.72, class: "mark" }, sign));
  });
}

const reachOf = (planes) => Math.max(Number.MIN_VALUE,
  ...planes.flatMap((plane) => plane.cells.map((cell) => Math.abs(cell.number)).filter(Number.isFinite)));

function heatMap(title, plane, reach, marked) {
  const top = plane.cells[0].row;
  const height = plane.cells.at(-1).row + 1 - top;
  const scale = Math.min(36, 260 / plane.width, 260 / height);
  return h("figure", null, h("figcaption", null, title),
    svg("svg", { class: "heat", role: "img", "aria-label": `Heat map of ${title}`, viewBox: `0 ${top} ${plane.width} ${height}`,
      width: plane.width * scale, height: Math.max(height * scale, 8), preserveAspectRatio: "none" }, heatCells(plane, reach, marked)));
}

const isBoxes = (tensor) => /box|roi|anchor|proposal/.test(tensor.label) && [4, 5].includes(tensor.shape.at(-1));

function boxesOf(tensor, scale) {
  const stride = tensor.shape.at(-1);
  const boxes = [];
  for (let i = 0; i + stride <= Math.min(tensor.values.length, 24 * stride); i += stride) {
    boxes.push({ name: `${tensor.label}[${i / stride}]`, corners: tensor.values.slice(i + stride - 4, i + stride).map((text) => text * scale) });
  }
  return boxes.filter((box) => box.corners.every(Number.isFinite));
}

function boxFigure(finding) {
  const scale = Number(finding.options.spatial_scale ?? 1);
  const sets = finding.inputs.filter(isBoxes).map((tensor) => boxesOf(tensor, scale));
  const image = planeOf(finding.inputs.find((tensor) => tensor.shape.length === 4 && tensor.label !== "cotangent"));
  const corners = sets.flat().map((box) => box.corners).concat(image ? [[0, 0, image.width, image.height]] : []);
  if (!sets.flat().length) return null;
  const [xs, ys] = [0, 1].map((axis) => corners.flatMap((box) => [box[axis], box[axis + 2]]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left || 1, Math.max(...ys) - top || 1];
  const unit = Math.max(width / 520, height / 300);
  const drawn = sets.map((boxes, set) => boxes.map(({ name, corners: [x1, y1, x2, y2] }, i) =>
    svg("g", { class: `series s${set % 4}` }, svg("title", null, `${name}: ${[x1, y1, x2, y2].join(", ")}`),
      svg("path", { d: `M${x1} ${y1}H${x2}V${y2}H${x1}Z` }),
      svg("text", { x: Math.min(x1, x2) + 3 * unit, y: Math.min(y1, y2) + (12 * (i % 3) - 4 + (i % 3 ? 4 : 0)) * unit, "font-size": 11 * unit }, name))));
  return h("figure", null, h("figcaption", null, image ? "Boxes on the first channel of the input" : "Boxes"),
    svg("svg", { class: "boxes", role: "img", "aria-label": "The input boxes", width: width / unit + 100, height: height / unit + 50,
      viewBox: [left - 20 * unit, top - 20 * unit, width + 100 * unit, height + 50 * unit].join(" ") },
    image && heatCells(image, reachOf([image])), drawn));
}

const MARKERS = ["●", "■", "▲", "◆"];

// Each colour meets each marker.
const markerOf = (i) => MARKERS[(i + Math.floor(i / 4)) % 4];

function errorChart(all) {
  // Equal curves would hide each other.
  const curves = [...groupBy(all, (curve) => String(curve.points)).values()]
    .map((equal) => ({ label: equal.map((curve) => curve.label).join(", "), points: equal[0].points }));
  const [width, height, left, bottom, top] = [680, 270, 58, 226, 14];
  const exponents = curves.flatMap((curve) => curve.points.map(([exponent]) => exponent));
  const [low, high] = [Math.min(...exponents), Math.max(...exponents) + 1];
  const level = (ulps) => Math.min(8, Math.log10(Math.max(ulps, 0.1)));
  const ceiling = Math.max(1, Math.ceil(Math.max(...curves.flatMap((curve) => curve.points.map(([, ulps]) => level(ulps))))));
  const x = (exponent) => left + ((exponent - low) / (high - low)) * (width - left - 20);
  const y = (ulps) => bottom - ((level(ulps) + 1) / (ceiling + 1)) * (bottom - top);
  const step = Math.ceil((high - low) / 10);
  const axes = [];
  for (let power = -1; power <= ceiling; power++) {
    const label = power < 0 ? "≤0.1" : power < 4 ? 10 ** power : `${power === 8 ? "≥" : ""}1e${power}`;
    axes.push(svg("path", { class: "rule", d: `M${left} ${y(10 ** power)}H${width - 20}` }),
      svg("text", { x: left - 8, y: y(10 ** power) + 4, "text-anchor": "end" }, label));
  }
  for (let exponent = Math.ceil(low / step) * step; exponent <= high; exponent += step) {
    axes.push(svg("text", { x: x(exponent), y: bottom + 18, "text-anchor": "middle" }, exponent ? `1e${exponent}` : "1"));
  }
  const lines = curves.map(({ label, points }, i) => svg("g", { class: `series s${i % 4}` },
    svg("path", { d: points.map(([e, ulps], n) => `${points[n - 1]?.[0] === e - 1 ? "L" : "M"}${x(e + 0.5)} ${y(ulps)}`).join("") }),
    points.map(([e, ulps]) => svg("text", { x: x(e + 0.5), y: y(ulps) + 3, "text-anchor": "middle", "font-size": 9 }, markerOf(i),
      svg("title", null, `${label}: ${ulps} ulps for inputs from 1e${e} to 1e${e + 1}`)))));
  return h("figure", null,
    h("div.scroll", { tabindex: 0 }, svg("svg", { class: "chart", role: "img", "aria-label": "Error in ulps against input magnitude", viewBox: `0 0 ${width} ${height}` },
      axes, lines,
      svg("text", { x: (left + width) / 2, y: height - 4, "text-anchor": "middle" }, "magnitude of the first input"),
      svg("text", { transform: `translate(12 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, "largest error, ulps"))),
    h("figcaption.legend", null, curves.map(({ label }, i) => h("span", null, h(`b.series.s${i % 4}`, null, markerOf(i)), ` ${label}`))));
}
