// Which columns of the listing fit. The operands come first, and the rest give way in turn.

const characterWidth = 7.3;
const portWidth = 37;
const widestRuler = 170;

// fitColumns returns the classes that fold or hide columns, the room for the ruler, and the
// width of what is left. Its widths are those of lists.css.
function fitColumns(listing, room) {
  const { code, margins, ports, page } = listing;
  const ruler = (most) => margins.rulerWidth(listing.bank, most);
  const fixed = listing.digits * characterWidth + 9 + margins.gutterWidth + (code.hasSources ? 46 : 0) + (page.kernel.gaps ? 128 : 0) + 46 + 12 + 46 + 58;
  const text = Math.min(largest(code.text, (words) => words.replace(/\s+/g, ' ').length), 80) * characterWidth + 12;
  const fit = { folded: [], rulerRoom: widestRuler, width: fixed + text + 66 + 34 + ports.length * portWidth + ruler(widestRuler) };
  const give = (name, saved, rulerRoom = fit.rulerRoom) => {
    if (fit.width <= room || saved <= 0) return;
    Object.assign(fit, { rulerRoom, width: fit.width - saved });
    fit.folded.push(name);
  };
  give('one-port', ports.length * portWidth - 72);
  give('thin-ruler', ruler(widestRuler) - ruler(widestRuler / 2), widestRuler / 2);
  give('no-heat', 66);
  give('no-ruler', ruler(fit.rulerRoom), 0);
  give('no-live', 34);
  return fit;
}

const foldNames = ['one-port', 'thin-ruler', 'no-heat', 'no-ruler', 'no-live'];
