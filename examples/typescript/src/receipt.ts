export function dayOf(sale: Date): string {
  return sale.toLocaleDateString("en-GB");
}

export function utcDayOf(sale: Date): string {
  return sale.toLocaleDateString("en-GB", { timeZone: "UTC" });
}
