// Branch arrows beside a list.

// layArrows gives each arrow {from, to} a lane, the inner arrows nearest to the
// rows. Arrows beyond the most lanes share the last. It returns the lanes used.
function layArrows(arrows, mostLanes) {
  const ends = [];
  for (const arrow of arrows) Object.assign(arrow, { low: Math.min(arrow.from, arrow.to), high: Math.max(arrow.from, arrow.to) });
  arrows.sort((a, b) => a.high - b.high || b.low - a.low);
  for (const arrow of arrows) {
    const free = ends.findIndex((end) => end < arrow.low);
    arrow.lane = free >= 0 ? free : Math.min(ends.length, mostLanes - 1);
    ends[arrow.lane] = arrow.high;
  }
  return ends.length;
}

// paintArrows draws the arrows in sight. They start and end at x and reach out by
// spacing for each lane. They leave shift below, and arrive shift above, a point
// that is rise above the middle of a row.
// An arrow that is never taken is dashed, and those of the cursor stand out.
function paintArrows(context, list, arrows, colours, { x, spacing, shift, rise = 0 }) {
  const middle = (i, by) => clamp(Math.round(list.y(i) + list.rowHeight / 2 - rise + by) + 0.5, -20, list.height + list.headHeight + 20);
  const side = Math.sign(spacing);
  const inSight = arrows.filter((arrow) => arrow.high >= list.first && arrow.low < list.end);
  const chosen = (arrow) => arrow.from === list.cursor || arrow.to === list.cursor;
  const drawn = new Set();
  for (const arrow of [...inSight.filter((a) => !chosen(a)), ...inSight.filter(chosen)]) {
    const [from, to, out] = [middle(arrow.from, shift), middle(arrow.to, -shift), Math.round(x + spacing * (arrow.lane + 1) + 4 * side) + 0.5];
    const shape = `${from} ${to} ${out} ${chosen(arrow)}`;
    if (drawn.has(shape)) continue;
    drawn.add(shape);
    context.strokeStyle = context.fillStyle = chosen(arrow) ? colours.text : arrow.back ? colours.accent : colours.faint;
    context.lineWidth = chosen(arrow) ? 2 : 1.25;
    context.setLineDash(arrow.executions ? [] : [3, 3]);
    context.beginPath();
    context.moveTo(x, from);
    context.arcTo(out, from, out, to, 3);
    context.arcTo(out, to, x, to, 3);
    context.lineTo(x + 3 * side, to);
    context.stroke();
    context.fill(new Path2D(`M${x} ${to}l${6 * side} -3.5v7z`));
  }
  context.setLineDash([]);
}
