/** Aborts a request if one step exceeds the timeout. Time between steps, such as for disk writes, does not count. */
export class IdleTimeout {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;

  /** @param variable the environment variable that sets `seconds`, for the error message */
  constructor(
    private readonly seconds: number,
    private readonly variable: string,
  ) {}

  /** Awaits `step`, and aborts `signal` and rejects if it takes longer than the timeout. */
  waitFor<T>(step: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        const error = new Error(`timed out after ${this.seconds} s; ${this.variable} sets the limit`);
        reject(error);
        this.#controller.abort(error);
      }, this.seconds * 1000);
      void step.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }
}
