/** Writes a looping GIF89a. Each frame holds only the pixels that changed, with a palette of its own. */

/** The palette's last place means "as before". */
const SAME = 255;
const [CLEAR, END, FULL] = [256, 257, 4096];

/** @param {number} value */
const word = (value) => [value & 255, value >> 8];
/** @param {string} text */
const ascii = (text) => new TextEncoder().encode(text);

export class Gif {
  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    const looping = [0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, 0, 0, 0];
    this.parts = [Uint8Array.of(...ascii("GIF89a"), ...word(width), ...word(height), 0x70, 0, 0, ...looping)];
    /** No opaque pixel is 0, so all of the first frame counts as changed. */
    this.before = new Uint32Array(width * height);
  }

  /**
   * @param {ImageData} image Opaque.
   * @param {number} milliseconds
   */
  add(image, milliseconds) {
    const [pixels, before] = [new Uint32Array(image.data.buffer), this.before];
    /** @type {Map<number, number>} */
    const counts = new Map();
    let [left, top, right, bottom] = [this.width, image.height, 0, 0];
    for (let y = 0, at = 0; y < image.height; y++) {
      for (let x = 0; x < this.width; x++, at++) {
        if (pixels[at] === before[at]) continue;
        counts.set(pixels[at], (counts.get(pixels[at]) ?? 0) + 1);
        if (x < left) left = x;
        if (x > right) right = x;
        if (y < top) top = y;
        bottom = y;
      }
    }
    if (!counts.size) left = top = 0;
    const [width, height] = [right - left + 1, bottom - top + 1];
    const { palette, places } = reduce(counts);
    const indices = new Uint8Array(width * height);
    for (let y = top, out = 0; y <= bottom; y++) {
      for (let at = y * this.width + left, end = at + width; at < end; at++) {
        indices[out++] = pixels[at] === before[at] ? SAME : (places.get(pixels[at]) ?? 0);
      }
    }
    const colours = new Uint8Array(3 * 256);
    palette.forEach((colour, place) => colours.set([colour, colour >> 8, colour >> 16], 3 * place));
    const control = [0x21, 0xf9, 4, 0b101, ...word(Math.round(milliseconds / 10)), SAME, 0];
    this.parts.push(Uint8Array.of(...control, 0x2c, ...[left, top, width, height].flatMap(word), 0x87), colours, compress(indices));
    this.before = pixels;
  }

  blob() {
    return new Blob([...this.parts, Uint8Array.of(0x3b)], { type: "image/gif" });
  }
}

/**
 * @param {number} one
 * @param {number} other
 */
function gap(one, other) {
  const red = (one & 255) - (other & 255);
  const green = ((one >> 8) & 255) - ((other >> 8) & 255);
  const blue = ((one >> 16) & 255) - ((other >> 16) & 255);
  return red * red + green * green + blue * blue;
}

/**
 * The commonest colours stay exact, so that flat areas do not flicker. The other places go to those least like any so far.
 * @param {Map<number, number>} counts
 */
function reduce(counts) {
  const colours = Uint32Array.from([...counts].toSorted((a, b) => b[1] - a[1]), ([colour]) => colour);
  const gaps = new Float64Array(colours.length).fill(Infinity);
  const nearest = new Uint8Array(colours.length);
  /** @type {number[]} */
  const palette = [];
  for (let farthest = 0; palette.length < Math.min(SAME, colours.length); ) {
    const chosen = colours[palette.length < 96 ? palette.length : farthest];
    for (let i = 0; i < colours.length; i++) {
      const distance = gap(colours[i], chosen);
      if (distance < gaps[i]) [gaps[i], nearest[i]] = [distance, palette.length];
      if (i === 0 || gaps[i] > gaps[farthest]) farthest = i;
    }
    palette.push(chosen);
  }
  return { palette, places: new Map(Array.from(colours, (colour, i) => [colour, nearest[i]])) };
}

/**
 * LZW with codes of 9 to 12 bits, in blocks of at most 255 bytes.
 * @param {Uint8Array} indices
 */
function compress(indices) {
  /** The code of each known string, by its prefix's code and its last index; 0 if there is none. */
  const codes = new Uint16Array(FULL * 256);
  /** @type {number[]} */
  const bytes = [];
  let [size, free, held, bits] = [9, END + 1, 0, 0];
  /** @param {number} code */
  const write = (code) => {
    held |= code << bits;
    for (bits += size; bits >= 8; bits -= 8, held >>= 8) bytes.push(held & 255);
    if (free >= 1 << size && size < 12) size++;
  };
  write(CLEAR);
  let prefix = indices[0];
  for (let i = 1; i < indices.length; i++) {
    const key = (prefix << 8) | indices[i];
    if (codes[key]) {
      prefix = codes[key];
      continue;
    }
    write(prefix);
    prefix = indices[i];
    if (free < FULL) codes[key] = free++;
    else {
      write(CLEAR);
      codes.fill(0);
      [size, free] = [9, END + 1];
    }
  }
  write(prefix);
  write(END);
  if (bits) bytes.push(held);
  const blocks = new Uint8Array(2 + bytes.length + Math.ceil(bytes.length / 255));
  blocks[0] = 8;
  for (let at = 0; 255 * at < bytes.length; at++) {
    const block = bytes.slice(255 * at, 255 * (at + 1));
    blocks.set([block.length, ...block], 1 + 256 * at);
  }
  return blocks;
}
