const discounts = new Map<string, number>();

export function offer(item: string, percent: number): void {
  discounts.set(item, percent);
}

export function priceOf(item: string, listed: number): number {
  return listed * (1 - (discounts.get(item) ?? 0) / 100);
}
