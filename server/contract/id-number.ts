/** GB 11643: each of the first 17 digits is weighted by 2 to the power of its place, modulo 11. */
const CHECK_CHARACTERS = '10X98765432';

export function isResidentId(id: string): boolean {
  const [, year, month, day] = /^[1-9]\d{5}((?:19|20)\d\d)(\d\d)(\d\d)\d{3}[\dX]$/.exec(id) ?? [];
  const born = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  if (born.getUTCMonth() !== Number(month) - 1) return false;
  const sum = [...id.slice(0, 17)].reduce(
    (total, digit, place) => total + Number(digit) * 2 ** (17 - place),
    0,
  );
  return CHECK_CHARACTERS[sum % 11] === id[17];
}

export const isDocumentNumber = (id: string) => /^[A-Z\d][A-Z\d()./-]{4,}$/.test(id);

/** Leaves enough to tell two people apart, and never a birth date. */
export function maskIdNumber(id: string): string {
  const [first, last] = id.length >= 15 ? [3, 4] : [0, 2];
  return id.slice(0, first) + '*'.repeat(Math.max(0, id.length - first - last)) + id.slice(-last);
}
