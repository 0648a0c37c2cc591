// What a search of the listing matches.

// matchingRows takes a register for every use of it, also within a range, and "blur.cl:14" for
// that source line. Anything else is text, and a number is also the line of that number.
function matchingRows(code, wanted) {
  const [, bank, number] = /^([vsa])(\d+)$/.exec(wanted) ?? [];
  const matches = bank ? (row) => namesRegister(code.text[row], bank, Number(number)) || code.labels[row] === wanted
    : (row) => `${code.labels[row] ?? ''}: ${code.text[row]}`.toLowerCase().includes(wanted) ||
      String(code.lines[row]) === wanted || (wanted.includes(':') && sourceName(code.source(row)).toLowerCase() === wanted);
  return [...code.text.keys()].filter(matches);
}

function namesRegister(text, bank, number) {
  return [...text.matchAll(/(?<![\w.])(v|s|a|acc)(?:(\d+)|\[(\d+)(?:\s*:\s*(\d+))?\])(?!\w)/gi)].some(([, name, one, first = one, last = first]) =>
    name[0].toLowerCase() === bank && number >= Number(first) && number <= Number(last));
}
