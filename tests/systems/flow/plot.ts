const [width, height, columns] = [420, 230, 2];
const inset = { left: 48, right: 14, top: 30, bottom: 38 };
const colors = { line: '#222', dots: '#1a6fd4', ground: '#cbbfa8' };

/** Round values that span a range. */
function ticks(low, high) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 3));
  const step = unit * [1, 2, 5, 10].find((factor) => (high - low) / (unit * factor) <= 6);
  const first = Math.floor(low / step + 1e-6);
  return Array.from(
    { length: Math.ceil(high / step - 1e-6) - first + 1 },
    (_, index) => +((first + index) * step).toPrecision(6),
  );
}

function panel({ title, labels, line = [], dots = [], ground = [] }) {
  const [xs, ys] = [0, 1].map((axis) => {
    const values = [...line, ...dots, ...ground].map((point) => point[axis]);
    return ticks(Math.min(...values), Math.max(...values));
  });
  const scale = (marks, from, to) => (value) =>
    +(from + ((to - from) * (value - marks[0])) / (marks.at(-1) - marks[0])).toFixed(1);
  const [x, y] = [scale(xs, inset.left, width - inset.right), scale(ys, height - inset.bottom, inset.top)];
  const path = (points) => points.map(([a, b]) => `${x(a)} ${y(b)}`).join('L');
  return [
    `<text x="${inset.left}" y="18" font-weight="bold">${title}</text>`,
    ground.length
      ? `<path d="M${path([[ground[0][0], ys[0]], ...ground, [ground.at(-1)[0], ys[0]]])}" fill="${colors.ground}"/>`
      : '',
    `<path d="${ys
      .map(
        (value) =>
          `M${path([
            [xs[0], value],
            [xs.at(-1), value],
          ])}`,
      )
      .join('')}" stroke="#0002"/>`,
    ...ys.map((value) => `<text x="${inset.left - 5}" y="${y(value) + 4}" text-anchor="end">${value}</text>`),
    ...xs.map((value) => `<text x="${x(value)}" y="${height - 23}" text-anchor="middle">${value}</text>`),
    `<text x="${width / 2}" y="${height - 7}" text-anchor="middle">${labels[0]}</text>`,
    `<text transform="translate(13 ${height / 2}) rotate(-90)" text-anchor="middle">${labels[1]}</text>`,
    `<path d="${dots.map((point) => `M${path([point])}h0`).join('')}" stroke="${colors.dots}" stroke-width="3.5" stroke-linecap="round"/>`,
    line.length ? `<path d="M${path(line)}" fill="none" stroke="${colors.line}"/>` : '',
  ].join('\n');
}

/** An SVG of panels, each with a title, two axis labels, and `[x, y]` points for any of a line, dots and the ground. */
export function plot(title, panels) {
  const size = `0 0 ${columns * width} ${Math.ceil(panels.length / columns) * height}`;
  const groups = panels.map(
    (one, index) =>
      `<g transform="translate(${(index % columns) * width} ${Math.floor(index / columns) * height})">\n${panel(one)}\n</g>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${size}" font-family="sans-serif" font-size="11">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
${groups.join('\n')}
</svg>
`;
}
