/** Totals over every world that has used an accelerator. */
export interface Traffic {
  /** Ticks of one grid that it has stepped. */
  ticks: number;
  /** Times that the CPU waited for it. */
  trips: number;
  bytesSent: number;
  bytesFetched: number;
  /** Times that the CPU read water that had not been fetched, and worked it out by itself. */
  misses: number;
}
