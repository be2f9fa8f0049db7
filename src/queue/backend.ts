import type { Processor, Queue, Worker, WorkerOptions } from 'bullmq';

export type Jobs = Pick<Queue, 'add' | 'upsertJobScheduler' | 'getJobSchedulers' | 'removeJobScheduler' | 'close'> &
  NodeJS.EventEmitter;
export type Consumer = Pick<Worker, 'close'> & NodeJS.EventEmitter;

/** What differs between BullMQ on Redis and on the embedded database. */
export interface Backend {
  jobs(name: string): Jobs;
  consumer(name: string, processor: Processor, options: Omit<WorkerOptions, 'connection'>): Consumer;
  isConnected(): boolean;
  ping(): Promise<unknown>;
  close(): void;
}
