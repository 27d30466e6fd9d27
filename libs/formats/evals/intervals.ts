export type Interval = [number, number];

const Z = 1.96;
/** Student's t at 97.5%, by degrees of freedom from 1. */
const T = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];
const tOf = (freedom: number) => T[freedom - 1] ?? Z + 2.372 / freedom + 3.1 / freedom ** 2;

export const meanOf = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export function varianceOf(values: number[]): number {
  if (values.length < 2) return 0;
  const mean = meanOf(values);
  return values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1);
}

const around = (centre: number, margin: number): Interval => [centre - margin, centre + margin];

export function studentInterval(values: number[]): Interval | null {
  if (values.length < 2) return null;
  return around(meanOf(values), tOf(values.length - 1) * Math.sqrt(varianceOf(values) / values.length));
}

/** For the difference of two independent means, with the smaller sample's degrees of freedom. */
export function welchInterval(left: number[], right: number[]): Interval | null {
  const size = Math.min(left.length, right.length);
  if (size < 2) return null;
  const error = Math.sqrt(varianceOf(left) / left.length + varianceOf(right) / right.length);
  return around(meanOf(left) - meanOf(right), tOf(size - 1) * error);
}

/** Unlike Student's, it has a width when every trial gave the same rate. */
export function wilsonInterval(rate: number, size: number): Interval {
  const pull = Z ** 2 / size;
  const margin = Z * Math.sqrt((rate * (1 - rate)) / size + pull / (4 * size));
  return around((rate + pull / 2) / (1 + pull), margin / (1 + pull));
}

/** Newcombe's interval for the difference of two rates. */
export function newcombeInterval(left: number, leftSize: number, right: number, rightSize: number): Interval {
  const [leftLow, leftHigh] = wilsonInterval(left, leftSize);
  const [rightLow, rightHigh] = wilsonInterval(right, rightSize);
  return [
    left - right - Math.hypot(left - leftLow, rightHigh - right),
    left - right + Math.hypot(leftHigh - left, right - rightLow),
  ];
}
