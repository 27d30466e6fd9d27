/** The top of a chart's axis: a round number, no less than `most`, whose half is whole too. */
export function axisTop(most: number): number {
  const unit = 10 ** Math.max(0, String(Math.ceil(most)).length - 2);
  const steps = [2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100];
  return unit * (steps.find((step) => step * unit >= most) ?? 100);
}
