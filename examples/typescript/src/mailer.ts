import { pbkdf2 } from "node:crypto";

/** Signs and sends mail in the background. */
export class Mailer {
  readonly sent: string[] = [];

  send(address: string): void {
    pbkdf2(address, "shop", 20_000, 32, "sha256", () => this.sent.push(address));
  }
}
